/** The rows, cells and column headers of a table. */
import { memoized } from "./memo.ts";
import { closest, elementsIn } from "./tree.ts";

export const TABLE = "table, [role=table], [role=grid], [role=treegrid]";
export const CELL = "td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]";
export const TABLE_ROW = "tr, [role=row]";

export const cellsOf = memoized((row) =>
  elementsIn(row).filter((at) => at.matches(CELL) && closest(at, TABLE_ROW) === row),
);

export function isHeaderRow(row: Element): boolean {
  if (!row.matches(TABLE_ROW)) return false;
  const cells = cellsOf(row);
  const isHeader = (cell: Element): boolean =>
    cell.matches("th:not([scope=row]), [role=columnheader]");
  return !!row.parentElement?.matches("thead") || (cells.length > 0 && cells.every(isHeader));
}

export const headerRowOf = memoized((table): Element | undefined => {
  const first = table.querySelector(TABLE_ROW);
  return first && isHeaderRow(first) ? first : undefined;
});

/** The header of the table column that holds the element. */
export function columnHeaderOf(element: Element): Element | undefined {
  const [cell, row, table] = [CELL, TABLE_ROW, TABLE].map((kind) => closest(element, kind));
  const header = table && headerRowOf(table);
  return cell && row && header ? cellsOf(header)[cellsOf(row).indexOf(cell)] : undefined;
}
