/** Takes each of Pi's tool calls to the gate, and reports how it ended. */
import { relative } from "node:path";
import type {
  AgentToolResult,
  ExtensionContext,
  ExtensionToolContext,
  ToolCallEvent,
  ToolCallEventResult,
  ToolExecutionEndEvent,
} from "@earendil-works/pi-coding-agent";
import type { Call, Decision, Ran } from "./component.ts";
import { isOurs, natureOf } from "./environment.ts";
import type { OpenPlan } from "./open-plan.ts";
import { digest, locate, type Located } from "./paths.ts";
import type { PlanMode } from "./plan-mode.ts";
import { review } from "./review.ts";

type Args = Record<string, unknown>;

interface Allowed {
  plan: OpenPlan;
  id: bigint;
  /** The path and digest of a file that the planner is reading. */
  file?: [string, string];
}

function ranOf(
  ended: { result: AgentToolResult<unknown>; isError: boolean; durationMs?: number },
  ctx: ExtensionContext,
): Ran {
  const parts = ended.result.content.map((part) => (part.type === "text" ? part.text : ""));
  const output = parts.join("\n").toWellFormed();
  if (!ended.isError) return { outcome: "succeeded", output };
  if (ended.durationMs === undefined) return { outcome: "not-run", output };
  return { outcome: ctx.signal?.aborted ? "unknown" : "failed", output };
}

export class Gate {
  readonly #host: PlanMode;
  readonly #allowed = new Map<string, Allowed>();
  /** Checks that the gate has allowed already, by the id of the call that is running each. */
  readonly #checks = new Map<string, string>();
  /** A script can make calls at once, and the person can answer only one question at a time. */
  #queue: Promise<unknown> = Promise.resolve();

  constructor(host: PlanMode) {
    this.#host = host;
  }

  /** Pi blocks the call if this throws. */
  admit(event: ToolCallEvent, ctx: ExtensionContext): Promise<ToolCallEventResult | undefined> {
    const answer = this.#queue.then(() => this.#admit(event, ctx));
    this.#queue = answer.catch(() => undefined);
    return answer;
  }

  async #admit(
    event: ToolCallEvent,
    ctx: ExtensionContext,
  ): Promise<ToolCallEventResult | undefined> {
    if (!this.#host.mode) return undefined;
    const tool = this.#host.pi.getAllTools().find(({ name }) => name === event.toolName);
    if (isOurs(tool) || this.#isAllowedCheck(event)) return undefined;
    const plan = this.#host.plan(ctx);
    if (!plan) return { block: true, reason: "Refused: no plan is open.", terminate: true };

    const written = JSON.stringify(event.input);
    const read = plan.use((_, core) => core.tooling.readCall(event.toolName, written));
    const args = JSON.parse(read.args) as Args;
    const takesPath = natureOf(tool).roles.some(([name]) => name === "path");
    const observe = (): { call: Call; path?: Located } => {
      const given = args.path ?? ".";
      if (!takesPath || typeof given !== "string") return { call: read };
      const path = locate(given, ctx.cwd, event.toolName === "read");
      return { path, call: { ...read, args: JSON.stringify({ ...args, path: path.forGate }) } };
    };

    let { call, path } = observe();
    const ask = (): Decision => plan.use((session, core) => core.agent.callTool(session, call));
    let decision = ask();
    while (decision.verdict === "ask" && decision.id !== undefined) {
      const { id } = decision;
      await review(this.#host, ctx);
      const reason = plan.use((session, core) => core.tooling.declined(session, id));
      if (reason !== undefined)
        return { block: true, reason, terminate: plan.phase() !== "running" };
      // A link may have changed while the person read.
      ({ call, path } = observe());
      decision = ask();
    }
    if (decision.verdict !== "allow" || decision.id === undefined) {
      this.#host.showStatus(ctx);
      return { block: true, reason: `Refused: ${decision.message}` };
    }

    // Pi must make exactly the call that was judged.
    const input = event.input as Args;
    for (const name of Object.keys(input)) if (!(name in args)) Reflect.deleteProperty(input, name);
    if (path) input.path = path.forPi;
    const allowed: Allowed = { plan, id: decision.id };
    this.#allowed.set(event.toolCallId, allowed);
    if (path && event.toolName === "read" && plan.phase() === "planning") {
      const present = digest(path.real);
      if (present) allowed.file = [relative(plan.environment.workspace, path.real), present];
    }
    return undefined;
  }

  ended(event: ToolExecutionEndEvent, ctx: ExtensionContext): void {
    const allowed = this.#allowed.get(event.toolCallId);
    if (!allowed) return;
    this.#allowed.delete(event.toolCallId);
    const { plan, id, file } = allowed;
    // The call will show as unknown when the plan is opened again.
    if (plan.isClosed) return;
    const { outcome, output } = ranOf(event, ctx);
    plan.use((session) => {
      session.reportOutcome(id, outcome, output);
      if (file && outcome === "succeeded") session.reportFile(...file);
    });
    this.#host.showStatus(ctx);
  }

  /** Runs a step's check as Pi runs any call, so that other extensions still have their say. */
  async runCheck(parentId: string, call: Call, ctx: ExtensionToolContext): Promise<Ran> {
    const args: unknown = JSON.parse(call.args);
    this.#checks.set(parentId, JSON.stringify([call.tool, args]));
    try {
      return ranOf(await ctx.executeTool(call.tool, args), ctx);
    } finally {
      this.#checks.delete(parentId);
    }
  }

  #isAllowedCheck({ parentToolCallId = "", toolName, input }: ToolCallEvent): boolean {
    const isIt = this.#checks.get(parentToolCallId) === JSON.stringify([toolName, input]);
    return isIt && this.#checks.delete(parentToolCallId);
  }
}
