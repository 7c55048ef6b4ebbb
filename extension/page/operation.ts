import type { Effect } from "./effects.ts";
import type { Args, Attachment, Sequel } from "./protocol.ts";

/** A call that has been checked against the page and has changed nothing yet. */
export interface Operation {
  control?: Element;
  effect?: Effect;
  link?: string | undefined;
  /** What it sends, where that is not the fields around its control. */
  fields?: [string, string][];
  /** Does it, and says what was done. */
  perform(attachment?: Attachment | null): string | ({ output: string } & Sequel);
}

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
