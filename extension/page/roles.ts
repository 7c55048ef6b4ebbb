import { getRole } from "dom-accessibility-api";
import { CODE_INPUT } from "./code-editors.ts";
import { isExposed } from "./tree.ts";

const CONTROL_ROLES = new Set(
  `button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio
   searchbox slider spinbutton switch tab textbox treeitem`.split(/\s+/),
);
const TICK_ROLES = new Set(["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"]);
const BUTTON_TYPES = new Set(["button", "image", "reset", "submit"]);
const UNTYPABLE_TYPES = new Set([...BUTTON_TYPES, "checkbox", "file", "hidden", "radio"]);

export type Submitter = HTMLButtonElement | HTMLInputElement;

export function isButtonInput(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && BUTTON_TYPES.has(element.type);
}

/** A link to another address, and not a button that is written as a link. */
export function isPlainLink(element: Element): element is HTMLAnchorElement {
  // Some apps keep their addresses in the fragment.
  const scripted = `[href=""], [href^="#"]:not([href^="#/"], [href^="#!/"]), [href^="javascript:" i],
    [role]:not([role=link])`;
  return element instanceof HTMLAnchorElement && element.matches(`[href]:not(${scripted})`);
}

export function isTick(element: Element): boolean {
  return TICK_ROLES.has(roleOf(element));
}

export function isEditor(element: Element): boolean {
  const editable = element instanceof HTMLElement && element.isContentEditable;
  return (editable && !element.parentElement?.isContentEditable) || element.matches(CODE_INPUT);
}

export function isTextField(element: Element): boolean {
  if (element instanceof HTMLInputElement) return !UNTYPABLE_TYPES.has(element.type);
  return element instanceof HTMLTextAreaElement || isEditor(element);
}

export function isSubmitter(element: Element): element is Submitter {
  const native = element instanceof HTMLButtonElement || element instanceof HTMLInputElement;
  return native && element.form !== null && ["submit", "image"].includes(element.type);
}

/** ARIA gives no role to some things that a person can operate; they get the nearest one. */
export function roleOf(element: Element): string {
  const role = getRole(element);
  if (role !== null && CONTROL_ROLES.has(role)) return role;
  if (isTextField(element)) return "textbox";
  if (element.matches("summary, input[type=file]")) return "button";
  return role ?? "generic";
}

export function hasControlRole(element: Element): boolean {
  return CONTROL_ROLES.has(roleOf(element));
}

/** An element with no control role that the page has made clickable. */
export function looksClickable(element: Element): boolean {
  if (element.matches("html, body, label")) return false;
  if (element.hasAttribute("onclick")) return true;
  const hasPointer = (at: Element | null): boolean =>
    at !== null && getComputedStyle(at).cursor === "pointer";
  return hasPointer(element) && !hasPointer(element.parentElement);
}

export function formOf(element: Element): HTMLFormElement | null {
  const owner = "form" in element ? element.form : element.closest("form");
  return owner instanceof HTMLFormElement ? owner : null;
}

export function labelsOf(element: Element): Element[] {
  const labels = "labels" in element && element.labels instanceof NodeList ? element.labels : [];
  return [...labels].filter((label) => label instanceof Element);
}

export function isFileInput(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && element.type === "file";
}

/** Pages hide checkboxes and file fields, and show a label or a button in their place. */
export function isOperable(element: Element): boolean {
  if (isExposed(element)) return true;
  if (isFileInput(element) && element.parentElement && isExposed(element.parentElement))
    return true;
  return (
    element.matches("[type=checkbox], [type=radio], [type=file]") &&
    labelsOf(element).some(isExposed)
  );
}
