/** The values that a person would see being sent. */
import { asTypedIn, editorText } from "./editors.ts";
import { isFrame } from "./frames.ts";
import { faceOf, nameOf } from "./names.ts";
import { addressesIn, chipsOf } from "./recipients.ts";
import { DIALOG, MENU } from "./regions.ts";
import { formOf, isEditor, isFileInput, isTextField, labelsOf, roleOf } from "./roles.ts";
import { storedChoice } from "./scripted-lists.ts";
import { isSecret, MASK } from "./secrets.ts";
import { closest, elementsIn, isVisible, lineage } from "./tree.ts";
import { soundsSearching } from "./words.ts";

const MAX_CHARACTERS = 200_000;
const SEARCH_NAMES = /^(q|query|search|keywords?)$/i;
export const SCRIPTED_FORM = `${DIALOG}, [role=form]`;
const OTHER_ADDRESSES = "Addresses shown";

/** A field that takes a value, which a tick does not. */
export function isEntry(element: Element): boolean {
  return isTextField(element) || isFileInput(element) || element instanceof HTMLSelectElement;
}

export function isChecked(element: Element): boolean {
  if (element instanceof HTMLInputElement) return element.checked;
  return element.getAttribute("aria-checked") === "true";
}

export function rawValueOf(element: Element): string {
  if (element instanceof HTMLSelectElement) {
    return [...element.selectedOptions].map((option) => option.label).join(", ");
  }
  if (isFileInput(element)) {
    return [...(element.files ?? [])].map((file) => file.name).join(", ");
  }
  if (element instanceof HTMLElement && isEditor(element)) return editorText(element);
  if (isTextField(element) && "value" in element) return String(element.value);
  if (element.matches("[role=combobox]")) return storedChoice(element) ?? faceOf(element);
  return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? "";
}

/** What a field shows, masked if it is secret. Empty for anything else. */
export function valueOf(element: Element): string {
  const value = rawValueOf(element);
  return value !== "" && isSecret(element) ? MASK : value;
}

export function isSearchField(element: Element): boolean {
  if (!(element instanceof HTMLInputElement) || !isTextField(element)) return false;
  return (
    roleOf(element) === "searchbox" ||
    SEARCH_NAMES.test(element.name) ||
    closest(element, "search, [role=search]") !== undefined
  );
}

/** It narrows a dropdown's options, and is not sent. */
export function filtersOptions(field: Element): boolean {
  if (!isTextField(field) || !closest(field, `${MENU}, .dropdown`)) return false;
  const hints = [nameOf(field), field.getAttribute("placeholder") ?? "", field.className];
  return hints.some(soundsSearching);
}

export function membersOf(form: HTMLFormElement): Element[] {
  return elementsIn().filter((at) => formOf(at) === form || closest(at, "form") === form);
}

export function formAround(control: Element): HTMLFormElement | undefined {
  const form = formOf(control) ?? closest(control, "form");
  return form instanceof HTMLFormElement ? form : undefined;
}

/**
 * A script may send any field near its control. Showing one too many is harmless and missing a
 * recipient is not, so this takes the whole dialog, or the whole page outside other forms.
 */
function fieldsAround(control: Element): Element[] {
  const form = formAround(control);
  if (form) return membersOf(form);
  return elementsIn(closest(control, SCRIPTED_FORM)).filter(
    (at) => formOf(at) === null && !isSearchField(at),
  );
}

/** Rich editors keep their text in a frame of the page's own origin. */
export function framedText(element: Element): string {
  const inner = isFrame(element) ? element.contentDocument : null;
  if (!inner) return "";
  const editor = inner.querySelector<HTMLElement>(
    'textarea, [contenteditable]:not([contenteditable="false"])',
  );
  const area = inner.designMode === "on" ? inner.body : editor;
  const text = area && "value" in area ? String(area.value) : (area?.innerText ?? "");
  return asTypedIn(element, text).trim();
}

/** The filled fields of the form or dialog that holds `control`, or else its nearest ones. */
export function filledFieldsBeside(control: Element): Element[] {
  const isTyped = (at: Element): boolean =>
    (isTextField(at) || isFileInput(at)) && !isSearchField(at) && !soundsSearching(nameOf(at));
  const entries = fieldsAround(control).filter((at) => isTyped(at) || framedText(at) !== "");
  const holders = new Set(entries.flatMap(lineage));
  const group =
    formAround(control) ??
    closest(control, SCRIPTED_FORM) ??
    lineage(control).find((at) => holders.has(at));
  return entries.filter(
    (at) =>
      group && lineage(at).includes(group) && isShown(at) && (rawValueOf(at) || framedText(at)),
  );
}

/** Styled checkboxes and file fields hide the input, and show only its label or a button. */
export function isShown(field: Element): boolean {
  return isFileInput(field) || isVisible(field) || labelsOf(field).some(isVisible);
}

/** The form or dialog, or else the least that holds the control and these fields. */
function groupOf(control: Element, fields: Element[]): Element | undefined {
  const holdsAll = (at: Element): boolean => fields.every((field) => lineage(field).includes(at));
  return formAround(control) ?? closest(control, SCRIPTED_FORM) ?? lineage(control).find(holdsAll);
}

/** Label to value, for each filled field that `control` would send. */
export function fieldsSentBy(control: Element): [string, string][] {
  const fields = new Map<string, string>();
  const filled: Element[] = [];
  function add(label: string, value: string): void {
    let key = label;
    for (let count = 2; fields.has(key); count += 1) key = `${label} (${count})`;
    fields.set(key, value);
  }

  for (const field of fieldsAround(control)) {
    const own = isChecked(field) ? "checked" : valueOf(field) || framedText(field);
    if (!(own || isTextField(field)) || field.matches(":disabled") || !isShown(field)) continue;
    const value = [...chipsOf(field, control), own].filter(Boolean).join(", ");
    if (value === "") continue;
    add(
      nameOf(field) || field.getAttribute("name") || (isFrame(field) ? "textbox" : roleOf(field)),
      value,
    );
    filled.push(field);
  }
  // Once its field has lost the focus, a webmail may show a recipient as mere text.
  const group = filled.length > 0 ? groupOf(control, filled) : undefined;
  const listed = new Set([...fields.values()].flatMap((value) => value.split(/[\s,;<>()]+/)));
  const others = (group ? addressesIn(group) : []).filter((address) => !listed.has(address));
  if (others.length > 0) add(OTHER_ADDRESSES, others.join(", "));

  if ([...fields].flat().join("").length > MAX_CHARACTERS) {
    throw new Error(`The form holds over ${MAX_CHARACTERS} characters, too many to confirm.`);
  }
  return [...fields];
}
