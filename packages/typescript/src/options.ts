/** What a gate is made with. */
import {
  callable,
  type Check,
  fields,
  listOf,
  oneOf,
  optional,
  someText,
  wholeNumber,
} from "./checks.ts";
import type { Limits } from "./host/component.ts";
import type { Approver } from "./review.ts";

export interface GateOptions extends Limits {
  /** Asks the person. The default asks at the terminal, and with no terminal approves nothing. */
  approver?: Approver;
  /** The folder in which each session gets a folder. With none, the journal is kept only in memory. */
  store?: string;
  /** The folder that paths are judged against. The default is the current one. */
  workspace?: string;
  /** The name of the model, which the approval then names too. */
  model?: string;
  /** More files and folders that no call may name. */
  protected?: readonly string[];
  /** With "log", calls pass, and the journal says which would have been refused. */
  enforcement?: "enforce" | "log";
}

/** A stored session always runs in its own workspace. */
export interface OpenOptions extends Omit<GateOptions, "workspace"> {
  store: string;
}

const COMMON = {
  approver: optional(callable),
  model: optional(someText),
  protected: optional(listOf(someText)),
  enforcement: optional(oneOf(["enforce", "log"])),
  timeLimitMs: optional(wholeNumber(1, 2 ** 32 - 1)),
  memoryLimitBytes: optional(wholeNumber(1, 2 ** 32)),
};

export const checkGateOptions: Check = fields({
  store: optional(someText),
  workspace: optional(someText),
  ...COMMON,
});

export const checkOpenOptions: Check = fields({ store: someText, ...COMMON });
