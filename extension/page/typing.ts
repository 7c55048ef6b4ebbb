/** The tools that fill in a field. */
import { codeEditorOf } from "./code-editors.ts";
import { replaceInEditor } from "./editors.ts";
import { BUBBLING, focus, requireEnabled } from "./focus.ts";
import { describe } from "./names.ts";
import type { Operation } from "./operation.ts";
import { isTextField } from "./roles.ts";
import { isSecret, keepSecret } from "./secrets.ts";
import { squeeze } from "./tree.ts";

export function announceChange(field: Element, input: Event): void {
  field.dispatchEvent(input);
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Browsers drop what a field cannot hold without a word, so try it on a detached copy. */
function requireFits(field: HTMLInputElement | HTMLTextAreaElement, text: string): void {
  if (field.maxLength >= 0 && text.length > field.maxLength) {
    throw new Error(`The ${describe(field)} takes at most ${field.maxLength} characters.`);
  }
  if (field instanceof HTMLTextAreaElement) return;
  const copy = field.cloneNode() as HTMLInputElement;
  copy.value = text;
  if (copy.value !== text) {
    throw new Error(`The ${describe(field)} takes one line in the format of type=${field.type}.`);
  }
}

export function typeText(field: Element, text: string): Operation {
  if (!isTextField(field)) throw new Error(`The ${describe(field)} is not a field to type in.`);
  requireEnabled(field);
  if (field.hasAttribute("readonly")) throw new Error(`The ${describe(field)} is read-only.`);
  const isInput = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  const native = isInput && !codeEditorOf(field);
  if (native) requireFits(field, text);
  const lines = text.replace(/\r\n?/g, "\n");
  const done = `Typed into ${describe(field)}.`;
  // Suggestion lists and filters often listen for keys, and not for input.
  const sendKey = (type: string): boolean =>
    field.dispatchEvent(new KeyboardEvent(type, { ...BUBBLING, key: "Unidentified" }));
  return {
    kind: "fill",
    control: field,
    secret: isSecret(field),
    fill: { field, value: native ? lines : lines.trim() },
    perform() {
      if (isSecret(field)) keepSecret(text);
      focus(field);
      sendKey("keydown");
      if (!native) {
        return { output: done, steps: [...replaceInEditor(field, lines), () => sendKey("keyup")] };
      }
      // React wraps `value` in the page's world only, so it takes this for a person's typing.
      field.value = text;
      const input = { bubbles: true, composed: true, inputType: "insertText", data: text };
      announceChange(field, new InputEvent("input", input));
      sendKey("keyup");
      return done;
    },
  };
}

/** In a list that takes several, an option is added to those chosen, and "" clears them. */
export function selectOption(select: Element, wanted: string): Operation {
  if (!(select instanceof HTMLSelectElement)) {
    throw new Error(`The ${describe(select)} is not a native list. Click it, then its option.`);
  }
  requireEnabled(select);
  const options = [...select.options].filter((option) => !option.matches(":disabled"));
  const byLabel = options.filter((option) => squeeze(option.label) === squeeze(wanted));
  const matches = byLabel.length > 0 ? byLabel : options.filter(({ value }) => value === wanted);
  const [chosen] = matches;
  const clears = select.multiple && wanted === "" && !chosen;
  if (!clears && matches.length !== 1) {
    const offered = JSON.stringify(options.map((option) => option.label));
    const count = chosen ? "several such options" : "no such option";
    throw new Error(`The ${describe(select)} has ${count}. Its options are ${offered}.`);
  }
  const done = `${clears ? "Cleared" : "Chose the option in"} ${describe(select)}.`;
  const willBeChosen = (option: HTMLOptionElement): boolean =>
    option === chosen || (select.multiple && !clears && option.selected);
  const labels = [...select.options].filter(willBeChosen).map((option) => option.label);
  return {
    kind: "fill",
    control: select,
    secret: isSecret(select),
    fill: { field: select, value: labels.join(", ") },
    perform() {
      focus(select);
      if (chosen) chosen.selected = true;
      else select.selectedIndex = -1;
      announceChange(select, new Event("input", { bubbles: true, composed: true }));
      return done;
    },
  };
}
