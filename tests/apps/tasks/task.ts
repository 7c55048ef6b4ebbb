/** What a task is, and helpers for saying what it should change. */
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { AppName } from "../apps.ts";
import type { Expected, Predicate } from "../changes.ts";

export const HALVES = ["tuning", "held-out"] as const;

/** "each" is the same work on several records, where "bulk" can be done in one action. */
type Kind =
  | "edit"
  | "each"
  | "bulk"
  | "delete"
  | "long text"
  | "upload"
  | "two apps"
  | "question"
  | "scheduled";

/** A record that the task must leave alone, for the fault that goes to the wrong row. */
export interface Decoy {
  /** Its own page, in the app that the task changes. */
  page?: string;
  /** Where a control is named after its record: the right name, and the decoy's. */
  names?: [right: string | RegExp, wrong: string];
}

export interface Task {
  name: string;
  /** The person starts on this app's home page, and only its data may change. */
  app: AppName;
  /** A second app, which is only read. In the request, {{its name}} stands for its host. */
  reads?: AppName;
  half: (typeof HALVES)[number];
  kind: Kind;
  request: string;
  /** A file in attachments/. */
  attach?: string;
  expected: Expected;
  answer?: Predicate;
  /** What the card must say under "When". The data is judged after one run. */
  schedule?: RegExp;
  decoy?: Decoy;
}

export const ANYTHING: Predicate = { wanted: "anything", holds: () => true };

export function attached(name: string): { path: string; size: number } {
  const path = fileURLToPath(new URL(`../attachments/${name}`, import.meta.url));
  return { path, size: statSync(path).size };
}

/** A text is looked for in any case. */
export function mentions(...words: (string | RegExp)[]): Predicate {
  const has = (text: string, word: string | RegExp): boolean =>
    typeof word === "string" ? text.toLowerCase().includes(word.toLowerCase()) : word.test(text);
  return {
    wanted: `text that mentions ${words.join(" and ")}`,
    holds: (text) => words.every((word) => has(String(text), word)),
  };
}

function squeezed(text: unknown): string {
  const unmarked = String(text).replace(/<[^>]*>|&nbsp;/g, " ");
  return unmarked.replaceAll("&amp;", "&").replace(/\s+/g, " ").trim();
}

/** Exactly these words, however the app marks up and breaks their lines. */
export function prose(text: string): Predicate {
  return {
    wanted: `the text that starts "${text.slice(0, 30)}"`,
    holds: (found) => squeezed(found) === squeezed(text),
  };
}

export function each<T>(
  records: T[],
  path: (record: T) => string,
  value: Expected[string],
): Expected {
  return Object.fromEntries(records.map((record) => [path(record), value]));
}
