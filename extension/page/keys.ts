/** The press_key tool. A synthetic key has no default action, so the common ones are emulated. */
import { controlOf, defaultSubmitter, linkOf, submissionBy } from "./controls.ts";
import { BUBBLING, focus, requireEnabled } from "./focus.ts";
import type { KeyKind } from "./messages.ts";
import { describe } from "./names.ts";
import type { Operation, Submission } from "./operation.ts";
import { formOf, hasControlRole, isButtonInput, isTextField } from "./roles.ts";
import { isSecret } from "./secrets.ts";
import { closest, elementsIn, focusedElement, isExposed, reachableRoot } from "./tree.ts";
import { announceChange } from "./typing.ts";

/** With the legacy codes that many pages still read. */
const KEY_CODES: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Escape: 27,
  Space: 32,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Delete: 46,
};

type Key = KeyboardEventInit & { key: string };

function parseKey(text: string): Key {
  const [, held = "", last = ""] =
    /^((?:(?:ctrl|control|meta|cmd|alt|shift)\+)*)(.+)$/iu.exec(text) ?? [];
  const named = Object.keys(KEY_CODES).find((name) => name.toLowerCase() === last.toLowerCase());
  if (named === undefined && [...last].length !== 1) {
    const names = Object.keys(KEY_CODES).join(", ");
    throw new Error(`The key must be one character or one of ${names}, as in "Control+Enter".`);
  }
  const keyCode = KEY_CODES[named ?? ""] ?? last.toUpperCase().charCodeAt(0);
  return {
    key: named === "Space" ? " " : (named ?? last),
    code: named ?? (/^[a-z]$/i.test(last) ? `Key${last.toUpperCase()}` : ""),
    keyCode,
    which: keyCode,
    ctrlKey: /ctrl|control/i.test(held),
    metaKey: /meta|cmd/i.test(held),
    altKey: /alt/i.test(held),
    shiftKey: /shift/i.test(held),
  };
}

const isShortcut = (key: Key): boolean => Boolean(key.ctrlKey || key.metaKey || key.altKey);
const isCharacter = (key: Key): boolean => [...key.key].length === 1;
const erases = ({ key }: Key): boolean => key === "Backspace" || key === "Delete";

/** The form that Enter in this control submits. */
function formEnteredFrom(control: Element): HTMLFormElement | null {
  return control instanceof HTMLInputElement && !isButtonInput(control) ? formOf(control) : null;
}

function kindOfKey(control: Element, key: Key): KeyKind {
  if (isShortcut(key)) return "shortcut";
  const presses = key.key === " " && hasControlRole(control) && !isTextField(control);
  if (key.key === "Enter" || presses) return "enter";
  return isCharacter(key) || erases(key) ? "character" : "other";
}

function submissionByKey(control: Element, key: Key): Submission | undefined {
  if (kindOfKey(control, key) !== "enter") return undefined;
  const form = key.key === "Enter" ? formEnteredFrom(control) : null;
  return form ? { form, submitter: defaultSubmitter(form) } : submissionBy(control);
}

function moveFocus(from: Element, step: number): void {
  const stops = elementsIn(reachableRoot()).filter(
    (at) =>
      at === from ||
      (at instanceof HTMLElement &&
        (isTextField(at) || (at.tabIndex >= 0 && !at.matches("a:not([href], [tabindex])"))) &&
        !at.matches(":disabled") &&
        isExposed(at)),
  );
  const next = stops.at((stops.indexOf(from) + step) % stops.length);
  if (next) focus(next);
}

function moveSlider(field: HTMLInputElement, { key }: Key): void {
  const before = field.value;
  const isSlider = field.type === "range";
  const step = (by: number): void => {
    // A field whose step is "any" cannot be stepped.
    if (field.step === "any") field.valueAsNumber += by;
    else field.stepUp(by);
  };
  if (key === "ArrowUp" || (isSlider && key === "ArrowRight")) step(1);
  if (key === "ArrowDown" || (isSlider && key === "ArrowLeft")) step(-1);
  if (isSlider && key === "Home") field.value = field.min || "0";
  if (isSlider && key === "End") field.value = field.max || "100";
  if (field.value !== before) announceChange(field, new Event("input", BUBBLING));
}

function isSteppedBy(control: Element, { key }: Key): control is HTMLInputElement {
  const isNumeric = control.matches("input:is([type=range], [type=number]):not([readonly])");
  return isNumeric && /^(Arrow|Home$|End$)/.test(key);
}

function emulateDefault(control: Element, key: Key): void {
  const form = key.key === "Enter" ? formEnteredFrom(control) : null;
  if (form) {
    const submitter = defaultSubmitter(form);
    if (submitter) submitter.click();
    else HTMLFormElement.prototype.requestSubmit.call(form);
  } else if (key.key === "Tab") {
    moveFocus(control, key.shiftKey ? -1 : 1);
  } else if (key.key === "Escape") {
    const dialog = closest(control, "dialog:modal");
    const closes = dialog?.dispatchEvent(new Event("cancel", { cancelable: true }));
    if (closes && dialog instanceof HTMLDialogElement) dialog.close();
  } else if (isSteppedBy(control, key)) {
    moveSlider(control, key);
  } else if (isTextField(control)) {
    // Editing commands go to whatever has the focus, and the page may have moved it.
    if (focusedElement() !== control) return;
    if (isCharacter(key)) document.execCommand("insertText", false, key.key);
    if (erases(key)) document.execCommand(key.key === "Delete" ? "forwardDelete" : "delete");
    if (key.key === "Enter" && control.localName !== "input") {
      document.execCommand("insertLineBreak");
    }
  } else if (control instanceof HTMLElement) {
    const pressable = isButtonInput(control) || control.matches("button, summary");
    if (key.key === "Enter" && (pressable || control.matches("a[href]"))) control.click();
    if (key.key === " " && (pressable || control.matches("input"))) control.click();
  }
}

export function pressKey(element: Element, text: string): Operation {
  const key = parseKey(text);
  const control = controlOf(element);
  requireEnabled(control);
  const kind = kindOfKey(control, key);
  const secret = kind === "character" && isSecret(control);
  const done = `Pressed ${secret ? "a key" : text} on ${describe(control)}.`;
  return {
    kind: "press",
    control,
    secret,
    key: kind,
    submits: submissionByKey(control, key),
    link: linkOf(control),
    perform() {
      const init = { ...key, bubbles: true, cancelable: true, composed: true };
      const charCode = key.key === "Enter" ? KEY_CODES.Enter : key.key.codePointAt(0);
      const typed = { ...init, charCode, keyCode: charCode, which: charCode };
      const send = (type: string): boolean =>
        control.dispatchEvent(new KeyboardEvent(type, type === "keypress" ? typed : init));
      const hasKeypress = isCharacter(key) || key.key === "Enter";
      if (control !== document.body) focus(control);
      if (send("keydown") && !isShortcut(key) && (!hasKeypress || send("keypress"))) {
        emulateDefault(control, key);
      }
      send("keyup");
      return done;
    },
  };
}
