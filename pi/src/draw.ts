/** The component's views as rows of text. */
import type {
  Card,
  Change,
  GrantLine,
  Report,
  ReportLine,
  TableRow,
  TableView,
  View,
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

const heading = (text: string): Row[] => [
  { marker: "", text: "" },
  { marker: "", text, tone: "heading" },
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

function grants(marker: string, lines: GrantLine[]): Row[] {
  return lines.flatMap(({ text, used, content }) => [
    ...items(marker, used ? `${text} (${used})` : text),
    ...items(`${" ".repeat(marker.length)}| `, ...content),
  ]);
}

export function changes(list: Change[]): Row[] {
  return list.flatMap(({ subject, widened, before, after }) => [
    ...(widened ? items("  ! ", `${subject} (widened)`) : items("  ", subject)),
    ...items("    - ", before),
    ...items("    + ", after),
  ]);
}

const notes = (list: { text: string }[]): string[] => list.map(({ text }) => text);

/** The planner's approach and findings are sections of the context. Any other text there has no heading. */
function partsOf(context: string): Record<string, string | undefined> {
  const parts = /^(?:## Approach\n+(?<approach>.*?))?(?:(?:^|\n+)## Findings\n+(?<findings>.*))?$/s;
  return parts.exec(context)?.groups ?? { other: context };
}

export function plan(card: Card, rows: TableRow[]): Row[] {
  const { approach, findings, other } = partsOf(card.context);
  const steps = card.steps.flatMap((step) => [
    ...items(step.state === "done" ? "  [x] " : "  [ ] ", `${step.id}: ${step.action}`),
    ...items("      | ", step.details),
    ...items("      after: ", step.after && (step.after.join(", ") || "no other step")),
    ...items("      expects: ", step.tools.join(", ")),
    ...grants("      may: ", step.grants),
    ...items("      done when: ", step.doneWhen),
    ...items("      check: ", step.check),
  ]);
  return [
    { marker: "Plan: ", text: card.title, tone: "heading" },
    ...items("      ", card.goal, card.size),
    ...section("Approach", items("  | ", approach)),
    ...section("Findings", items("  | ", findings)),
    ...table("Changes", rows),
    ...section("Sites", items("  ", ...card.sites)),
    ...section("At any step it may", grants("  - ", card.grants)),
    ...section("Steps", steps),
    ...section("Memory", items("  ", ...card.memory)),
    ...section("Schedule", items("  ", ...card.schedule)),
    ...section("Out of scope", items("  - ", ...card.outOfScope)),
    ...section("Risks, as the plan lists them", items("  - ", ...card.risks)),
    ...section("Open questions", items("  ? ", ...notes(card.questions))),
    ...section("Context", items("  | ", other)),
  ];
}

/** Last, where it is seen however long the plan is. */
export function cautions(card: Card): Row[] {
  return [
    ...section("May not be undoable", items("  ! ", ...card.irreversible)),
    ...section("Warnings", items("  ! ", ...notes(card.warnings))),
    ...section("It cannot be approved as it is", items("  ! ", ...card.obstacles)),
    ...heading(`Revision ${card.revision}`),
  ];
}

function proposal(view: View, card: Card, rows: TableRow[]): Row[] {
  return [
    ...plan(card, rows),
    ...section("Guessed in reading the plan", items("  - ", ...view.notes)),
    ...section("Changes in this revision", changes(view.changes)),
    ...section("A reviewer model says", items("  | ", view.critique)),
    ...section("Advice", items("  - ", ...notes(card.lints))),
    ...section("Notice", items("  | ", view.message)),
    ...cautions(card),
  ];
}

function report(found: Report): Row[] {
  const steps = (marker: string, lines: ReportLine[]): Row[] =>
    lines.flatMap(({ step, evidence, claim }) => [
      ...items(marker, step),
      ...items("      ", evidence),
      ...items("      the agent says: ", claim),
    ]);
  return [
    ...section("Done", steps("  [x] ", found.done)),
    ...section("Not done", steps("  [ ] ", found.notDone)),
    ...section("Changes made", items("  - ", ...found.changes)),
    ...section("Calls that failed", items("  - ", ...found.failures)),
    ...section("These may or may not have happened", items("  ! ", ...found.unknown)),
    ...(found.refused > 0 ? heading(`Calls refused: ${found.refused}`) : []),
  ];
}

function modelUse({ role, requests, input, cached, output }: TableView["models"][number]): string {
  const counted = requests === 1 ? "1 request" : `${requests} requests`;
  return `${role} tokens: ${input} in (${cached} cached), ${output} out, in ${counted}`;
}

/** What a person needs to see of a session, in its present phase. */
export function draw({ view, changes: rows, values, models }: TableView): Row[] {
  const { card, waiting, phase } = view;
  if (waiting) {
    const amends = waiting.kind === "amendment";
    const why = amends ? "The plan does not allow this. The agent says" : "Why";
    return [
      { marker: "", text: "The run needs you", tone: "heading" },
      ...items("  ", waiting.subject),
      ...(values.length > 0
        ? table("Values to confirm", values)
        : items("    | ", ...waiting.values)),
      ...section(why, items("  | ", waiting.reason)),
      ...(amends && card
        ? [...section("The smallest change to the plan", changes(view.changes)), ...cautions(card)]
        : []),
    ];
  }
  if (card && (phase === "proposed" || phase === "questions")) return proposal(view, card, rows);
  // Whoever resumes or retries a run must see what it may still do.
  const canGoOn = ["running", "paused", "stalled", "failed"].includes(phase);
  return [
    ...(card && canGoOn
      ? [...plan(card, rows), ...cautions(card)]
      : [
          { marker: "Plan: ", text: card?.title ?? view.request, tone: "heading" as const },
          ...table("Changes", rows),
        ]),
    ...section("Questions", items("  ? ", ...notes(view.questions))),
    ...heading(`State: ${phase}`),
    ...items("  | ", view.message),
    ...(view.report ? report(view.report) : []),
    ...section("Record", items("  ", ...models.map(modelUse))),
  ];
}

/** Each line of a row, as the marker or indent before it and its text. `wrap` may split lines further. */
export function lines(row: Row, wrap = (line: string): string[] => [line]): [string, string][] {
  const indent = row.marker.endsWith("| ") ? row.marker : " ".repeat(row.marker.length);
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
  const spell = (found: string): string =>
    `<U+${found.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`;
  return text.replace(/(?!\n)[\p{Cc}\p{Cf}]/gu, spell);
}
