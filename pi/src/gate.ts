/** Takes each of Pi's tool calls to the gate, and reports how it ended. */
import { relative } from "node:path";
import type {
  AgentToolResult,
  ExtensionContext,
  ExtensionToolContext,
  GrepToolInput,
  ToolCallEvent,
  ToolCallEventResult,
  ToolExecutionEndEvent,
  ToolResultEvent,
  ToolResultEventResult,
} from "@earendil-works/pi-coding-agent";
import {
  type Call,
  type Changed,
  type Decision,
  digest,
  isFolder,
  messageOf,
  type OpenSession,
  type Outcome,
  type Ran,
} from "#countersign";
import { visible } from "./draw.ts";
import { isOurs, isOurShell, natureOf, SHELL } from "./environment.ts";
import { wouldPass } from "./guard.ts";
import { locate, type Located } from "./paths.ts";
import type { PlanMode } from "./plan-mode.ts";
import { review } from "./review.ts";
import { say } from "./screen.ts";
import { globOfShownFiles, type MayShow, mayShowIn, withoutSecretNames } from "./searches.ts";

type Args = Record<string, unknown>;

/** The names of Pi's tools that run commands. */
const SHELLS = [SHELL, "powershell"];

/** A call that the gate has allowed, as the shell needs to know it. */
export interface Command {
  plan: OpenSession;
  id: bigint;
  /** It was allowed with no grant. */
  isRead: boolean;
  /** The toolkit reports a check's outcome, and its changes are dropped. */
  isCheck: boolean;
  /** Set by the shell where it knows better than Pi's result shows. */
  outcome?: Outcome;
}

interface Allowed extends Command {
  /** The path and digest of a file that the planner is reading. */
  file?: [string, string];
  /** For a call that lists a folder. */
  mayShow?: MayShow;
}

/** Points an allowed call at the file that was judged, and keeps it from the secrets in a folder. */
async function aim(
  { toolName, input }: { toolName: string; input: Args },
  call: Call,
  path: Located,
  allowed: Allowed,
  ctx: ExtensionContext,
): Promise<void> {
  const { plan } = allowed;
  if (path.forPi === undefined) throw new Error(`Path not found: ${path.real}`);
  input.path = path.forPi;
  const mayShow = mayShowIn(path.real, plan, call);
  if (toolName === "grep" && isFolder(path.real)) {
    input.glob = await globOfShownFiles(path.real, input as GrepToolInput, mayShow, ctx.signal);
  } else if (toolName === "ls" || toolName === "find") {
    allowed.mayShow = mayShow;
  } else if (toolName === "read" && plan.phase() === "planning") {
    const present = digest(path.real);
    if (present) allowed.file = [relative(plan.environment.workspace, path.real), present];
  }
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
  readonly #checks = new Map<string, { written: string; command: Command }>();
  /** A script can make calls at once, and the person can answer only one question at a time. */
  #queue: Promise<unknown> = Promise.resolve();

  constructor(host: PlanMode) {
    this.#host = host;
  }

  /** Pi blocks the call if this throws. */
  admit(event: ToolCallEvent, ctx: ExtensionContext): Promise<ToolCallEventResult | undefined> {
    return this.#inTurn(() => this.#admit(event, ctx));
  }

  commandOf(toolCallId: string): Command | undefined {
    return this.#allowed.get(toolCallId);
  }

  judgeChanges(
    plan: OpenSession,
    command: bigint,
    changed: Changed,
    ctx: ExtensionContext,
  ): Promise<Decision> {
    const ask = (): Decision =>
      plan.use((session, core) => core.agent.callChanges(session, command, changed));
    return this.#inTurn(() => this.#decide(plan, ask, ctx));
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const answer = this.#queue.then(work);
    this.#queue = answer.catch(() => undefined);
    return answer;
  }

  #decide(plan: OpenSession, ask: () => Decision, ctx: ExtensionContext): Promise<Decision> {
    return plan.decide(ask, () => review(this.#host, ctx));
  }

  async #admit(
    event: ToolCallEvent,
    ctx: ExtensionContext,
  ): Promise<ToolCallEventResult | undefined> {
    if (!this.#host.checks(event.toolName)) return undefined;
    const tool = this.#host.pi.getAllTools().find(({ name }) => name === event.toolName);
    if (isOurs(tool)) return undefined;
    const plan = this.#host.planForCall(ctx);
    if (!plan) return { block: true, reason: "Refused: no plan is open.", terminate: true };
    if (plan.isConfined && SHELLS.includes(event.toolName) && !isOurShell(tool)) {
      const what = `the ${event.toolName} tool from ${tool?.sourceInfo.path}`;
      const reason = `Refused: ${what} would run outside the sandbox. Only Pi's own bash tool can be confined.`;
      return { block: true, reason };
    }
    if (this.#admitsCheck(event)) return undefined;

    const written = JSON.stringify(event.input);
    const read = plan.use((_, core) => core.tooling.readCall(event.toolName, written));
    const args = JSON.parse(read.args) as Args;
    const takesPath = natureOf(tool).roles.some(([name]) => name === "path");
    const observe = (): { call: Call; path?: Located } => {
      const given = args.path ?? ".";
      if (!takesPath || typeof given !== "string") return { call: read };
      const path = locate(given, ctx.cwd, event.toolName !== "write");
      return { path, call: { ...read, args: JSON.stringify({ ...args, path: path.forGate }) } };
    };

    let path: Located | undefined;
    // It looks again each time, since a link may have changed while the person read.
    const ask = (): Decision => {
      const observed = observe();
      path = observed.path;
      return plan.use((session, core) => core.agent.callTool(session, observed.call));
    };
    const decision = await this.#decide(plan, ask, ctx);
    if (decision.verdict === "ask") {
      return { block: true, reason: decision.message, terminate: plan.phase() !== "running" };
    }
    if (decision.verdict !== "allow" || decision.id === undefined) {
      this.#host.showStatus(ctx);
      return { block: true, reason: `Refused: ${decision.message}` };
    }

    if (this.#host.guard?.logsOnly && !wouldPass(decision)) {
      say(ctx, visible(`${event.toolName}: ${decision.message}`), "warning");
    }

    // Pi must make exactly the call that was judged.
    const input = event.input as Args;
    for (const name of Object.keys(input)) if (!(name in args)) Reflect.deleteProperty(input, name);
    const isRead = decision.reason === "read";
    const allowed: Allowed = { plan, id: decision.id, isRead, isCheck: false };
    // From here on `ended` reports how the call went, also if it is blocked.
    this.#allowed.set(event.toolCallId, allowed);
    try {
      if (path) await aim({ toolName: event.toolName, input }, read, path, allowed, ctx);
    } catch (error) {
      return { block: true, reason: messageOf(error) };
    }
    return undefined;
  }

  screen({ toolCallId, content, isError }: ToolResultEvent): ToolResultEventResult | undefined {
    const mayShow = this.#allowed.get(toolCallId)?.mayShow;
    const [part] = content;
    if (!mayShow || isError || part?.type !== "text") return undefined;
    try {
      const text = withoutSecretNames(part.text, mayShow);
      return text === undefined ? undefined : { content: [{ type: "text", text }] };
    } catch (error) {
      // Pi would keep the whole result if this threw.
      return { content: [{ type: "text", text: messageOf(error) }], isError: true };
    }
  }

  ended(event: ToolExecutionEndEvent, ctx: ExtensionContext): void {
    const allowed = this.#allowed.get(event.toolCallId);
    if (!allowed) return;
    this.#allowed.delete(event.toolCallId);
    const { plan, id, file } = allowed;
    // The call will show as unknown when the plan is opened again.
    if (plan.isClosed || allowed.isCheck) return;
    const ran = ranOf(event, ctx);
    const outcome = allowed.outcome ?? ran.outcome;
    plan.use((session) => {
      session.reportOutcome(id, outcome, ran.output);
      if (file && outcome === "succeeded") session.reportFile(...file);
    });
    this.#host.showStatus(ctx);
  }

  /** Runs a step's check as Pi runs any call, so that other extensions still have their say. */
  async runCheck(
    plan: OpenSession,
    parentId: string,
    call: Call,
    ctx: ExtensionToolContext,
  ): Promise<Ran> {
    const args: unknown = JSON.parse(call.args);
    // The toolkit has only now had it allowed, so it is the latest call.
    const latest = plan.view().activity.at(-1);
    if (!latest) return { outcome: "not-run", output: "The gate has not allowed this check." };
    const isRead = latest.reason === "read";
    const command: Command = { plan, id: latest.id, isRead, isCheck: true };
    this.#checks.set(parentId, { written: JSON.stringify([call.tool, args]), command });
    try {
      const ran = ranOf(await ctx.executeTool(call.tool, args), ctx);
      return { ...ran, outcome: command.outcome ?? ran.outcome };
    } finally {
      this.#checks.delete(parentId);
    }
  }

  #admitsCheck({ toolCallId, parentToolCallId = "", toolName, input }: ToolCallEvent): boolean {
    const check = this.#checks.get(parentToolCallId);
    if (check?.written !== JSON.stringify([toolName, input])) return false;
    this.#checks.delete(parentToolCallId);
    this.#allowed.set(toolCallId, check.command);
    return true;
  }
}
