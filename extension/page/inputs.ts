/** The fields that go with a control, and which of them the agent changed. */
import { allEdits, givenValue, groupOf, isSetByAddress } from "./edits.ts";
import { filtersOptions, isEntry, isSearchField, isShown, membersOf } from "./fields.ts";
import { memoized } from "./memo.ts";
import type { Input } from "./messages.ts";
import { hasOnlyCodeName, nameOf } from "./names.ts";
import { type Opener, popupOf } from "./popups.ts";
import { chipsOf } from "./recipients.ts";
import { isFileInput } from "./roles.ts";
import { choosesRows } from "./row-ticks.ts";
import { rowNames, rowOf } from "./rows.ts";
import { isSecret, MASK } from "./secrets.ts";
import { elementsIn, lineage, reachableRoot } from "./tree.ts";
import { currentValue, fieldOf, isField, isHiddenInput, kindOf, labelOf } from "./values.ts";
import { soundsSearching } from "./words.ts";

const LINK = 'a[href]:not([href=""], [href^="#"], [href^="javascript:" i])';

/** A field and the value that a call is about to give it. */
export interface Fill {
  field: Element;
  value: string;
}

export function isEdited(field: Element, value = currentValue(field)): boolean {
  return givenValue(field) !== value;
}

function onlySearches(field: Element): boolean {
  // The code of a searchable list calls its field a search, but in a form or dialog its choice is sent.
  if (field.matches("[role=combobox]") && groupOf(field) && hasOnlyCodeName(field)) return false;
  return (
    isSearchField(field) ||
    (field.localName === "input" && isEntry(field) && soundsSearching(nameOf(field)))
  );
}

function isOffered(element: Element): boolean {
  return (
    isField(element) && isShown(element) && !element.matches(":disabled") && !choosesRows(element)
  );
}

/** The fields of a form or dialog, or else those of the page that are in neither. */
const fieldsUnder = memoized((root): Element[] => {
  const group = root === document.documentElement ? undefined : root;
  const isForm = group instanceof HTMLFormElement;
  const all = isForm ? membersOf(group) : elementsIn(group);
  const holds = (at: Element, own: Element | undefined): boolean =>
    own === group || (!!group && lineage(at).includes(group));
  const shown = all.filter((at) => isOffered(at) && (isForm || holds(at, groupOf(at))));
  const edited = [...allEdits()]
    // An upload box keeps its field outside the form that sends its files.
    .filter(([field, edit]) => holds(field, edit.group) || (isFileInput(field) && !edit.group))
    .filter(([field]) => isEdited(field))
    .map(([field]) => field);
  // A folded or hidden field is sent too, so a value that the agent put in the address counts there.
  const unseen = isForm ? [...group.elements].filter(isSetByAddress) : [];
  const fields = [...new Set([...shown.map(fieldOf), ...edited, ...unseen.map(fieldOf)])];
  return fields.filter((at) => !filtersOptions(at) && (isForm || !onlySearches(at)));
});

/** The rows of a form, dialog or page that have an edited field. */
const editedRowsUnder = memoized(
  (root) =>
    new Set(
      fieldsUnder(root)
        .filter((at) => isEdited(at))
        .map(rowOf),
    ),
);

/** A dialog that only asks "Are you sure?" sends the form whose button opened it. */
function fieldsBehind(opener: Opener | undefined, all: boolean): Element[] {
  if (!opener) return [];
  const fields = fieldsNear(opener.control).filter((at) => all || isEdited(at));
  return [...fields, ...fieldsBehind(opener.parent, all && fields.length === 0)];
}

function fieldsNear(control: Element): Element[] {
  const [group, row] = [groupOf(control), rowOf(control)];
  const root = group ?? document.documentElement;
  const fields = fieldsUnder(root);
  const ownElements = new Set(row && elementsIn(row));
  const isInOwnRow = (field: Element): boolean => ownElements.has(field);
  // A button in one row sends other rows only when one form holds them all.
  const sendsOtherRows = !row || group instanceof HTMLFormElement;
  const editedRows = sendsOtherRows ? editedRowsUnder(root) : new Set();
  const keepsAllRows = !row && hasOwnEntries(fields);
  return fields.filter(
    (at) => !rowOf(at) || keepsAllRows || isInOwnRow(at) || editedRows.has(rowOf(at)),
  );
}

/** Whether a form is about one thing, and any rows in it are parts of that. */
export function hasOwnEntries(fields: Element[]): boolean {
  return fields.some(
    (at) => isEntry(at) && at.localName !== "select" && !rowOf(at) && !onlySearches(at),
  );
}

export function fieldsWith(control: Element): Element[] {
  const own = isField(control) && !choosesRows(control) ? [fieldOf(control)] : [];
  const near = fieldsNear(control);
  const behind = fieldsBehind(popupOf(control)?.openers[0], near.length === 0);
  // A button that sets a hidden field as it sends is only saying which button it is.
  const isButtonsOwn = (at: Element): boolean =>
    isHiddenInput(at) && allEdits().get(at)?.by === control;
  // A link sends its own address, and not the filter that the list around it keeps in a hidden field.
  const isListsFilter = (at: Element): boolean =>
    control.matches(LINK) && isHiddenInput(at) && at.form?.method === "get" && !allEdits().has(at);
  const all = [...new Set([...near, ...behind, ...own])];
  return all.filter((at) => !isButtonsOwn(at) && !isListsFilter(at));
}

export function pageFields(): Element[] {
  const all = elementsIn(reachableRoot()).filter(isField);
  const isKept = (at: Element): boolean =>
    isOffered(at) && !onlySearches(at) && !filtersOptions(at);
  const outsideRows = all.filter((at) => !rowOf(at) && isKept(at));
  const fields = hasOwnEntries(outsideRows) ? all.filter(isKept) : outsideRows;
  return [...new Set(fields.map(fieldOf))];
}

function inputOf(field: Element, value: string, control: Element | undefined): Input {
  // A field may be hidden or gone by now, or be named by its value.
  const edit = allEdits().get(field);
  const secret = edit?.secret || isSecret(field);
  const show = (text: string): string => (secret && text !== "" ? MASK : text);
  const chips = control && field.isConnected ? chipsOf(field, control) : [];
  const input: Input = {
    label: edit?.label ?? labelOf(field),
    value: [...chips, show(value)].filter(Boolean).join(", "),
    kind: kindOf(field),
  };
  // What was typed may have become a chip, and left the field empty again.
  const hasOtherChips =
    !!edit && field.isConnected && String(chipsOf(field, field)) !== String(edit.chips);
  if (!isEdited(field, value) && !hasOtherChips) return input;
  const given = givenValue(field);
  if (given === undefined) return { ...input, edited: true };
  const earlierChips = hasOtherChips ? edit.chips : [];
  return {
    ...input,
    edited: true,
    given: [...earlierChips, show(given)].filter(Boolean).join(", "),
  };
}

/** Fields that share a label are numbered, unless each is the same column of another record. */
export function inputsOf(fields: Element[], control?: Element, fill?: Fill, bulk = false): Input[] {
  const rowsAreRecords = !hasOwnEntries(fields);
  const counts = new Map<Element | undefined, Map<string, number>>();
  return fields.map((field) => {
    const input = inputOf(field, fill?.field === field ? fill.value : currentValue(field), control);
    const row = rowsAreRecords ? rowOf(field) : undefined;
    if (bulk && row) input.record = rowNames(row)[0];
    const labels = counts.get(row) ?? new Map<string, number>();
    const count = (labels.get(input.label) ?? 0) + 1;
    counts.set(row, labels.set(input.label, count));
    return count === 1 ? input : { ...input, label: `${input.label} (${count})` };
  });
}
