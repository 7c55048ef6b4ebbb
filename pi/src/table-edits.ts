/** The rows that a person unticks and the values that they type, before they say yes to a table. */
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { RowEdit, TableRow, TableView } from "#countersign";
import { editedRows, type Row, visible } from "./draw.ts";

const WHICH = "Which rows? Such as 2 5-7, or all";

/** A row as it was shown, and what the person has done to it. */
interface EditedRow {
  number: number;
  shown: TableRow;
  isTicked: boolean;
  /** By the id of their cell. */
  values: Map<string, string>;
}

const isEdited = ({ isTicked, values }: EditedRow): boolean => !isTicked || values.size > 0;

/** Names what is being asked, so that edits never carry over to another table. */
function subjectOf({ view }: TableView): string {
  return `${view.phase} ${view.waiting?.question} ${view.card?.revision}`;
}

function rowRanges(typed: string, total: number): [number, number][] | undefined {
  const ranges: [number, number][] = [];
  for (const part of typed.split(/[\s,]+/).filter(Boolean)) {
    const found = /^(\d+)(?:-(\d+))?$/.exec(part === "all" ? `1-${total}` : part);
    if (!found) return undefined;
    const [first, last] = [Number(found[1]), Number(found[2] ?? found[1])];
    if (first < 1 || first > last || last > total) return undefined;
    ranges.push([first, last]);
  }
  return ranges;
}

export class TableEdits {
  readonly #ctx: ExtensionContext;
  readonly #subject: string;
  #rows: EditedRow[];

  constructor(ctx: ExtensionContext, shown: TableView) {
    const rows = shown.view.waiting ? shown.values : shown.changes;
    this.#ctx = ctx;
    this.#subject = subjectOf(shown);
    this.#rows = rows.map((row, at) => ({
      number: at + 1,
      shown: row,
      isTicked: true,
      values: new Map<string, string>(),
    }));
  }

  isFor(shown: TableView): boolean {
    return this.#subject === subjectOf(shown);
  }

  get isEmpty(): boolean {
    return !this.#rows.some(isEdited);
  }

  list(): RowEdit[] {
    return this.#rows.filter(isEdited).map(({ shown, isTicked, values }) => ({
      id: shown.id,
      keep: isTicked,
      values: [...values],
    }));
  }

  /** Only the rows that differ from the card, since it may have hundreds. */
  draw(): Row[] {
    const rows = this.#rows.filter(isEdited).map(({ number, shown, isTicked, values }) => {
      const cells = shown.cells.map((cell) => {
        const value = values.get(cell.id);
        return value === undefined ? cell : { ...cell, after: visible(value), exact: true };
      });
      return { number, isTicked, row: { ...shown, cells } };
    });
    const ticked = this.#rows.filter(({ isTicked }) => isTicked).length;
    return editedRows(ticked, this.#rows.length, rows);
  }

  choices(): Record<string, () => unknown> {
    const rows = this.#rows;
    return {
      ...(rows.some((row) => row.isTicked) && { "Untick rows": () => this.#setTicks(false) }),
      ...(rows.some((row) => !row.isTicked) && { "Tick rows": () => this.#setTicks(true) }),
      ...(rows.some(({ shown }) => shown.cells.some((cell) => cell.editable)) && {
        "Edit values": () => this.#setValues(),
      }),
      ...(!this.isEmpty && { "Undo my edits": () => this.#undo() }),
    };
  }

  #undo(): void {
    this.#rows = this.#rows.map((row) => ({ ...row, isTicked: true, values: new Map() }));
  }

  async #setTicks(isTicked: boolean): Promise<void> {
    for (const row of await this.#askForRows()) row.isTicked = isTicked;
  }

  /** Asks once for each field of the chosen rows, and gives them all the same value. */
  async #setValues(): Promise<void> {
    const cells = (await this.#askForRows()).flatMap((row) =>
      row.shown.cells.filter(({ editable }) => editable).map((cell) => ({ row, cell })),
    );
    for (const [id, field] of new Map(cells.map(({ cell }) => [cell.id, cell.field]))) {
      const alike = cells.filter(({ cell }) => cell.id === id);
      const present = new Set(
        alike.map(({ row, cell }) => row.values.get(id) ?? (cell.exact ? cell.after : undefined)),
      );
      const before = (present.size === 1 ? [...present][0] : undefined) ?? "";
      const typed = await this.#ctx.ui.editor(`New value of “${field}”`, before);
      if (typed === undefined) return;
      if (typed.trim() === before.trim()) continue;
      for (const { row } of alike) row.values.set(id, typed);
    }
  }

  async #askForRows(): Promise<EditedRow[]> {
    const { ui, signal } = this.#ctx;
    const total = this.#rows.length;
    if (total === 1) return this.#rows;
    for (let title = WHICH; ; title = `Type numbers from 1 to ${total}. ${WHICH}`) {
      const ranges = rowRanges((await ui.input(title, undefined, { signal })) ?? "", total);
      if (!ranges) continue;
      return this.#rows.filter(({ number }) =>
        ranges.some(([first, last]) => first <= number && number <= last),
      );
    }
  }
}
