/** The page as lines for a model. Names and text are quoted, so a page cannot forge a line. */
import { isChecked, valueOf } from "./fields.ts";
import { describe, nameOf } from "./names.ts";
import { refFor } from "./refs.ts";
import { hasControlRole, isTextField, looksClickable, roleOf } from "./roles.ts";
import { echoMasker, isSecret } from "./secrets.ts";
import * as tree from "./tree.ts";

const PAGE_CHARACTERS = 6000;
const LANDMARKS = new Set(
  "alert alertdialog dialog main navigation search status table tablist menu".split(" "),
);
/** Worth a line only when they have a name. */
const NAMED = new Set("article figure form group heading img radiogroup region".split(" "));

function controlLine(element: Element, hide: (text: string) => string): string {
  const description = describe(element);
  const parts = [hide(description), `[${refFor(element, description)}]`];
  const value = valueOf(element);
  if (value !== "") parts.push(`value=${JSON.stringify(hide(value))}`);
  if (element instanceof HTMLSelectElement && !isSecret(element)) {
    parts.push(`options=${JSON.stringify([...element.options].map((option) => option.label))}`);
  }
  if (isChecked(element)) parts.push("checked");
  if (element.matches(':disabled, [aria-disabled="true"]')) parts.push("disabled");
  for (const state of ["expanded", "pressed", "selected"]) {
    if (element.getAttribute(`aria-${state}`) === "true") parts.push(state);
  }
  return parts.join(" ");
}

function outline(): string[] {
  const hide = echoMasker();
  const lines: string[] = [];
  let text = "";

  function endText(): void {
    const run = tree.squeeze(text);
    if (run !== "") lines.push(`text ${JSON.stringify(hide(run))}`);
    text = "";
  }

  function add(line: string): void {
    endText();
    lines.push(line);
  }

  /** `spoken`: an ancestor's name already holds this element's text. */
  function visit(element: Element, depth: number, spoken: boolean): void {
    tree.checkDepth(depth);
    if (element.matches(tree.CONCEALED) || getComputedStyle(element).display === "none") return;
    const shown = tree.isVisible(element);
    const role = roleOf(element);
    const breaks = !tree.isInline(element) && role !== "cell" && role !== "columnheader";
    if (breaks) endText();
    else if (!tree.isInline(element) && text.trim() !== "") text += " | ";

    if (shown && (hasControlRole(element) || (!spoken && looksClickable(element)))) {
      add(controlLine(element, hide));
      if (isTextField(element) || element instanceof HTMLSelectElement) return;
      spoken = nameOf(element) !== "";
    } else if (shown && element.localName === "iframe") {
      add(`frame ${JSON.stringify(hide(nameOf(element)))} (its content is not shown)`);
    } else if (shown && !spoken && (LANDMARKS.has(role) || (NAMED.has(role) && nameOf(element)))) {
      add(hide(describe(element)));
      spoken = role === "heading";
    } else if (element instanceof HTMLLabelElement && element.control) {
      if (tree.isVisible(element.control)) spoken = true;
      else if (shown) {
        // A styled checkbox is operated through its label.
        const state = isChecked(element.control) ? " checked" : "";
        const name = JSON.stringify(hide(tree.squeeze(element.innerText)));
        add(`label ${name} [${refFor(element)}]${state}`);
        spoken = true;
      }
    }

    for (const child of tree.childrenOf(element)) {
      if (child instanceof Element) visit(child, depth + 1, spoken);
      else if (child instanceof Text && shown && !spoken) text += child.data;
    }
    if (breaks) endText();
  }

  visit(tree.reachableRoot(), 0, false);
  endText();
  return lines;
}

/** A line longer than a page goes on in lines that start with an ellipsis. */
function wrap(line: string): string[] {
  const pieces = line.match(new RegExp(`.{1,${PAGE_CHARACTERS - 2}}`, "gsu")) ?? [];
  return pieces.map((piece, index) => (index === 0 ? piece : `…${piece}`));
}

function paged(lines: string[], number: number): string {
  const pages = [""];
  for (const line of lines.flatMap(wrap)) {
    const last = pages.pop() ?? "";
    if (last !== "" && last.length + line.length >= PAGE_CHARACTERS) pages.push(last, `\n${line}`);
    else pages.push(`${last}\n${line}`);
  }
  const page = pages[number - 1];
  if (page === undefined)
    throw new Error(`There is no page ${number}; the last is ${pages.length}.`);
  if (pages.length === 1) return page;
  const more = number < pages.length ? ` (call again with "page": ${number + 1} for more)` : "";
  return `\npage ${number} of ${pages.length}${more}${page}`;
}

export function readPage(page: number): string {
  const title = JSON.stringify(echoMasker()(document.title));
  return `${title} at ${location.href}${paged(outline(), page)}`;
}

/** Lines that hold every word of the query, in any letter case. */
export function find(query: string, page: number): string {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) throw new Error('The argument "text" must hold a word to look for.');
  const lines = outline().filter((line) => {
    const searched = line.replace(/ \[e\d+\]/, "").toLowerCase();
    return words.every((word) => searched.includes(word));
  });
  if (lines.length === 0) return "No line matches. Try fewer words, or read_page.";
  return `Matching lines: ${lines.length}${paged(lines, page)}`;
}
