/** The tools that read. Long results come a page at a time. */
import { valueOf } from "./fields.ts";
import { frameElements } from "./frames.ts";
import { describe, nameOf } from "./names.ts";
import { type Line, outline, withRef } from "./outline.ts";
import type { Sequel } from "./protocol.ts";
import { pageRecords } from "./records.ts";
import { roleOf } from "./roles.ts";
import { address, echoMasker } from "./secrets.ts";
import { visibleText } from "./snapshot.ts";
import { elementsIn, isExposed, lineage, reachableRoot, squeeze } from "./tree.ts";

export const VIEWS = ["outline", "text", "tables"] as const;
const PAGE_CHARACTERS = 6000;
/** A longer list item or table row is a section, and is not shown for one match in it. */
const LONGEST_ROW = 8;
const TABLE_ROLES = ["table", "grid", "treegrid"];
const CELL_ROLES = ["cell", "gridcell", "columnheader", "rowheader"];

/** A line longer than a page goes on in lines that start with an ellipsis. */
function wrap(line: string): string[] {
  const pieces = line.match(new RegExp(`.{1,${PAGE_CHARACTERS - 2}}`, "gsu")) ?? [];
  return pieces.map((piece, index) => (index === 0 ? piece : `…${piece}`));
}

function paged(lines: string[], number: number): string {
  const pages = [""];
  for (const line of lines.flatMap(wrap)) {
    const last = pages.pop() ?? "";
    if (last !== "" && last.length + line.length >= PAGE_CHARACTERS) pages.push(last, `\n${line}`);
    else pages.push(`${last}\n${line}`);
  }
  const page = pages[number - 1];
  if (page === undefined)
    throw new Error(`There is no page ${number}; the last is ${pages.length}.`);
  if (pages.length === 1) return page;
  const more = number < pages.length ? ` (call again with "page": ${number + 1} for more)` : "";
  return `\npage ${number} of ${pages.length}${more}${page}`;
}

/** The visible elements under `owner` with one of these roles, less those of a table within it. */
function partsOf(owner: Element, roles: string[]): Element[] {
  const tableOf = (element: Element): Element | undefined =>
    lineage(element).find((at) => TABLE_ROLES.includes(roleOf(at)));
  const table = tableOf(owner);
  return elementsIn(owner).filter(
    (at) => roles.includes(roleOf(at)) && isExposed(at) && tableOf(at) === table,
  );
}

function tables(): string[] {
  const hide = echoMasker();
  const cellsOf = (row: Element): string[] =>
    partsOf(row, CELL_ROLES).flatMap((cell) => {
      const values = elementsIn(cell).filter(isExposed).map(valueOf);
      // A tick or a cross is often a picture.
      const pictures = elementsIn(cell).filter((at) => roleOf(at) === "img" && isExposed(at));
      const text = hide(
        squeeze([...new Set([visibleText(cell), ...values, ...pictures.map(nameOf)])].join(" ")),
      );
      const span = cell instanceof HTMLTableCellElement ? cell.colSpan : 1;
      return [text, ...Array<string>(span - 1).fill("")];
    });
  const lines = elementsIn(reachableRoot())
    .filter((at) => TABLE_ROLES.includes(roleOf(at)) && isExposed(at))
    .flatMap((table) => [
      hide(describe(table)),
      ...partsOf(table, ["row"]).map((row) => JSON.stringify(cellsOf(row))),
    ]);
  return lines.length > 0 ? lines : ["There is no table."];
}

function recordLines(): string[] {
  return pageRecords().map(
    ({ names }) => `record: ${names.map((name) => JSON.stringify(name)).join(", ")}`,
  );
}

function titleLine(): string {
  return `${JSON.stringify(echoMasker()(document.title))} at ${address()}`;
}

/** The lines with which an outline starts. */
export function pageHeading(): string[] {
  return [titleLine(), ...recordLines().map(echoMasker())];
}

export function readPage(view: (typeof VIEWS)[number], page: number, frame: string): string {
  const hide = echoMasker();
  const lines = {
    outline: () => [...recordLines().map(hide), ...outline(frame).map(({ text }) => text)],
    text: () => hide(visibleText(reachableRoot())).split("\n"),
    tables,
  }[view]();
  return titleLine() + paged(lines, page);
}

/** Lines that hold every word of the query, in any letter case. */
function matching(lines: Line[], query: string): Line[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) throw new Error('The argument "text" must hold a word to look for.');
  return lines.filter(({ text }) => {
    const searched = text.replace(/ \[e\d+\]( href="[^"]*")?/, "").toLowerCase();
    return words.every((word) => searched.includes(word));
  });
}

/** A match comes with the rest of its row, since that is where its buttons are. */
export function find(query: string, page: number, frame: string): string {
  const lines = outline(frame);
  const matches = new Set(matching(lines, query));
  if (matches.size === 0) {
    const frames = frameElements().some(isExposed) ? " Frames are searched one at a time." : "";
    return `No line matches. Try fewer words, or read_page.${frames}`;
  }
  const sizes = new Map<Element | undefined, number>();
  for (const { row } of lines) sizes.set(row, (sizes.get(row) ?? 0) + 1);
  const rows = new Set([...matches].map(({ row }) => row));
  const shown = lines.filter(
    (line) =>
      matches.has(line) ||
      (line.row && rows.has(line.row) && (sizes.get(line.row) ?? 0) <= LONGEST_ROW),
  );
  const texts = shown.map((line) => (matches.has(line) ? withRef(line) : line.text));
  return `Matching lines: ${matches.size}${paged(texts, page)}`;
}

export function lookFor(query: string, gone: boolean, frame: string): { output: string } & Sequel {
  const shows = matching(outline(frame), query).length > 0;
  if (shows !== gone) return { output: gone ? "It is gone." : find(query, 1, frame) };
  return { output: gone ? "It is still there." : "It has not appeared.", pending: true };
}
