/** The ticks that choose rows for a bulk action. They are not fields. */
import { isChecked } from "./fields.ts";
import { memoized } from "./memo.ts";
import { nameOf } from "./names.ts";
import { labelsOf, roleOf } from "./roles.ts";
import { rowOf } from "./rows.ts";
import { columnHeaderOf, isHeaderRow } from "./tables.ts";
import { wholeText } from "./texts.ts";
import { elementsIn, lineage } from "./tree.ts";
import { classWords } from "./words.ts";

const SELECTS = /^(select|choose)\b/i;
const SELECTS_ALL = /\b(select|check|uncheck|checkbox|toggle) all\b/i;

const isCheckbox = (element: Element): boolean =>
  element.matches("[type=checkbox], [role=checkbox]") && roleOf(element) === "checkbox";

function comesFirstIn(row: Element, tick: Element): boolean {
  const before = document.createRange();
  before.setStart(row, 0);
  before.setEndBefore(tick);
  return before.toString().trim() === "" && elementsIn(row).find(isCheckbox) === tick;
}

export const isRowTick = memoized((tick): boolean => {
  const row = isCheckbox(tick) ? rowOf(tick) : undefined;
  if (!row) return false;
  if (SELECTS.test(nameOf(tick))) return true;
  const header = columnHeaderOf(tick);
  if (header) {
    const title = wholeText(header);
    if (title === "" || SELECTS.test(title) || elementsIn(header).some(isCheckbox)) return true;
  }
  if (labelsOf(tick).some((label) => wholeText(label) !== "")) return false;
  return comesFirstIn(row, tick) || isOneOfAList(tick);
});

/** Ticks that share a name send a list of the chosen rows. */
function isOneOfAList(tick: Element): boolean {
  const name = tick.getAttribute("name");
  return !!name && document.getElementsByName(name).length > 1;
}

export function selectsAll(tick: Element): boolean {
  if (!isCheckbox(tick)) return false;
  const hints = [nameOf(tick), tick.id.replace(/[-_]/g, " "), ...classWords(tick)];
  return lineage(tick).some(isHeaderRow) || hints.some((hint) => SELECTS_ALL.test(hint));
}

export function choosesRows(tick: Element): boolean {
  return isRowTick(tick) || selectsAll(tick);
}

/** Hidden ones too, since a row that a filter hides is still sent. */
export function tickedRowTicks(): Element[] {
  return elementsIn().filter((at) => isCheckbox(at) && isChecked(at) && isRowTick(at));
}
