/** Which control a call operates, and what it leads to. */
import { membersOf } from "./fields.ts";
import type { Submission } from "./operation.ts";
import { hasControlRole, isSubmitter, looksClickable, type Submitter } from "./roles.ts";
import { closest, lineage } from "./tree.ts";

/** A click bubbles, so it operates the button around an icon, and the control of a label. */
export function controlOf(element: Element): Element {
  const native = closest(element, "a[href], button, input, select, textarea, label, summary");
  const activated = native instanceof HTMLLabelElement ? native.control : native;
  if (activated && (isSubmitter(activated) || activated !== native)) return activated;
  const line = lineage(element);
  return line.find(hasControlRole) ?? line.find(looksClickable) ?? element;
}

export function resolved(href: string): string {
  return URL.canParse(href, document.baseURI) ? new URL(href, document.baseURI).href : href;
}

export function linkOf(element: Element): string | undefined {
  const href = closest(element, "a[href], area[href]")?.getAttribute("href");
  return href == null ? undefined : resolved(href);
}

/** The button that Enter in one of the form's fields presses. */
export function defaultSubmitter(form: HTMLFormElement): Submitter | undefined {
  return membersOf(form)
    .filter(isSubmitter)
    .find((button) => button.form === form);
}

export function submissionBy(control: Element): Submission | undefined {
  return isSubmitter(control) && control.form
    ? { form: control.form, submitter: control }
    : undefined;
}
