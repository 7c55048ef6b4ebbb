/** Which control a call operates, and whether that is worse than its tool. */
import { DIALOG, filledFieldsBeside, isSearchField, membersOf, wasEdited } from "./fields.ts";
import { nameOf } from "./names.ts";
import type { Submitter } from "./roles.ts";
import { hasControlRole, isSubmitter, isTextField, looksClickable, roleOf } from "./roles.ts";
import { isSecret } from "./secrets.ts";
import { visibleText } from "./snapshot.ts";
import { closest, lineage } from "./tree.ts";
import { soundsAgreeing, soundsConsequential, soundsDeclining } from "./words.ts";

/** `sends` and `secret` are both destructive; only `sends` has fields to show. */
export type Effect = "plain" | "sends" | "secret";

/** A longer link is a headline or a subject line, unless it starts with the word. */
const LONGEST_COMMAND_LINK = 4;
const PLAIN_LINK = 'a[href]:not([href^="#"], [href^="javascript:" i], [role])';
/** These open, fold or toggle something. */
const SHOWS_MORE =
  'summary, [aria-haspopup]:not([aria-haspopup="false"]), [aria-expanded], [aria-pressed]';

/** A click bubbles, so it operates the button around an icon, and the control of a label. */
export function controlOf(element: Element): Element {
  const native = closest(element, "a[href], button, input, select, textarea, label, summary");
  const activated = native instanceof HTMLLabelElement ? native.control : native;
  if (activated && (isSubmitter(activated) || activated !== native)) return activated;
  const line = lineage(element);
  return line.find(hasControlRole) ?? line.find(looksClickable) ?? element;
}

function resolved(href: string): string {
  return URL.canParse(href, document.baseURI) ? new URL(href, document.baseURI).href : href;
}

export function linkOf(element: Element): string | undefined {
  const href = closest(element, "a[href], area[href]")?.getAttribute("href");
  return href == null ? undefined : resolved(href);
}

function isNamedConsequentially(control: Element): boolean {
  if (isTextField(control) || control instanceof HTMLSelectElement) return false;
  const plainLink = control.matches(PLAIN_LINK);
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

/** A scripted form has no submit button to know it by, only a button in the right company. */
function endsScriptedForm(control: Element): boolean {
  const [role, name] = [roleOf(control), nameOf(control)];
  const buttonLike = role === "button" || role === "link" || looksClickable(control);
  if (!buttonLike || control.matches(`${PLAIN_LINK}, ${SHOWS_MORE}, input:not([type=button])`))
    return false;
  if (soundsDeclining(name)) return false;
  const filled = filledFieldsBeside(control);
  if (!soundsAgreeing(name)) return role === "button" && filled.some(wasEdited);
  // As in "Delete this file?", with Yes and No.
  const dialog = closest(control, DIALOG);
  return filled.length > 0 || (dialog !== undefined && soundsConsequential(visibleText(dialog)));
}

export function clickEffect(control: Element): Effect {
  if (isSubmitter(control) && control.form) return submitEffect(control.form, control);
  // Rails and htmx turn these into requests that change state.
  const scriptedRequest = control.matches(
    `:is([data-method], [data-turbo-method]):not([data-method=get i], [data-turbo-method=get i]),
     [hx-post], [hx-put], [hx-patch], [hx-delete]`,
  );
  const sends = scriptedRequest || isNamedConsequentially(control) || endsScriptedForm(control);
  return sends ? "sends" : "plain";
}
