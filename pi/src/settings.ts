/** The user's settings. They are in Pi's agent folder, so neither a project nor a plan can loosen them. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { checks, messageOf } from "#countersign";

export interface Settings {
  staleAfterDays?: number;
  stalledAfterMinutes?: number;
  /** As `provider/id`. */
  reviewerModel?: string;
  /** These need an approved plan outside plan mode too. */
  guardedTools?: string[];
  guardMode?: "block" | "log";
}

const { fields, listOf, oneOf, optional, someText, wholeNumber } = checks;

const check = fields({
  staleAfterDays: optional(wholeNumber(1, 36_500)),
  stalledAfterMinutes: optional(wholeNumber(1, 525_600)),
  reviewerModel: optional(someText),
  guardedTools: optional(listOf(someText)),
  guardMode: optional(oneOf(["block", "log"])),
});

export const settingsFile = (): string => join(getAgentDir(), "countersign.json");

export function readSettings(): Settings {
  const file = settingsFile();
  if (!existsSync(file)) return {};
  try {
    const settings: unknown = JSON.parse(readFileSync(file, "utf8").replace(/^\uFEFF/, ""));
    check(settings, "settings");
    return settings as Settings;
  } catch (cause) {
    throw new Error(`${messageOf(cause)}\nMend ${file}, and type /reload.`, { cause });
  }
}
