/** Guarded tools, which need an approved plan outside plan mode too, and the skill that tells the agent to propose one. */
import { join } from "node:path";
import type { Decision, Enforcement } from "#countersign";
import { PACKAGE } from "./places.ts";
import type { Settings } from "./settings.ts";

export const SKILL = join(PACKAGE, "skills/countersign/SKILL.md");

export interface Guard {
  tools: string[];
  logsOnly: boolean;
}

export function guardOf({ guardedTools = [], guardMode }: Settings): Guard | undefined {
  return guardedTools.length > 0
    ? { tools: guardedTools, logsOnly: guardMode === "log" }
    : undefined;
}

export function enforcementOf(guard: Guard | undefined): Enforcement {
  if (!guard) return { tag: "enforce" };
  return guard.logsOnly ? { tag: "log" } : { tag: "only", val: guard.tools };
}

/** For the system prompt. The rest is in the skill. */
export function guardNote({ tools }: Guard): string {
  const checked = `Calls to these tools are checked against a plan that the person approves: ${tools.join(", ")}.`;
  return `${checked} The countersign skill says when to propose one.`;
}

/** A gate that only logs allows a call with the reason for which it would not have. */
export function wouldPass({ verdict, reason }: Pick<Decision, "verdict" | "reason">): boolean {
  return (
    verdict === "allow" &&
    ["read", "granted", "confirmed", "unguarded", "recorded"].includes(reason)
  );
}
