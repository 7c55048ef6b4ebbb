/** A ref is new in each document, so a recording knows a control by its line in the outline. */
import type { ChatRequest } from "../../support/model.ts";

export interface Control {
  /** The outline's line up to the ref, such as `button "Save"`. */
  line: string;
  /** Which of the controls that have this line in one message, from 0. */
  nth: number;
  /** How many later messages have the line too, but for other controls. */
  skip?: number;
}

export interface Listed {
  line: string;
  ref: string;
  /** What follows the ref, such as a value. */
  rest: string;
}

const LISTED = /([\w-]+(?: "(?:[^"\\\n]|\\.)*")?) \[(e\d+)\](?=(.*))/g;

export function listedIn(text: string): Listed[] {
  return [...text.matchAll(LISTED)].map(([, line = "", ref = "", rest = ""]) => ({
    line,
    ref,
    rest,
  }));
}

/** The control's name, or its role if it has none. */
export function nameIn(line: string): string {
  const quoted = /".*"/.exec(line)?.[0];
  return quoted ? (JSON.parse(quoted) as string) : line;
}

/** What the model was told, the latest message first. */
export function toldIn({ messages }: ChatRequest): string[] {
  const textOf = (content: string | { text?: string }[] | null): string =>
    Array.isArray(content) ? content.map(({ text }) => text ?? "").join("\n") : (content ?? "");
  const told = messages.filter(({ role }) => role !== "assistant");
  return told.map(({ content }) => textOf(content)).reverse();
}

/** For each message that has the line, the refs that go with it. */
export function refsWith(line: string, told: string[]): string[][] {
  const lists = told.map((text) => listedIn(text).filter((listed) => listed.line === line));
  return lists
    .filter((list) => list.length > 0)
    .map((list) => [...new Set(list.map(({ ref }) => ref))]);
}

export function controlOf(ref: string, told: string[]): Control | undefined {
  const line = told.flatMap(listedIn).find((listed) => listed.ref === ref)?.line;
  if (line === undefined) return undefined;
  const lists = refsWith(line, told);
  const skip = lists.findIndex((refs) => refs.includes(ref));
  return { line, nth: lists[skip]?.indexOf(ref) ?? 0, ...(skip > 0 && { skip }) };
}

export function refOf({ line, nth, skip = 0 }: Control, told: string[]): string | undefined {
  const lists = refsWith(line, told);
  return lists[skip]?.[nth] ?? lists.find((refs) => refs.length > nth)?.[nth];
}
