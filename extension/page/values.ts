/** Reads one field as a label and a value. A group of radio buttons is one field. */
import { framedText, isChecked, isEntry, rawValueOf } from "./fields.ts";
import { isFrame } from "./frames.ts";
import type { InputKind } from "./messages.ts";
import { nameOf } from "./names.ts";
import { formOf, isTextField, isTick, roleOf } from "./roles.ts";
import { closest, elementsIn } from "./tree.ts";

const WIDGET = "[role=combobox], [role=slider], [role=spinbutton]";

export function isHiddenInput(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && element.type === "hidden";
}

export function isField(element: Element): boolean {
  if (isEntry(element) || element.matches(WIDGET)) return true;
  if (element.matches("input, [role]") && isTick(element)) return true;
  return isFrame(element) && framedText(element) !== "";
}

export function kindOf(field: Element): InputKind {
  if (!isTick(field)) return "text";
  return roleOf(field).endsWith("radio") ? "choice" : "tick";
}

function radiosWith(radio: Element): Element[] {
  if (radio instanceof HTMLInputElement && radio.name !== "") {
    const inputs = (radio.getRootNode() as ParentNode).querySelectorAll("input");
    return [...inputs].filter(
      (at) => at.type === "radio" && at.name === radio.name && formOf(at) === formOf(radio),
    );
  }
  const group = closest(radio, "[role=radiogroup], [role=group], [role=menu]");
  return group ? elementsIn(group).filter((at) => kindOf(at) === "choice") : [radio];
}

/** The element that stands for a field, which for radio buttons is the first of the group. */
export function fieldOf(control: Element): Element {
  return kindOf(control) === "choice" ? (radiosWith(control)[0] ?? control) : control;
}

export function tickValue(checked: boolean): string {
  return checked ? "checked" : "unchecked";
}

/** Secrets are not masked here, so that a change to one can be seen. */
export function currentValue(field: Element): string {
  if (isHiddenInput(field)) return field.value;
  if (kindOf(field) === "tick") return tickValue(isChecked(field));
  if (kindOf(field) === "choice") return radiosWith(field).filter(isChecked).map(nameOf).join(", ");
  return rawValueOf(field) || framedText(field);
}

function groupName(radio: Element): string {
  const group = closest(radio, "fieldset, [role=radiogroup], [role=group], [role=menu]");
  return (group && nameOf(group)) || (radio.getAttribute("name") ?? "");
}

export function labelOf(field: Element): string {
  const name = kindOf(field) === "choice" ? groupName(field) : nameOf(field);
  const fallback = isTextField(field) || isFrame(field) ? "textbox" : roleOf(field);
  return name.replace(/[\s:：*]+$/, "") || field.getAttribute("name") || field.id || fallback;
}
