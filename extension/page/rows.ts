/** Finds the table row, list item or card that stands for one record. */
import { isEntry } from "./fields.ts";
import { memoized } from "./memo.ts";
import { nameOf } from "./names.ts";
import { DIALOG, isNavigation } from "./regions.ts";
import { labelsOf, roleOf } from "./roles.ts";
import { CELL, cellsOf, headerRowOf, isHeaderRow, TABLE, TABLE_ROW } from "./tables.ts";
import { asNames, headingNames, headingsIn, linesOf, linksIn, wholeText } from "./texts.ts";
import { childElements, closest, elementsIn, isInline, isVisible, parentOf } from "./tree.ts";
import { classWords } from "./words.ts";

const LIST_ITEM = "li, [role=listitem], [role=treeitem]";
const NEVER_A_CARD = `html, body, main, p, fieldset, label, ul, ol, thead, tbody, ${TABLE}, ${CELL}`;
const CARD_WORDS = /\b(card|item|tile|result|entry)$/;
const LIST_WORDS = /\b(list|items|cards|tiles|results|entries)$/;
const MOST_NAMES = 30;
/** How many siblings a row is compared with. */
const SAMPLE = 50;

/** Editing in place puts a field where the row's name was. */
const namesWhenPressed = new WeakMap<Element, string[]>();
let pressed: { row: Element; parent: Element; family: Set<Element> } | undefined;

function kindOf(box: Element): string {
  const isMarked = box.matches(`${TABLE_ROW}, ${LIST_ITEM}`);
  return isMarked ? box.localName : `${box.localName} ${box.classList.item(0) ?? ""}`;
}

const childrenByKind = memoized((parent) => {
  const families = new Map<string, Element[]>();
  for (const child of childElements(parent).filter(isVisible)) {
    const family = families.get(kindOf(child)) ?? [];
    family.push(child);
    families.set(kindOf(child), family);
  }
  return families;
});

/** The visible children of the box's parent that are of its kind. */
function familyOf(box: Element): Element[] {
  const parent = parentOf(box);
  return (parent && childrenByKind(parent).get(kindOf(box))) ?? [];
}

const entriesIn = memoized((box) => elementsIn(box).filter((at) => isEntry(at) && isVisible(at)));

/** Headings, then links, then the other texts. */
const textsOf = memoized((row): string[] => {
  const cells = row.matches(TABLE_ROW) ? cellsOf(row) : [];
  const texts = asNames([
    ...headingsIn(row).flatMap(headingNames),
    ...cells.filter((cell) => cell.matches("th, [role=rowheader]")).map(wholeText),
    ...cells.flatMap((cell) => [wholeText(cell), ...linksIn(cell).map(wholeText)]),
    ...linksIn(row).map(wholeText),
    ...cells.flatMap((cell) => linesOf(cell).slice(0, 1)),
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
  const isAllItSays = !!link && !other && textsOf(box).every((text) => text === wholeText(link));
  return isAllItSays && commandShape(box) === "" && fieldShape(box) === "";
}

const isRow = memoized((box): boolean => {
  if (namesWhenPressed.has(box) && entriesIn(box).length > 0) return true;
  const siblings = familyOf(box)
    .slice(0, SAMPLE)
    .filter((at) => at !== box);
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
  const parent = parentOf(element);
  if (!parent || element.matches(DIALOG)) return undefined;
  return isRow(parent) ? parent : rowOf(parent);
});

/** How many rows of this one's family have each name. */
const nameCounts = memoized((row) => {
  const counts = new Map<string, number>();
  for (const name of familyOf(row).flatMap(textsOf)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
});

/** The names that no sibling has come first. */
export function rowNames(row: Element): string[] {
  const counts = nameCounts(familyOf(row)[0] ?? row);
  const isShared = (name: string): number => Number((counts.get(name) ?? 0) > 1);
  return textsOf(row).toSorted((a, b) => isShared(a) - isShared(b));
}

export function rememberRow(control: Element): void {
  const row = rowOf(control);
  if (row && entriesIn(row).length === 0) namesWhenPressed.set(row, textsOf(row));
  const parent = row && parentOf(row);
  pressed = parent ? { row, parent, family: new Set(familyOf(row)) } : undefined;
}

/** Some lists edit in place by hiding the row, and showing a form in a new one. Call it once the page has run. */
export function followReplacedRow(): void {
  if (!pressed || (pressed.row.isConnected && isVisible(pressed.row))) return;
  const { row, parent, family } = pressed;
  pressed = undefined;
  const others = [...family].filter((at) => at !== row && at.isConnected);
  const [form, another] = childElements(parent).filter((at) => isVisible(at) && !family.has(at));
  const names = namesWhenPressed.get(row);
  const isOnlyChange = !another && others.every(isVisible) && row.isConnected;
  if (form && names && isOnlyChange && entriesIn(form).length > 0)
    namesWhenPressed.set(form, names);
}

/** Whether the element is one of many of its kind, in a list or table that is no menu. */
export function isListed(element: Element): boolean {
  const item = closest(element, `${TABLE_ROW}, ${LIST_ITEM}`);
  return !isNavigation(element) && (item ? !isHeaderRow(item) : rowOf(element) !== undefined);
}
