/** The values that a person would see being sent. */
import { nameOf } from "./names.ts";
import { formOf, isEditor, isTextField, labelsOf, roleOf } from "./roles.ts";
import { isSecret, MASK } from "./secrets.ts";
import { closest, elementsIn, isVisible } from "./tree.ts";

const MAX_CHARACTERS = 200_000;
const SEARCH_NAMES = /^(q|query|search|keywords?)$/i;
const SCRIPTED_FORM = "dialog, [role=dialog], [role=alertdialog], [role=form]";

export function isChecked(element: Element): boolean {
  if (element instanceof HTMLInputElement) return element.checked;
  return element.getAttribute("aria-checked") === "true";
}

function rawValueOf(element: Element): string {
  if (element instanceof HTMLSelectElement) {
    return [...element.selectedOptions].map((option) => option.label).join(", ");
  }
  if (element instanceof HTMLInputElement && element.type === "file") {
    return [...(element.files ?? [])].map((file) => file.name).join(", ");
  }
  if (element instanceof HTMLElement && isEditor(element)) return element.innerText.trim();
  if (isTextField(element) && "value" in element) return String(element.value);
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

export function membersOf(form: HTMLFormElement): Element[] {
  return elementsIn().filter((at) => formOf(at) === form || closest(at, "form") === form);
}

/**
 * A script may send any field near its control. Showing one too many is harmless and missing a
 * recipient is not, so this takes the whole dialog, or the whole page outside other forms.
 */
function fieldsAround(control: Element): Element[] {
  const form = formOf(control) ?? closest(control, "form");
  if (form instanceof HTMLFormElement) return membersOf(form);
  return elementsIn(closest(control, SCRIPTED_FORM)).filter(
    (at) => formOf(at) === null && !isSearchField(at),
  );
}

/** Label to value, for each filled field that `control` would send. */
export function fieldsSentBy(control: Element): [string, string][] {
  const fields = new Map<string, string>();
  let size = 0;
  for (const field of fieldsAround(control)) {
    const value = isChecked(field) ? "checked" : valueOf(field);
    if (value === "" || field.matches(":disabled")) continue;
    // Styled checkboxes hide the input and show only its label.
    if (![field, ...labelsOf(field)].some(isVisible)) continue;
    const label = nameOf(field) || field.getAttribute("name") || roleOf(field);
    let key = label;
    for (let count = 2; fields.has(key); count += 1) key = `${label} (${count})`;
    fields.set(key, value);
    size += key.length + value.length;
  }
  if (size > MAX_CHARACTERS) {
    throw new Error(`The form holds over ${MAX_CHARACTERS} characters, too many to confirm.`);
  }
  return [...fields];
}
