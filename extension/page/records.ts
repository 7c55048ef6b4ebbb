/** What a control belongs to. */
import { listedObjects, pageConfirmation } from "./confirmation.ts";
import { formAround, membersOf } from "./fields.ts";
import { fieldsWith, hasOwnEntries, isEdited } from "./inputs.ts";
import type { PageRecord } from "./messages.ts";
import { nameOf } from "./names.ts";
import { pageNames } from "./page-names.ts";
import { type Opener, popupOf } from "./popups.ts";
import { isTextField } from "./roles.ts";
import { tickedRowTicks } from "./row-ticks.ts";
import { rowNames, rowOf } from "./rows.ts";
import { textsShownByPage, textsShownByRow } from "./shown-texts.ts";
import { isVisible, lineage } from "./tree.ts";

function tickedRows(control: Element): Element[] {
  if (isTextField(control)) return [];
  const form = formAround(control);
  // A script may gather the ticks for any button, but not for a form that is about something else.
  const isOtherForm = form && hasOwnEntries(membersOf(form).filter(isVisible));
  return tickedRowTicks()
    .filter((tick) => !isOtherForm || formAround(tick) === form)
    .flatMap((tick) => rowOf(tick) ?? []);
}

function editedRows(control: Element): Element[] {
  const fields = fieldsWith(control);
  if (hasOwnEntries(fields)) return [];
  return fields.filter((field) => isEdited(field)).flatMap((field) => rowOf(field) ?? []);
}

/** A row that is on the page now, or a record that was noted when a dialog or menu was opened. */
type Part = Element | PageRecord;

function partsFromOpener(opener: Opener): Part[] {
  // The ticks may have changed since the menu opened.
  const ticked = opener.row ? [] : tickedRows(opener.control);
  return ticked.length > 0 ? [...new Set(ticked)] : opener.records;
}

/** Each of the control's records that is less than the whole page. */
function partsOf(control: Element): Part[] {
  const [row, opened] = [rowOf(control), popupOf(control)];
  const inherited = opened?.openers.flatMap(partsFromOpener) ?? [];
  const rowHoldsPopup = !!row && !!opened && lineage(opened.popup).includes(row);
  if (inherited.length > 0 && !rowHoldsPopup) return inherited;
  if (row) return [...new Set([row, ...editedRows(control)])];
  const rows = [...new Set([...tickedRows(control), ...editedRows(control)])];
  if (rows.length > 0) return rows;
  // A dialog that the person opened may still be drawn inside its row.
  const around = lineage(control).map(rowOf).find(Boolean);
  return around ? [around] : [];
}

function namesOf(part: Part): string[] {
  return part instanceof Element ? rowNames(part) : part.names;
}

function textsShownBy(part: Part): string[] {
  return part instanceof Element ? textsShownByRow(part) : (part.shows ?? []);
}

export function pageRecords(): PageRecord[] {
  const confirmation = pageConfirmation();
  const listed = confirmation ? listedObjects(confirmation) : [];
  if (listed.length > 0) return listed.map((names) => ({ names }));
  const names = pageNames();
  return names.length > 0 ? [{ names, whole_page: true }] : [];
}

export function recordsOf(control: Element): PageRecord[] {
  const parts = partsOf(control);
  return parts.length > 0 ? parts.map((part) => ({ names: namesOf(part) })) : pageRecords();
}

/** What each of the control's records shows, in the order of `recordsOf`. */
export function textsShownFor(control: Element): string[][] {
  const parts = partsOf(control);
  if (parts.length > 0) return parts.map(textsShownBy);
  return pageRecords().map((record) => (record.whole_page ? textsShownByPage() : record.names));
}

/** The control as it is now, for any dialog or menu that pressing it opens. */
export function asOpener(control: Element): Opener {
  const parent = popupOf(control)?.openers[0];
  const row = parent?.row ?? rowOf(control);
  const records = partsOf(control).map((part) => ({
    names: namesOf(part),
    shows: textsShownBy(part),
  }));
  return { control, name: nameOf(control), row, records, parent };
}
