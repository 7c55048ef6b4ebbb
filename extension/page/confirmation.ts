/** Pages and dialogs that ask whether to go on, and what they list. */
import { isEntry, isSearchField } from "./fields.ts";
import { memoized } from "./memo.ts";
import { nameOf } from "./names.ts";
import { DIALOG, HEADING, isNavigation } from "./regions.ts";
import { roleOf } from "./roles.ts";
import { rowOf } from "./rows.ts";
import { visibleText } from "./snapshot.ts";
import { asNames, linksIn, wholeText } from "./texts.ts";
import { closest, elementsIn, isVisible, lineage, squeeze, startOf } from "./tree.ts";
import { soundsAgreeing, soundsConsequential } from "./words.ts";

const MOST_ITEMS = 200;
const LONGEST_ITEM = 300;
const LIST = "ul, ol, [role=list]";
const ITEM = "li, [role=listitem]";
const QUOTED = /["“„«「]\s*(.+?)\s*["”“»」](?![\p{L}\p{N}])/u;
const COUNT = /[:：] ?(\d+)$/;
/** How many ancestors up from its question a confirmation's button can be. */
const REACH = 3;

export interface Confirmation {
  questions: Element[];
  /** It holds the question, the lists and the button. */
  box: Element;
}

function asks(text: string): boolean {
  return /[?？؟]/.test(text) && (/\bsure\b/i.test(text) || soundsConsequential(text));
}

const isContent = (at: Element): boolean => isVisible(at) && !isNavigation(at);

function isAnswer(element: Element): boolean {
  if (roleOf(element) !== "button" || !isContent(element) || rowOf(element)) return false;
  return soundsAgreeing(nameOf(element)) || soundsConsequential(nameOf(element));
}

const confirmationIn = memoized((root): Confirmation | undefined => {
  const isOwn = (at: Element): boolean => isContent(at) && !closest(at, DIALOG);
  const all = elementsIn(root);
  const questions = all.filter(
    (at) => at.matches(`${HEADING}, p`) && asks(at.textContent ?? "") && isOwn(at) && !rowOf(at),
  );
  if (!questions[0]) return undefined;
  // One field may ask for a name or a password. A page with more is there for something else.
  const fields = all.filter((at) => isEntry(at) && isOwn(at) && !isSearchField(at));
  if (fields.length > 1 || fields.some((at) => at.localName !== "input")) return undefined;
  const box = lineage(questions[0])
    .slice(1, 1 + REACH)
    .find((at) => elementsIn(at).some(isAnswer));
  return box && { questions, box };
});

export function pageConfirmation(): Confirmation | undefined {
  return confirmationIn(document.documentElement);
}

/** What the question is about: its first link or quoted text. */
export function subjectOf({ questions }: Confirmation): string[] {
  const subjects = questions.map((question) => {
    const [link] = linksIn(question);
    return QUOTED.exec(wholeText(question))?.[1] ?? (link ? wholeText(link) : "");
  });
  return asNames(subjects).slice(0, 1);
}

function itemsIn(box: Element): Element[] {
  return elementsIn(box).filter((at) => at.matches(ITEM) && isContent(at));
}

function ownText(item: Element): string {
  return squeeze(visibleText(item, (at) => at.matches(LIST)));
}

function ownLink(item: Element): HTMLAnchorElement | undefined {
  return linksIn(item).find((link) => closest(link, ITEM) === item);
}

/** The values of a box's hidden fields, for each name. */
function hiddenLists(box: Element): string[][] {
  const lists = new Map<string, string[]>();
  for (const field of box.querySelectorAll<HTMLInputElement>("input[type=hidden]")) {
    lists.set(field.name, [...(lists.get(field.name) ?? []), field.value]);
  }
  return [...lists.values()];
}

/** After a bulk action, the form has a hidden field for each object in one of the page's lists. */
export function listedObjects({ box }: Confirmation): string[][] {
  const outermost = itemsIn(box).filter((item) => !item.parentElement?.closest(ITEM));
  const lists = [...new Set(outermost.map((item) => item.parentElement))].map((list) =>
    outermost.filter((item) => item.parentElement === list),
  );
  const linked = lists.filter((items) => items.some(ownLink)).flat();
  const items = linked.length > 0 ? linked : (lists.at(-1) ?? []);
  const isIn = (path: string | undefined, id: string): boolean =>
    id !== "" && !!path?.split("/").includes(id);
  const isListedId = (id: string): boolean =>
    !isIn(location.pathname, id) && items.some((item) => isIn(ownLink(item)?.pathname, id));
  const followsBulk = hiddenLists(box).some(
    (ids) => ids.every(isListedId) || (ids.length > 1 && ids.length === items.length),
  );
  if (!followsBulk) return [];
  return items.map((item) => {
    const link = ownLink(item);
    return asNames([link ? wholeText(link) : "", ownText(item)]);
  });
}

/** Leaves out a list of counts, such as "Products: 1", when the things that it counts are all listed as well. */
function withoutSummary(items: Element[]): Element[] {
  const countIn = (item: Element): number =>
    ownLink(item) ? NaN : Number(COUNT.exec(ownText(item))?.[1]);
  const list = items[0]?.parentElement;
  const summary = items.filter((item) => list?.contains(item));
  const counted = summary.reduce((sum, item) => sum + countIn(item), 0);
  return counted === items.length - summary.length ? items.slice(summary.length) : items;
}

/** What the dialog, or else the page, lists while it asks for confirmation. */
export function alsoListed(dialog: Element | undefined): string[] {
  const text = dialog ? visibleText(dialog) : "";
  const dialogAsks = /[?？؟]/.test(text) || soundsConsequential(text);
  const box = dialog ? dialogAsks && dialog : pageConfirmation()?.box;
  const items = box ? withoutSummary(itemsIn(box)).map(ownText).filter(Boolean) : [];
  const shown = items
    .slice(0, MOST_ITEMS)
    .map((item) => (item.length > LONGEST_ITEM ? `${startOf(item, LONGEST_ITEM)}…` : item));
  const more = items.length - shown.length;
  return more > 0 ? [...shown, `and ${more} more`] : shown;
}
