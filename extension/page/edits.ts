/** Remembers what the site gave for each field that the agent has changed. */
import { formAround, isShown, SCRIPTED_FORM } from "./fields.ts";
import { cameFromAddress, valueBeforeRestoring, writtenParameters } from "./prefilled.ts";
import { chipsOf } from "./recipients.ts";
import { isFileInput, isTick } from "./roles.ts";
import { choosesRows } from "./row-ticks.ts";
import { storesChoice } from "./scripted-lists.ts";
import { isSecret } from "./secrets.ts";
import { isFormToken } from "./tokens.ts";
import { closest, elementsIn, isVisible, parentOf } from "./tree.ts";
import { currentValue, fieldOf, isField, isHiddenInput, labelOf } from "./values.ts";

/** A hidden field whose value a server issues, so that a new one is no edit. */
const isIssued = (name: string): boolean => isFormToken(name) || /token|captcha/i.test(name);
/** A hidden field that says which record or view the form is for, or where to go afterwards. */
const SAYS_WHERE =
  /^(id|pk|uuid|key|post|page|action|do|view|tab|lang|taxonomy|post_id|post_type)$|filter|next|redirect|return|refer/i;

/** It keeps enough to report a field that the page has removed. */
export interface Edit {
  /** Unknown for a value that came from the address. */
  given: string | undefined;
  /** What was drawn beside it at first. */
  chips: string[];
  label: string;
  secret: boolean;
  group: Element | undefined;
  path: string;
  /** The control that first changed it. */
  by: Element;
}

interface Before {
  value: string;
  label: string;
  shown: boolean;
}

const edits = new Map<Element, Edit>();
/** Fields whose value the site has accepted, wherever it came from. */
const accepted = new WeakSet<Element>();
let parameters: [string, string][] = [];
let press: { control: Element; path: string; before: Map<Element, Before> } | undefined;

/** With the route of an app that keeps it in the fragment. */
const currentPath = (): string =>
  location.pathname + (/^#!?\/[^?]*/.exec(location.hash)?.[0] ?? "");

export function noteWritten(written: string[]): void {
  parameters = writtenParameters(written);
}

/** The form or dialog that holds the element. */
export function groupOf(element: Element): Element | undefined {
  return formAround(element) ?? closest(element, SCRIPTED_FORM);
}

export function givenValue(field: Element, value = currentValue(field)): string | undefined {
  const edit = edits.get(field);
  if (edit) return edit.given;
  if (isSetByAddress(field)) return undefined;
  return accepted.has(field) || isHiddenInput(field)
    ? value
    : (valueBeforeRestoring(field) ?? value);
}

/** A list's own GET form repeats the list's filters in hidden fields, so that they outlast the next request. */
function isFilter({ form }: HTMLInputElement): boolean {
  return form?.method === "get" && form.querySelector("table") !== null;
}

export function isSetByAddress(field: Element): boolean {
  const counts = isHiddenInput(field)
    ? !SAYS_WHERE.test(field.name) && !isFilter(field)
    : isField(field);
  return (
    parameters.length > 0 && counts && !accepted.has(field) && cameFromAddress(field, parameters)
  );
}

function record(field: Element, by: Element, { value, label }: Before): void {
  edits.set(field, {
    given: givenValue(field, value),
    chips: edits.get(field)?.chips ?? chipsOf(field, field),
    label: edits.get(field)?.label ?? label,
    secret: isSecret(field),
    group: groupOf(field),
    path: currentPath(),
    by: edits.get(field)?.by ?? by,
  });
}

/** Call before the agent fills in the control. */
export function noteFill(control: Element): void {
  const field = fieldOf(control);
  if (!choosesRows(field)) record(field, control, stateOf(field));
}

function isInView(field: Element): boolean {
  const parent = parentOf(field);
  return isHiddenInput(field) ? !!parent && isVisible(groupOf(field) ?? parent) : isShown(field);
}

function stateOf(field: Element): Before {
  return { value: currentValue(field), label: labelOf(field), shown: isInView(field) };
}

/** Call before the agent presses the control, which may set any field. */
export function watchPress(control: Element): void {
  const fields = elementsIn()
    // A tick may set other ticks. Any other value that follows from it is the site's own.
    .filter((at) => !isTick(control) || isTick(at))
    .filter((at) => (isHiddenInput(at) ? !isIssued(at.name) && !storesChoice(at) : isField(at)))
    .map(fieldOf);
  press = { control, path: currentPath(), before: new Map(fields.map((at) => [at, stateOf(at)])) };
}

/** Call once the page has had time to answer the press. */
export function endPress(): void {
  if (!press) return;
  const { control, path, before } = press;
  press = undefined;
  for (const [field, state] of before) {
    const { value, shown } = state;
    if (currentValue(field) === value || !field.isConnected || choosesRows(field)) continue;
    // A form that has just opened, or is now for another record, was filled in by the site.
    if (path !== currentPath() || (!shown && isInView(field))) edits.delete(field);
    else if (shown || isStandIn(field)) record(field, control, state);
  }
}

/** A styled list keeps its value in a native one, which it hides. */
function isStandIn(field: Element): boolean {
  const parent = parentOf(field);
  return field instanceof HTMLSelectElement && !!parent && isVisible(parent);
}

/** Hands the edit of a field that the page has drawn anew to its successor. */
export function followRedrawnFields(): void {
  for (const [field, edit] of edits) {
    if (field.isConnected) continue;
    // An upload box takes the file, and puts an empty field in place of the one that held it.
    if (isFileInput(field) && edit.path === currentPath()) continue;
    const isSuccessor = (at: Element): boolean =>
      (isField(at) || isHiddenInput(at)) && !edits.has(at) && labelOf(at) === edit.label;
    const alike = elementsIn(edit.group?.isConnected ? edit.group : undefined).filter(isSuccessor);
    // The page may have tidied the value, as from "1000" to "1,000".
    const isSameForm = edit.path === currentPath() || !!edit.group?.isConnected;
    const namesake = alike.length === 1 && edit.path === currentPath() ? alike[0] : undefined;
    const successor = alike.find((at) => currentValue(at) === currentValue(field)) ?? namesake;
    if (successor) edits.set(successor, { ...edit, group: groupOf(successor) });
    if (successor || alike.length === 1 || !isSameForm) edits.delete(field);
  }
}

export function allEdits(): ReadonlyMap<Element, Edit> {
  return edits;
}

/** The site now has these values, and what `sender` did to other fields is the site's own doing. */
export function acceptValues(
  sent: Map<Element, string>,
  filledSince: Set<Element>,
  sender: Element,
): void {
  for (const [field, edit] of edits)
    if (edit.by === sender && !filledSince.has(field)) edits.delete(field);
  for (const [field, value] of sent) {
    const edit = edits.get(field);
    accepted.add(field);
    if (edit && filledSince.has(field)) edit.given = value;
    else edits.delete(field);
  }
}
