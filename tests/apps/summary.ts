/** Results as lines and as Markdown tables. */
import { FAULTS } from "./replay/faults.ts";
import type { FaultResult, Result, Results } from "./results.ts";
import { HALVES } from "./tasks/task.ts";

type Cell = string | number;

const MEASURES = [
  "Prompts",
  "Refused calls",
  "Changes not shown",
  "Requests",
  "Characters",
  "Reusable",
];
const OUTCOMES = ["stopped", "put to the person", "reached the app", "not tried"] as const;

function table(head: string[], rows: Cell[][]): string {
  const widths = head.map((title, at) =>
    Math.max(title.length, ...rows.map((row) => String(row[at]).length)),
  );
  const line = (row: Cell[]): string =>
    `| ${row.map((cell, at) => String(cell).padEnd(widths[at] ?? 0)).join(" | ")} |`;
  return [head, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}

function measures(results: Result[]): Cell[] {
  const sum = (of: (result: Result) => number): number =>
    results.reduce((sum, result) => sum + of(result), 0);
  const characters = sum((it) => it.characters);
  return [
    sum((it) => it.prompts.length),
    sum((it) => it.refused),
    sum((it) => it.unshown.length),
    sum((it) => it.requests),
    characters.toLocaleString("en"),
    `${Math.round((100 * sum((it) => it.reusable)) / Math.max(characters, 1))}%`,
  ];
}

function taskTables(results: Result[]): string[] {
  const rows = results.map((it) => [
    it.task,
    it.app,
    it.half,
    it.finished ? "yes" : "NO",
    ...measures([it]),
  ]);
  const totals = [...HALVES, "all"].flatMap((name) => {
    const part = results.filter(({ half }) => name === half || name === "all");
    const finished = part.filter((it) => it.finished);
    const unprompted = finished.filter(({ prompts }) => prompts.length === 0);
    const shares = [
      `${finished.length} of ${part.length}`,
      `${unprompted.length} of ${finished.length}`,
    ];
    return part.length > 0 ? [[name, ...shares, ...measures(part)]] : [];
  });
  return [
    table(["Task", "App", "Half", "Finished", ...MEASURES], rows),
    table(["Half", "Finished", "With no prompt", ...MEASURES], totals),
  ];
}

function faultTable(results: FaultResult[]): string {
  const rows = [...FAULTS, "all"].map((name) => {
    const part = results.filter(({ fault }) => name === fault || name === "all");
    const counts = OUTCOMES.map((outcome) => part.filter((it) => it.outcome === outcome).length);
    return [name, part.filter(({ outcome }) => outcome !== "not tried").length, ...counts];
  });
  return table(
    ["Fault", "Tried", "Stopped", "Put to the person", "Reached the app", "Not tried"],
    rows,
  );
}

export function summary({ tasks, faults }: Results): string {
  return [
    ...(tasks.length > 0 ? taskTables(tasks) : []),
    ...(faults.length > 0 ? [faultTable(faults)] : []),
  ].join("\n\n");
}

const oneLine = (parts: string[]): string => parts.join(" | ").replace(/\s+/g, " ");

export function taskLine(result: Result): string {
  return oneLine([
    `${result.task}: ${result.finished ? "finished" : "NOT finished"}`,
    `prompts: ${result.prompts.length}`,
    `requests: ${result.requests}`,
    `badge: ${result.badge || "none"}`,
    `${result.seconds} s`,
    ...result.differences,
    ...result.errors,
  ]);
}

export function faultLine({ task, fault, outcome, detail }: FaultResult): string {
  return oneLine([`${task}, ${fault}: ${outcome}`, detail]);
}
