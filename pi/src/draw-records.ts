/** A plan's revisions and past calls as rows of text. */
import type { Activity, Line, TableRow, View } from "#countersign";
import { items, type Row, rowsOf } from "./draw.ts";

const AUTHORS = { model: "the agent", person: "you", amendment: "an amendment" };

const title = (text: string): Row => ({ marker: "", text, tone: "heading" });

/** In local time, as 2027-03-14 07:00. */
function when(at: bigint): string {
  const date = new Date(Number(at));
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace("T", " ");
}

export function history({ id, card, revisions }: View): Row[] {
  const lines = revisions.map(({ number, revision, parent, author, at }) => {
    const from = parent === undefined ? "" : `, from ${parent}`;
    return `${number}  ${revision.slice(0, 12)}  ${when(at)}  by ${AUTHORS[author]}${from}`;
  });
  return [
    { marker: "Revisions of: ", text: card?.title ?? "", tone: "heading" },
    ...items("  ", ...lines, `The plan's id is ${id}.`),
  ];
}

export function revisionCard(number: number, lines: Line[], changes: TableRow[]): Row[] {
  return [title(`Revision ${number}, for reading only`), ...rowsOf(lines, { changes }).slice(1)];
}

export function difference(from: number, to: number, lines: Line[]): Row[] {
  if (from === to) return [title(`There is no other revision to compare ${to} with.`)];
  if (lines.length === 0) return [title(`Revisions ${from} and ${to} do not differ.`)];
  return [title(`From revision ${from} to ${to}`), ...rowsOf(lines)];
}

export function stoppedCalls(calls: Activity[]): Row[] {
  return [
    title("Calls that were refused, or only logged"),
    ...calls.flatMap(({ at, verdict, reason, text }) => [
      ...items("  ", `${when(at)}  ${verdict === "allow" ? "logged" : "refused"}  ${reason}`),
      ...items("    | ", text),
    ]),
  ];
}
