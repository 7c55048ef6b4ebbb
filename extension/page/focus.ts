/** What every tool does on its way to a control. */
import { describe } from "./names.ts";
import { closest, focusedElement } from "./tree.ts";

export const BUBBLING = { bubbles: true, cancelable: true, composed: true };

export function requireEnabled(control: Element): void {
  if (control.matches(":disabled") || closest(control, '[aria-disabled="true"]')) {
    throw new Error(`The ${describe(control)} is disabled.`);
  }
}

export function reveal(element: Element): void {
  element.scrollIntoView({ block: "nearest", behavior: "instant" });
}

/** While the person is in the panel or another tab, the browser moves the focus without events. */
export function focus(element: Element): void {
  reveal(element);
  if (!(element instanceof HTMLElement)) return;
  const before = focusedElement();
  let announced = false;
  const onFocus = (): void => void (announced = true);
  element.addEventListener("focus", onFocus, true);
  element.focus({ preventScroll: true });
  element.removeEventListener("focus", onFocus, true);
  if (announced || before === element || focusedElement() !== element) return;
  const send = (at: Element, type: string, bubbles: boolean, relatedTarget: Element): boolean =>
    at.dispatchEvent(new FocusEvent(type, { bubbles, composed: true, relatedTarget }));
  if (before !== document.body) {
    send(before, "blur", false, element);
    send(before, "focusout", true, element);
  }
  send(element, "focus", false, before);
  send(element, "focusin", true, before);
}
