/** The component's lines as rows, which Pi wraps and colours. */
import {
  type Control,
  type Core,
  type Line,
  type Session,
  type TableRow,
  type TableView,
  type ViewPart,
  withCore,
} from "#countersign";
import { countOf, layOut, numbered, type NumberedRow } from "./table.ts";

const TEXT_WIDTH = 80;

/** A plan's own words always follow a marker, so that they cannot pass for a heading. */
export interface Row {
  marker: string;
  text: string;
  tone?: "heading" | "warning";
  /** In place of the text. It is laid out once the width is known. */
  table?: NumberedRow[];
}

type Text = string | undefined;

const heading = (text: string, marker = ""): Row[] => [
  { marker: "", text: "" },
  { marker, text, tone: "heading" },
];

export function items(marker: string, ...texts: Text[]): Row[] {
  const tone = marker.includes("!") ? "warning" : undefined;
  return texts.flatMap((text) => (text ? [{ marker, text, tone }] : []));
}

function section(title: string, rows: Row[]): Row[] {
  return rows.length > 0 ? [...heading(title), ...rows] : [];
}

export function table(name: string, rows: TableRow[]): Row[] {
  if (rows.length === 0) return [];
  return [...heading(`${name}: ${countOf(rows)}`), { marker: "", text: "", table: numbered(rows) }];
}

export function editedRows(ticked: number, total: number, rows: NumberedRow[]): Row[] {
  const text = `Rows ticked: ${ticked} of ${total}. You have edited these.`;
  return [
    { marker: "", text, tone: "heading" },
    { marker: "", text: "", table: rows },
  ];
}

/** Fills the places that the lines leave for tables. */
export function rowsOf(lines: Line[], tables: Partial<TableView> = {}): Row[] {
  return lines.flatMap(({ kind, margin: marker, text }): Row[] => {
    switch (kind) {
      case "heading":
        return heading(text, marker);
      case "warning":
        return [{ marker, text, tone: "warning" }];
      case "changes-table":
        return table(text, tables.changes ?? []);
      case "values-table":
        return table(text, tables.values ?? []);
      case "preview":
        return [];
      default:
        return [{ marker, text }];
    }
  });
}

/** Whoever is offered one of these must see what the run may still do. */
const RUN_CONTROLS: Control[] = ["pause", "resume", "retry", "review-again"];

/** What a person needs to see of a session, as it stands. */
export function draw(session: Session, { layout }: Core): Row[] {
  const shown = session.tableView();
  const { card, waiting, phase, message, request } = shown.view;
  const part = (name: ViewPart): Row[] => rowsOf(layout.sessionLines(session, name), shown);
  const whole = (): Row[] => {
    if (waiting) return part("waiting");
    if (card && (phase === "proposed" || phase === "questions")) {
      // A model can have written a notice, so none comes between the card and its question.
      return [...section("Notice", items("  | ", message)), ...part("proposal")];
    }
    const plan =
      card && session.controls().some((control) => RUN_CONTROLS.includes(control))
        ? part("card")
        : [
            ...heading(card?.title ?? request, "Plan: "),
            ...table("Changes", shown.changes),
            ...part("questions"),
          ];
    const state = [...heading(`State: ${phase}`), ...items("  | ", message)];
    return [...plan, ...state, ...part("report"), ...part("record")];
  };
  // It starts with a heading, which needs no empty row before it there.
  return whole().slice(1);
}

/** Each line of a row, as the marker or indent before it and its text. `wrap` may split lines further. */
export function lines(row: Row, wrap = (line: string): string[] => [line]): [string, string][] {
  const indent = /(\| |│)$/.test(row.marker) ? row.marker : " ".repeat(row.marker.length);
  const split = row.text.replaceAll("\t", "    ").split("\n").flatMap(wrap);
  return split.map((text, at) => [at === 0 ? row.marker : indent, text]);
}

export function asText(rows: Row[]): string {
  return rows
    .flatMap((row) =>
      row.table ? layOut(row.table, TEXT_WIDTH) : lines(row).map((parts) => parts.join("")),
    )
    .join("\n");
}

/** Such as "running, 1 of 3 steps done". */
export function standing({ view, changes: rows }: TableView): string {
  const { phase, card, approval } = view;
  if (!card || !approval || phase === "planning" || phase === "proposed") return phase;
  const done = card.steps.filter(({ state }) => state === "done").length;
  const steps = `${phase}, ${done} of ${card.steps.length} steps done`;
  return rows.length > 0 ? `${steps}, ${countOf(rows)}` : steps;
}

/** For text that did not come from a view, and so may hold control characters. */
export function visible(text: string): string {
  return withCore(({ layout }) => layout.visible(text.toWellFormed()));
}
