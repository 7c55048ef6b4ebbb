import type { Fill } from "./inputs.ts";
import type { Attachment, KeyKind } from "./messages.ts";
import type { Args, Sequel } from "./protocol.ts";
import type { Submitter } from "./roles.ts";

/** A call that has been checked against the page and has changed nothing yet. */
export interface Operation {
  /** `read` reports on the page's content, and `watch` only waits for it or takes a picture. */
  kind: "read" | "watch" | "point" | "fill" | "press";
  control?: Element;
  link?: string | undefined;
  /** Its arguments hold a password or card value. */
  secret?: boolean;
  /** The field that it changes, and the value that the page must then keep. */
  fill?: Fill;
  key?: KeyKind;
  submits?: Submission | undefined;
  /** What it sends, where that is not the fields around its control. */
  fields?: [string, string][];
  /** A label and a value that the call chooses, though no field holds it. */
  chooses?: [string, string];
  /** Does it, and says what was done. */
  perform(options: PerformOptions): string | Performed;
}

export interface Performed extends Sequel {
  output: string;
  /** The rest of the action. The page gets time to run before each. */
  steps?: (() => void)[];
}

export interface Submission {
  form: HTMLFormElement;
  submitter?: Submitter | undefined;
}

export interface PerformOptions {
  attachment?: Attachment | undefined;
  /** An earlier try was not allowed to send, so the control may show a value that the site lacks. */
  again?: boolean;
}

/** Thrown by `perform` before it has touched the page. */
export class NotRun extends Error {}

export function textArgument(args: Args, name: string, limit: number): string {
  const value = args[name];
  if (typeof value !== "string") throw new Error(`The argument "${name}" must be given, as text.`);
  if (value.length > limit) {
    throw new Error(`The argument "${name}" has ${value.length} characters; the most is ${limit}.`);
  }
  return value;
}

export function choiceArgument<const T>(args: Args, name: string, choices: T[], fallback?: T): T {
  const chosen = choices.find((choice) => choice === (args[name] ?? fallback));
  if (chosen !== undefined) return chosen;
  const listed = choices.map((choice) => JSON.stringify(choice)).join(", ");
  throw new Error(`The argument "${name}" must be one of ${listed}.`);
}

export function pageArgument(args: Args): number {
  const page = args.page ?? 1;
  if (typeof page === "number" && Number.isInteger(page) && page >= 1) return page;
  throw new Error('The argument "page" must be a whole number, from 1.');
}
