import type { Effect } from "./effects.ts";
import type { Args } from "./protocol.ts";

/** A call that has been checked against the page and has changed nothing yet. */
export interface Operation {
  control?: Element;
  effect?: Effect;
  link?: string | undefined;
  /** Does it, and says what was done. */
  perform(): string;
}

export function textArgument(args: Args, name: string, limit: number): string {
  const value = args[name];
  if (typeof value !== "string") throw new Error(`The argument "${name}" must be given, as text.`);
  if (value.length > limit) {
    throw new Error(`The argument "${name}" has ${value.length} characters; the most is ${limit}.`);
  }
  return value;
}
