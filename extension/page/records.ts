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

function namesOfRows(rows: Element[]): string[][] {
  return [...new Set(rows)].map(rowNames);
}

function namesFromOpener(opener: Opener): string[][] {
  // The ticks may have changed since the menu opened.
  const ticked = opener.row ? [] : tickedRows(opener.control);
  return ticked.length > 0 ? namesOfRows(ticked) : opener.records;
}

/** The names of each record that is less than the whole page. */
function partsOf(control: Element): string[][] {
  const [row, opened] = [rowOf(control), popupOf(control)];
  const inherited = opened?.openers.flatMap(namesFromOpener) ?? [];
  const rowHoldsPopup = !!row && !!opened && lineage(opened.popup).includes(row);
  if (inherited.length > 0 && !rowHoldsPopup) return inherited;
  if (row) return namesOfRows([row, ...editedRows(control)]);
  const rows = [...tickedRows(control), ...editedRows(control)];
  if (rows.length > 0) return namesOfRows(rows);
  // A dialog that the person opened may still be drawn inside its row.
  const around = lineage(control).map(rowOf).find(Boolean);
  return around ? [rowNames(around)] : [];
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
  return parts.length > 0 ? parts.map((names) => ({ names })) : pageRecords();
}

/** The control as it is now, for any dialog or menu that pressing it opens. */
export function asOpener(control: Element): Opener {
  const parent = popupOf(control)?.openers[0];
  const row = parent?.row ?? rowOf(control);
  return { control, name: nameOf(control), row, records: partsOf(control), parent };
}
