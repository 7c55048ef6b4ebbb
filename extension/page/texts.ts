/** The texts that can name a record. */
import { HEADING } from "./regions.ts";
import { isPlainLink } from "./roles.ts";
import { visibleText } from "./snapshot.ts";
import { elementsIn, isVisible, squeeze } from "./tree.ts";

/** A longer text is a description. It is left out, since a part of it would be another name. */
const LONGEST_NAME = 300;
const COMMAND = `button, input, select, [role=button], [role=menu], [role=listbox],
  a[href="#"], a[href^="javascript:" i], a[data-method], a[data-turbo-method]`;
const NUMBERED = /^(.+?) \(?([#!]\d+)\)?$/;
const NUMBERED_FIRST = /^([#!]\d+)(?: [-–—·]|:)? (.+)$/;

/** Whether it is a button, a field or a field's label. Their words say what can be done, and not what is there. */
export function isCommand(element: Element): boolean {
  return element.matches(COMMAND) || (element instanceof HTMLLabelElement && !!element.control);
}

/** The lines of an element's text, less its buttons and the labels of its fields. */
export function linesOf(element: Element): string[] {
  return visibleText(element, (at) => at !== element && isCommand(at)).split("\n");
}

export function wholeText(element: Element): string {
  return squeeze(linesOf(element).join(" "));
}

/** "Fix login #123" is also known as "Fix login" and as "#123". */
export function headingNames(heading: Element): string[] {
  const text = wholeText(heading);
  const [, ...parts] = NUMBERED.exec(text) ?? NUMBERED_FIRST.exec(text) ?? [];
  return [text, ...parts];
}

export function headingsIn(root: Element): Element[] {
  return elementsIn(root).filter((at) => at.matches(HEADING) && isVisible(at));
}

export function linksIn(root: Element): HTMLAnchorElement[] {
  return elementsIn(root)
    .filter(isPlainLink)
    .filter((link) => isVisible(link) && !link.matches(COMMAND));
}

export function asNames(texts: string[]): string[] {
  const isName = (text: string): boolean =>
    text.length <= LONGEST_NAME && /[\p{L}\p{N}]/u.test(text);
  return [...new Set(texts.map(squeeze).filter(isName))];
}
