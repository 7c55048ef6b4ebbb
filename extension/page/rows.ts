/** Finds the table row, list item or card that stands for one record. */
import { isEntry } from "./fields.ts";
import { memoized } from "./memo.ts";
import { nameOf } from "./names.ts";
import { DIALOG, isNavigation } from "./regions.ts";
import { labelsOf, roleOf } from "./roles.ts";
import { asNames, headingNames, headingsIn, linesOf, linksIn, wholeText } from "./texts.ts";
import { childElements, closest, elementsIn, isInline, isVisible, lineage } from "./tree.ts";
import { classWords } from "./words.ts";

const TABLE_ROW = "tr, [role=row]";
const LIST_ITEM = "li, [role=listitem], [role=treeitem]";
const CELL = "td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]";
const TABLE = "table, [role=table], [role=grid], [role=treegrid]";
const NEVER_A_CARD = `html, body, main, p, fieldset, label, ul, ol, thead, tbody, ${TABLE}, ${CELL}`;
const CARD_WORDS = /\b(card|item|tile|result|entry)$/;
const LIST_WORDS = /\b(list|items|cards|tiles|results|entries)$/;
const MOST_NAMES = 30;
/** How many siblings a row is compared with. */
const SAMPLE = 50;

/** Editing in place puts a field where the row's name was. */
const namesWhenPressed = new WeakMap<Element, string[]>();

export function cellsOf(row: Element): Element[] {
  return elementsIn(row).filter((at) => at.matches(CELL) && closest(at, TABLE_ROW) === row);
}

export function isHeaderRow(row: Element): boolean {
  if (!row.matches(TABLE_ROW)) return false;
  const cells = cellsOf(row);
  const isHeader = (cell: Element): boolean =>
    cell.matches("th:not([scope=row]), [role=columnheader]");
  return !!row.parentElement?.matches("thead") || (cells.length > 0 && cells.every(isHeader));
}

const headerRowOf = memoized((table): Element | undefined => {
  const first = table.querySelector(TABLE_ROW);
  return first && isHeaderRow(first) ? first : undefined;
});

/** The header of the table column that holds the element. */
export function columnHeaderOf(element: Element): Element | undefined {
  const [cell, row, table] = [CELL, TABLE_ROW, TABLE].map((kind) => closest(element, kind));
  const header = table && headerRowOf(table);
  return cell && row && header ? cellsOf(header)[cellsOf(row).indexOf(cell)] : undefined;
}

const kindOf = (box: Element): string => `${box.localName} ${box.classList.item(0) ?? ""}`;

function siblingsOf(row: Element): Element[] {
  const isMarked = row.matches(`${TABLE_ROW}, ${LIST_ITEM}`);
  const isAlike = (at: Element): boolean =>
    isMarked ? at.localName === row.localName : kindOf(at) === kindOf(row);
  const parent = lineage(row)[1];
  return (parent ? childrenIn(parent) : []).filter((at) => at !== row && isAlike(at));
}

const childrenIn = memoized((parent) => childElements(parent).filter(isVisible));

const entriesIn = memoized((box) => elementsIn(box).filter((at) => isEntry(at) && isVisible(at)));

/** Headings, then links, then the other texts. */
const textsOf = memoized((row): string[] => {
  const cells = row.matches(TABLE_ROW) ? cellsOf(row) : [];
  const texts = asNames([
    ...headingsIn(row).flatMap(headingNames),
    ...cells.filter((cell) => cell.matches("th, [role=rowheader]")).map(wholeText),
    ...cells.flatMap((cell) => [wholeText(cell), ...linksIn(cell).map(wholeText)]),
    ...linksIn(row).map(wholeText),
    ...(cells.length > 0 ? [] : linesOf(row)),
  ]);
  const earlier = entriesIn(row).length > 0 ? namesWhenPressed.get(row) : undefined;
  return [...new Set([...(earlier ?? []), ...texts])].slice(0, MOST_NAMES);
});

/** What a box asks for, less the numbers that tell one record's fields from another's. */
const fieldShape = memoized((box): string =>
  entriesIn(box)
    .map((field) => (field.getAttribute("name") ?? nameOf(field)).replace(/\d+/g, ""))
    .join(),
);

/** The first word of each button, which is the same in "Remove Ada" and "Remove Bo". */
const commandShape = memoized((box): string =>
  elementsIn(box)
    .filter((at) => ["button", "checkbox", "switch"].includes(roleOf(at)) && isVisible(at))
    .map((at) => (roleOf(at) === "button" ? nameOf(at).split(" ")[0] : roleOf(at)))
    .join(),
);

/** Records ask for the same fields as each other. The parts of a form ask for different ones. */
function isFormLayout(box: Element, siblings: Element[]): boolean {
  const table = box.matches(TABLE_ROW) ? closest(box, TABLE) : undefined;
  if (table && headerRowOf(table)) return false;
  const fields = entriesIn(box);
  if (fields.length > 0 && siblings.some((at) => fieldShape(at) === fieldShape(box))) return false;
  const isLabelled = fields.some((field) => labelsOf(field).some(isVisible));
  if (fields.length > 0) return isLabelled || siblings.length > 0 || !box.matches(LIST_ITEM);
  // The row that holds a form's buttons.
  const shapes = new Set(siblings.map(fieldShape).filter(Boolean));
  return table !== undefined && shapes.size > 1;
}

function isCard(box: Element, siblings: Element[]): boolean {
  if (box.matches(NEVER_A_CARD) || isInline(box)) return false;
  const says = (words: RegExp, at: Element | null): boolean =>
    at !== null && classWords(at).some((name) => words.test(name));
  if (box.matches("article, [role=article]") || says(CARD_WORDS, box)) {
    return siblings.length > 0 || says(LIST_WORDS, box.parentElement);
  }
  const shape = (at: Element): string => commandShape(at) + fieldShape(at);
  const hasLinkedTitle = (at: Element): boolean =>
    headingsIn(at).some((heading) => linksIn(heading).length > 0);
  if (siblings.length === 0) return false;
  if (shape(box) === "") return hasLinkedTitle(box) && siblings.some(hasLinkedTitle);
  return siblings.some((at) => shape(at) === shape(box));
}

/** An entry in a list of links, such as "History" or "Delete", is a command and no record. */
function isOneLink(box: Element): boolean {
  const [link, other] = linksIn(box);
  return !!link && !other && wholeText(link) === wholeText(box) && commandShape(box) === "";
}

const isRow = memoized((box): boolean => {
  if (namesWhenPressed.has(box) && entriesIn(box).length > 0) return true;
  const siblings = siblingsOf(box).slice(0, SAMPLE);
  if (!box.matches(`${TABLE_ROW}, ${LIST_ITEM}`) && !isCard(box, siblings)) return false;
  if (isNavigation(box) || isHeaderRow(box) || box.querySelector("main")) return false;
  // A box that holds the page's only main heading is the page.
  if (box.querySelector("h1") && box.querySelector("h1") === document.querySelector("h1")) {
    if (!siblings.some((at) => at.querySelector("h1"))) return false;
  }
  return textsOf(box).length > 0 && !isOneLink(box) && !isFormLayout(box, siblings);
});

/** The nearest row that holds the element. None is looked for beyond a dialog. */
export const rowOf: (element: Element) => Element | undefined = memoized((element) => {
  if (element.matches(DIALOG)) return undefined;
  const parent = lineage(element)[1];
  return parent && (isRow(parent) ? parent : rowOf(parent));
});

/** The names that no sibling has come first. */
export function rowNames(row: Element): string[] {
  const others = new Set(siblingsOf(row).flatMap(textsOf));
  const names = textsOf(row);
  return [
    ...names.filter((name) => !others.has(name)),
    ...names.filter((name) => others.has(name)),
  ];
}

export function rememberRow(control: Element): void {
  const row = rowOf(control);
  if (row && entriesIn(row).length === 0) namesWhenPressed.set(row, textsOf(row));
}

/** Whether the element is one of many of its kind, in a list or table that is no menu. */
export function isListed(element: Element): boolean {
  const item = closest(element, `${TABLE_ROW}, ${LIST_ITEM}`);
  return !isNavigation(element) && (item ? !isHeaderRow(item) : rowOf(element) !== undefined);
}
