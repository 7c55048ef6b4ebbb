/** Takes each call to the gate, runs it if that allows, and reports how it ended. */
import { relative } from "node:path";
import { inspect, isDeepStrictEqual } from "node:util";
import { letPageCatchUp } from "./browser.ts";
import { isObject } from "./checks.ts";
import { CountersignError, messageOf } from "./errors.ts";
import { refuseLinks } from "./host/links.ts";
import type { OpenSession } from "./host/open-session.ts";
import { digest, isInside } from "./host/paths.ts";
import type * as wit from "./host/types.ts";
import { Lane, Queue } from "./lane.ts";
import { askPerson } from "./person.ts";
import type { Approver } from "./review.ts";
import { validate } from "./schema.ts";
import { type Args, argumentsWith, observe, type Observed, outcomeOf, type Tool } from "./tool.ts";

export interface CallOptions {
  /** It is passed on to the tool and the approver. A call that is aborted while it runs has an unknown outcome. */
  signal?: AbortSignal;
}

/** The result of a model's call. */
export interface Reply {
  /** For the model, whole. */
  text: string;
  /** It was not carried out. */
  refused: boolean;
}

/** What a wrapped tool returns in place of running. As a string or as JSON, it is the text for the model. */
export class Refusal {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  toString(): string {
    return this.text;
  }

  toJSON(): string {
    return this.text;
  }
}

type Ended = wit.Ran & ({ value: unknown } | { thrown: unknown });

interface Admitted {
  open: OpenSession;
  id: bigint;
  tool: Tool;
  args: unknown;
  files: string[];
}

const refusal = (why: string): Refusal => new Refusal(`Refused: ${why.replace(/^Refused: /, "")}`);

function objectIn(json: string): Args | undefined {
  try {
    const value: unknown = JSON.parse(json);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The tool has had its effect by now, so a value that JSON cannot hold must not make it a failure. */
function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  try {
    return JSON.stringify(value) ?? "Done.";
  } catch {
    return inspect(value);
  }
}

export class Calls {
  readonly #session: () => OpenSession;
  readonly #tools: ReadonlyMap<string, Tool>;
  readonly #approver: Approver;
  readonly #lane = new Lane();
  /** The person answers one question at a time, and the toolkit takes one call at a time, also across lanes. */
  readonly #questions = new Queue();
  readonly #ownCalls = new Queue();

  constructor(session: () => OpenSession, tools: ReadonlyMap<string, Tool>, approver: Approver) {
    this.#session = session;
    this.#tools = tools;
    this.#approver = approver;
  }

  askPerson(open: OpenSession, signal?: AbortSignal): Promise<void> {
    return this.#questions.add(() => askPerson(open, this.#approver, signal));
  }

  /** A tool's failure is text too. Only a fault of Countersign's or of the approver's is thrown. */
  async fromModel(name: string, args: string, { signal }: CallOptions): Promise<Reply> {
    if (!this.#tools.has(name) && this.#isOwn(name)) {
      return this.#lane.current.alone(() =>
        this.#ownCalls.add(() => this.#carryOut(name, args, signal)),
      );
    }
    const ended = await this.#call(name, args, signal);
    if (ended instanceof Refusal) return { text: ended.text, refused: true };
    return { text: ended.output, refused: false };
  }

  async fromCode(name: string, args: string, { signal }: CallOptions): Promise<unknown> {
    const ended = await this.#call(name, args, signal);
    if (ended instanceof Refusal) return ended;
    if ("thrown" in ended) throw ended.thrown;
    return ended.value;
  }

  #isOwn(name: string): boolean {
    return this.#session()
      .tools()
      .own.some((tool) => tool.name === name);
  }

  async #carryOut(name: string, args: string, signal?: AbortSignal): Promise<Reply> {
    signal?.throwIfAborted();
    const open = this.#session();
    const { text, refused } = await open.carryOut(name, args, {
      askPerson: () => this.askPerson(open, signal),
      runCheck: (call) => this.#runCheck(open, call, signal),
    });
    if (open.isOver()) await letPageCatchUp(open);
    return { text, refused };
  }

  async #runCheck(open: OpenSession, call: wit.Call, signal?: AbortSignal): Promise<wit.Ran> {
    const [tool, args] = [this.#tools.get(call.tool), objectIn(call.args)];
    if (!tool || !args) return { outcome: "not-run", output: "No tool can run this check." };
    // The toolkit has only now had it allowed, so it is the latest call.
    const isRead = open.view().activity.at(-1)?.reason === "read";
    const ready = await this.#prepare(open, tool, args, isRead);
    if (ready instanceof Refusal) return { outcome: "not-run", output: ready.text };
    const { outcome, output } = await this.#execute(open, tool, ready.args, signal);
    return { outcome, output };
  }

  #call(name: string, args: string, signal?: AbortSignal): Promise<Ended | Refusal> {
    return this.#lane.current.together(
      () => this.#admit(name, args, signal),
      async (admitted) => (admitted instanceof Refusal ? admitted : this.#run(admitted, signal)),
    );
  }

  async #admit(name: string, written: string, signal?: AbortSignal): Promise<Admitted | Refusal> {
    signal?.throwIfAborted();
    const open = this.#session();
    const call = open.use((_, { tooling }) => tooling.readCall(name, written));
    const [tool, args] = [this.#tools.get(name), objectIn(call.args)];
    let observed: Observed | undefined;
    // It looks again each time, since a link may have changed while the person read.
    const look = (): wit.Call => {
      observed = tool && args && observe(tool, args, open.environment.workspace);
      // Any other call goes as it was written, for the gate to refuse what `JSON.parse` would pass over.
      if (!observed || isDeepStrictEqual(observed.forGate, args)) return call;
      return { ...call, args: JSON.stringify(observed.forGate) };
    };

    let judged: wit.Call | undefined;
    try {
      judged = look();
    } catch (error) {
      return refusal(messageOf(error));
    }
    // The person is not asked about a call that its tool would not take.
    const early = tool && observed && (await this.#prepare(open, tool, observed.forTool, false));
    if (early instanceof Refusal) return early;

    const ask = (): wit.Decision => {
      const asked = judged ?? look();
      judged = undefined;
      return open.use((session, { agent }) => agent.callTool(session, asked));
    };
    const { verdict, id, reason, message } = await open.decide(ask, () =>
      this.askPerson(open, signal),
    );
    if (verdict === "ask") return new Refusal(message);
    if (verdict !== "allow" || id === undefined) return refusal(message);

    // A gate that only logs allows even a call that cannot be made.
    const ready =
      tool && observed
        ? await this.#prepare(open, tool, observed.forTool, reason === "read")
        : refusal(message);
    if (!(ready instanceof Refusal)) return { open, id, files: observed?.files ?? [], ...ready };
    open.use((session) => session.reportOutcome(id, "not-run", ready.text));
    return ready;
  }

  /** `isRead` says that the call was allowed with no grant. */
  async #prepare(
    open: OpenSession,
    tool: Tool,
    args: Args,
    isRead: boolean,
  ): Promise<{ tool: Tool; args: unknown } | Refusal> {
    try {
      for (const name of isRead ? argumentsWith("shell", tool) : []) {
        refuseLinks(open, tool.described.name, name, String(args[name]));
      }
      const checked = await validate(tool.schema, args);
      if ("value" in checked) return { tool, args: checked.value };
      return refusal(`The arguments do not fit the tool. ${checked.problems}`.toWellFormed());
    } catch (error) {
      if (error instanceof CountersignError) throw error;
      return refusal(messageOf(error).toWellFormed());
    }
  }

  async #run({ open, id, tool, args, files }: Admitted, signal?: AbortSignal): Promise<Ended> {
    const { workspace } = open.environment;
    const isPlannersRead = files.length > 0 && open.phase() === "planning";
    // Taken first, so that a change made during the read counts as a change since.
    const digests = (isPlannersRead ? files : [])
      .filter((file) => isInside(workspace, file))
      .map((file) => [relative(workspace, file), digestIfReadable(file)] as const);
    const ended = await this.#execute(open, tool, args, signal);
    // The call will show as unknown when the session is opened again.
    if (open.isClosed) return ended;
    open.use((session) => {
      session.reportOutcome(id, ended.outcome, ended.output);
      for (const [path, present] of ended.outcome === "succeeded" ? digests : []) {
        if (present) session.reportFile(path, present);
      }
    });
    return ended;
  }

  async #execute(
    open: OpenSession,
    tool: Tool,
    args: unknown,
    signal?: AbortSignal,
  ): Promise<Ended> {
    const isShell = argumentsWith("shell", tool).length > 0;
    const shown = (text: string): string =>
      isShell
        ? open.use((_, { tooling }) => tooling.maskOutput(text.toWellFormed()))
        : text.toWellFormed();
    let value: unknown;
    try {
      value = await tool.execute(args, { signal });
    } catch (thrown) {
      const outcome = outcomeOf(thrown, signal);
      const what = outcome === "unknown" ? "It may or may not have had its effect" : "Failed";
      return { outcome, output: shown(`${what}: ${messageOf(thrown)}`), thrown };
    }
    const output = shown(textOf(value));
    return {
      outcome: "succeeded",
      output,
      value: isShell && typeof value === "string" ? output : value,
    };
  }
}

/** The tool itself will say why a file cannot be read. */
function digestIfReadable(file: string): string | undefined {
  try {
    return digest(file);
  } catch {
    return undefined;
  }
}
