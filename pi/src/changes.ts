/** Takes what a command changed in the sandbox to the gate, and applies it if that allows. */
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Changed, OpenSession } from "#countersign";
import type { Gate } from "./gate.ts";
import type { Sandbox } from "./sandbox.ts";

const NAMED_FILES = 10;

export interface Held {
  plan: OpenSession;
  sandbox: Sandbox;
  /** The id of the command's own call. */
  command: bigint;
  changed: Changed;
}

export interface Settled {
  isApplied: boolean;
  /** For the model. */
  text: string;
}

/** Such as: "a.rs", ".git" and 3 more. */
export function listed({ files }: Changed): string {
  const names = [...new Set(files.map(({ path }) => (path.startsWith(".git/") ? ".git" : path)))];
  const shown = names.slice(0, NAMED_FILES).map((name) => JSON.stringify(name));
  const more = names.length - shown.length;
  return more > 0 ? `${shown.join(", ")} and ${more} more` : shown.join(", ");
}

export class Changes {
  readonly #gate: Gate;
  /** The changes that were refused last, with the id of that refusal. */
  #refused: { held: Held; id: bigint } | undefined;

  constructor(gate: Gate) {
    this.#gate = gate;
  }

  async settle(held: Held, ctx: ExtensionContext): Promise<Settled> {
    const { plan, sandbox, command, changed } = held;
    const { verdict, id, message } = await this.#gate.judgeChanges(plan, command, changed, ctx);
    if (verdict !== "allow" || id === undefined) {
      this.#refused = id === undefined ? undefined : { held, id };
      const text = verdict === "ask" ? `Its changes were not applied. ${message}` : message;
      return { isApplied: false, text };
    }
    const { outcome, output } = await sandbox.apply(changed.id);
    plan.use((session) => session.reportOutcome(id, outcome, output));
    if (outcome === "succeeded") return { isApplied: true, text: `It changed ${listed(changed)}.` };
    const what = outcome === "unknown" ? "may or may not have reached" : "did not reach";
    const text = `Its changes to ${listed(changed)} ${what} the workspace: ${output}`;
    return { isApplied: false, text };
  }

  /** If the person has now allowed the refused changes, they are applied as they were, so the command runs only once. */
  async settleAmended(plan: OpenSession, ctx: ExtensionContext): Promise<Settled | undefined> {
    if (this.#refused?.held.plan !== plan || plan.phase() !== "running") return undefined;
    const { held, id } = this.#refused;
    if (plan.use((session, core) => core.tooling.declined(session, id)) !== undefined) {
      return undefined;
    }
    this.#refused = undefined;
    const { isApplied, text } = await this.settle(held, ctx);
    const next = isApplied ? "Do not run that command again." : "Run that command again.";
    return { isApplied, text: `The person allowed it. ${text} ${next}` };
  }
}
