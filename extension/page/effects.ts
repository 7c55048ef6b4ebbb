/** Which control a call operates, and whether that is worse than its tool. */
import { isSearchField, membersOf } from "./fields.ts";
import { nameOf } from "./names.ts";
import type { Submitter } from "./roles.ts";
import { hasControlRole, isSubmitter, isTextField, looksClickable } from "./roles.ts";
import { isSecret } from "./secrets.ts";
import { visibleText } from "./snapshot.ts";
import { closest, lineage } from "./tree.ts";
import { soundsConsequential } from "./words.ts";

/** `sends` and `secret` are both destructive; only `sends` has fields to show. */
export type Effect = "plain" | "sends" | "secret";

/** A longer link is a headline or a subject line, unless it starts with the word. */
const LONGEST_COMMAND_LINK = 4;

/** A click bubbles, so it operates the button around an icon, and the control of a label. */
export function controlOf(element: Element): Element {
  const native = closest(element, "a[href], button, input, select, textarea, label, summary");
  const activated = native instanceof HTMLLabelElement ? native.control : native;
  if (activated && (isSubmitter(activated) || activated !== native)) return activated;
  const line = lineage(element);
  return line.find(hasControlRole) ?? line.find(looksClickable) ?? element;
}

export function linkOf(element: Element): string | undefined {
  const href = closest(element, "a[href], area[href]")?.getAttribute("href");
  return href == null ? undefined : (URL.parse(href, document.baseURI)?.href ?? href);
}

function isNamedConsequentially(control: Element): boolean {
  if (isTextField(control) || control instanceof HTMLSelectElement) return false;
  const plainLink = control.matches('a[href]:not([href^="#"], [href^="javascript:" i], [role])');
  return [nameOf(control), visibleText(control)].some((name) => {
    const words = name.split(/\s+/);
    const headline = plainLink && words.length > LONGEST_COMMAND_LINK;
    return soundsConsequential(headline ? (words[0] ?? "") : name);
  });
}

/** The button that Enter in one of the form's fields presses. */
export function defaultSubmitter(form: HTMLFormElement): Submitter | undefined {
  return membersOf(form)
    .filter(isSubmitter)
    .find((button) => button.form === form);
}

export function submitEffect(form: HTMLFormElement, submitter: Submitter | undefined): Effect {
  const method = submitter?.getAttribute("formmethod") ?? form.getAttribute("method") ?? "get";
  const members = membersOf(form);
  const plainSearch =
    method.toLowerCase() === "get" &&
    members.some(isSearchField) &&
    !members.some((at) => isSecret(at) || at.matches("textarea, [type=email], [type=file]")) &&
    !(submitter && isNamedConsequentially(submitter));
  return plainSearch ? "plain" : "sends";
}

export function clickEffect(control: Element): Effect {
  if (isSubmitter(control) && control.form) return submitEffect(control.form, control);
  // Rails and htmx turn these into requests that change state.
  const scriptedRequest = control.matches(
    `:is([data-method], [data-turbo-method]):not([data-method=get i], [data-turbo-method=get i]),
     [hx-post], [hx-put], [hx-patch], [hx-delete]`,
  );
  return scriptedRequest || isNamedConsequentially(control) ? "sends" : "plain";
}
