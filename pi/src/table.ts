/** The table of changes in columns. A text that does not fit wraps and is never cut, since the person approves it. */
import { visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import type { Cell, TableRow } from "#countersign";

/** A row, under the number by which the person knows it. */
export interface NumberedRow {
  number: number;
  row: TableRow;
  isTicked: boolean;
}

const HEADER = ["#", "Record", "Action", "Field", "From", "To"];
const INDENT = "  ";
const DIVIDER = " │ ";
/** A column is never narrower than one wide character. */
const MIN_WIDTH = 2;

export function numbered(rows: TableRow[]): NumberedRow[] {
  return rows.map((row, at) => ({ number: at + 1, row, isTicked: true }));
}

/** Such as "4 rows", or "1 of 4 rows done" once they are approved. */
export function countOf(rows: TableRow[]): string {
  const total = `${rows.length} ${rows.length === 1 ? "row" : "rows"}`;
  if (rows.every(({ status }) => !status)) return total;
  return `${rows.filter(({ status }) => status === "processed").length} of ${total} done`;
}

function mark({ row, isTicked }: NumberedRow): string {
  if (!isTicked) return "[ ]";
  return row.status === "processed" ? "done" : (row.status ?? "[x]");
}

/** What is not the value itself is in brackets. */
function field({ field, before, after, exact }: Cell): string[] {
  const value = (text: string): string => (text.trim() === "" ? "(blank)" : text);
  return [field, before === undefined ? "" : value(before), exact ? value(after) : `(${after})`];
}

/** The texts of each field, in the order of `HEADER`. */
function textsOf(found: NumberedRow, digits: number, withAction: boolean): string[][] {
  const { record, action, cells } = found.row;
  const number = String(found.number).padStart(digits);
  const start = [`${number} ${mark(found)}`, record, withAction ? action : ""];
  const fields = cells.length > 0 ? cells.map(field) : [["", "", ""]];
  return fields.map((texts, at) =>
    [...(at === 0 ? start : ["", "", ""]), ...texts].map((text) => text.replaceAll("\t", "    ")),
  );
}

/** A column that no row uses gets no width. The widest of the others give way until the table fits. */
function widthsOf(lines: string[][], room: number): number[] {
  const widths = HEADER.map((title, at) => {
    const parts = lines.flatMap((texts) => texts[at]?.split("\n") ?? []);
    const longest = parts.reduce((most, part) => Math.max(most, visibleWidth(part)), 0);
    return longest === 0 ? 0 : Math.max(title.length, Math.min(longest, room));
  });
  const borders = INDENT.length + (widths.filter(Boolean).length - 1) * DIVIDER.length;
  for (let over = widths.reduce((sum, width) => sum + width, borders) - room; over > 0; over -= 1) {
    const widest = Math.max(...widths.slice(1));
    if (widest <= MIN_WIDTH) break;
    widths[widths.lastIndexOf(widest)] = widest - 1;
  }
  return widths;
}

function inColumns(texts: string[], widths: number[]): string[] {
  const columns = widths.flatMap((width, at) =>
    width > 0 ? [{ width, parts: wrapTextWithAnsi(texts[at] ?? "", width) }] : [],
  );
  const height = Math.max(...columns.map(({ parts }) => parts.length));
  return Array.from({ length: height }, (_, at) => {
    const padded = columns.map(({ width, parts }) => {
      const part = parts[at] ?? "";
      return part + " ".repeat(Math.max(0, width - visibleWidth(part)));
    });
    return (INDENT + padded.join(DIVIDER)).trimEnd();
  });
}

function note(marker: string, text: string, room: number): string[] {
  if (text === "") return [];
  const parts = wrapTextWithAnsi(text, Math.max(MIN_WIDTH, room - marker.length));
  return parts.map((part, at) => (at === 0 ? marker : " ".repeat(marker.length)) + part);
}

export function layOut(rows: NumberedRow[], room: number): string[] {
  const action = rows[0]?.row.action;
  if (action === undefined) return [];
  // Saying it once leaves more room for the values.
  const hasOneAction = rows.every(({ row }) => row.action === action && row.cells.length > 0);
  const digits = String(rows.at(-1)?.number).length;
  const texts = rows.map((row) => textsOf(row, digits, !hasOneAction));
  const widths = widthsOf(texts.flat(), room);
  const rule = widths.filter(Boolean).map((width) => "─".repeat(width));
  const margin = INDENT + " ".repeat(widths[0] ?? 0) + DIVIDER;
  return [
    ...(hasOneAction ? note(`${INDENT}Action: `, action, room) : []),
    ...inColumns(HEADER, widths),
    INDENT + rule.join("─┼─"),
    ...rows.flatMap(({ row }, at) => [
      ...(texts[at] ?? []).flatMap((line) => inColumns(line, widths)),
      ...row.also.flatMap((item) => note(`${margin}with it: `, item, room)),
      ...row.sent.flatMap((request) => note(`${margin}sent: `, request, room)),
      ...note(`${margin}result: `, row.answer, room),
    ]),
  ];
}
