/** The page as lines for a model. Names and text are quoted, so a page cannot forge a line. */
import { CODE_EDITOR, CODE_INPUT } from "./code-editors.ts";
import { isChecked, valueOf } from "./fields.ts";
import { frameElements, isFrame } from "./frames.ts";
import { describe, nameOf } from "./names.ts";
import { refFor } from "./refs.ts";
import {
  hasControlRole,
  isFileInput,
  isOperable,
  isPlainLink,
  isTextField,
  looksClickable,
  roleOf,
} from "./roles.ts";
import { isListed } from "./rows.ts";
import { echoMasker, isSecret, masked } from "./secrets.ts";
import * as tree from "./tree.ts";

export interface Line {
  text: string;
  /** The list item or table row that it is in. */
  row: Element | undefined;
  /** What it is about. For text, that is the element in which it starts. */
  element: Element;
}

/** A script may have made any text clickable. Only short ones are likely to be. */
const LONGEST_TEXT_WITH_REF = 60;
const ONLY_SEPARATES = /^[\s/|·•›»(),.:;]+$/;

const LANDMARKS = new Set(
  "alert alertdialog dialog main navigation search status table tablist menu".split(" "),
);
/** Worth a line only when they have a name. */
const NAMED = new Set("article figure form group heading img radiogroup region".split(" "));

function shortAddress(link: HTMLAnchorElement): string {
  const address = masked(link.href);
  return address.startsWith(`${location.origin}/`)
    ? address.slice(location.origin.length)
    : address;
}

function controlLine(element: Element, hide: (text: string) => string): string {
  const description = describe(element);
  const parts = [hide(description), `[${refFor(element, description)}]`];
  if (isPlainLink(element) && isListed(element)) {
    parts.push(`href=${JSON.stringify(hide(shortAddress(element)))}`);
  }
  const value = valueOf(element);
  if (value !== "") parts.push(`value=${JSON.stringify(hide(value))}`);
  if (element instanceof HTMLSelectElement && !isSecret(element)) {
    parts.push(`options=${JSON.stringify([...element.options].map((option) => option.label))}`);
  }
  if (isFileInput(element)) parts.push("file");
  if (isChecked(element)) parts.push("checked");
  if (element.matches(':disabled, [aria-disabled="true"]')) parts.push("disabled");
  if (element.matches(':user-invalid, [aria-invalid="true"]')) parts.push("invalid");
  for (const state of ["expanded", "pressed", "selected"]) {
    if (element.getAttribute(`aria-${state}`) === "true") parts.push(state);
  }
  return parts.join(" ");
}

/** `path` is this frame's own number, such as "1.2", and is empty for the page itself. */
export function outline(path: string): Line[] {
  const hide = echoMasker();
  const frames: Element[] = frameElements();
  const lines: Line[] = [];
  let row: Element | undefined;
  let text = "";
  let textStart: Element | undefined;
  const shortTexts = new Map<Line, string>();
  const controlNames = new Set<string>();

  function endText(): void {
    const run = tree.squeeze(text);
    if (run !== "" && textStart && !ONLY_SEPARATES.test(run)) {
      const line = { text: `text ${JSON.stringify(hide(run))}`, row, element: textStart };
      lines.push(line);
      if (run.length <= LONGEST_TEXT_WITH_REF) shortTexts.set(line, run);
    }
    [text, textStart] = ["", undefined];
  }

  function add(element: Element, line: string): void {
    endText();
    lines.push({ text: line, row, element });
  }

  function addControl(control: Element): void {
    add(control, controlLine(control, hide));
    controlNames.add(nameOf(control));
  }

  /** `spoken`: an ancestor's name already holds this element's text. */
  function visit(element: Element, depth: number, spoken: boolean): void {
    tree.checkDepth(depth);
    if (element instanceof HTMLInputElement) {
      if (isOperable(element)) addControl(element);
      return;
    }
    if (element.matches(tree.CONCEALED) || getComputedStyle(element).display === "none") return;
    const shown = tree.isVisible(element);
    const codeInput = shown && element.matches(CODE_EDITOR) && element.querySelector(CODE_INPUT);
    if (codeInput) return addControl(codeInput);
    const role = roleOf(element);
    const breaks = !tree.isInline(element) && role !== "cell" && role !== "columnheader";
    if (breaks) endText();
    else if (!tree.isInline(element) && text.trim() !== "") text += " | ";
    const outerRow = row;
    if (breaks && (role === "row" || role === "listitem")) row = element;

    if (shown && (hasControlRole(element) || (!spoken && looksClickable(element)))) {
      addControl(element);
      if (isTextField(element) || element instanceof HTMLSelectElement) return;
      spoken = nameOf(element) !== "";
    } else if (isFrame(element)) {
      const number = [path, frames.indexOf(element) + 1].filter(Boolean).join(".");
      const name = JSON.stringify(hide(nameOf(element)));
      if (shown) add(element, `frame ${name} (read it with "frame": "${number}")`);
      return;
    } else if (shown && !spoken && (LANDMARKS.has(role) || (NAMED.has(role) && nameOf(element)))) {
      add(element, hide(describe(element)));
      spoken = role === "heading";
    } else if (element instanceof HTMLLabelElement && element.control) {
      spoken ||= isOperable(element.control);
    }

    for (const child of tree.childrenOf(element)) {
      if (child instanceof Element) visit(child, depth + 1, spoken);
      else if (child instanceof Text && shown && !spoken) {
        text += child.data;
        if (child.data.trim() !== "") textStart ??= element;
      }
    }
    if (breaks) endText();
    row = outerRow;
  }

  visit(tree.reachableRoot(), 0, false);
  endText();
  // Text that repeats a control's name is its label or its heading.
  for (const [line, run] of shortTexts) if (!controlNames.has(run)) line.text = withRef(line);
  return lines;
}

/** Gives a ref to a text, a heading or a picture. */
export function withRef({ text, element }: Line): string {
  const hasNone = /^(text|heading|img) /.test(text) && !/ \[e\d+\]$/.test(text);
  const isWholePage = element.matches("html, body");
  return hasNone && !isWholePage ? `${text} [${refFor(element)}]` : text;
}
