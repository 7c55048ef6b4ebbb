/** One request, its plan and its run. */
import { randomBytes } from "node:crypto";
import { resolve } from "node:path";
import { type CallOptions, Calls, type Refusal, type Reply } from "./calls.ts";
import { fields, isObject, mistake, optional, someText, text, wholeNumber } from "./checks.ts";
import { CountersignError } from "./errors.ts";
import { PACKAGE_FOLDER, withCore } from "./host/component.ts";
import { FolderStore } from "./host/folder-store.ts";
import { OpenSession, type Surroundings } from "./host/open-session.ts";
import { isFolder, withoutLinks } from "./host/paths.ts";
import { programFolders } from "./host/program.ts";
import { MemoryStore } from "./host/store.ts";
import type { Phase } from "./host/types.ts";
import {
  checkGateOptions,
  checkOpenOptions,
  type GateOptions,
  type OpenOptions,
} from "./options.ts";
import type { JsonSchema } from "./schema.ts";
import { terminalApprover } from "./terminal.ts";
import { type Args, declareTool, type Tool, type ToolOptions } from "./tool.ts";
import { plainView, type View } from "./view.ts";

/** A tool, as a model's API takes it. */
export interface ToolDefinition {
  name: string;
  description: string;
  parameters: JsonSchema;
}

/** The tokens of one reply of the model. */
export interface Usage {
  input: number;
  /** Those of the input that the provider read from its cache. */
  cached?: number;
  output: number;
}

const count = wholeNumber(0, Number.MAX_SAFE_INTEGER);

/** Some servers send nothing at all for a tool that has no arguments. */
function written(args: unknown): string {
  if (typeof args === "string") return args.trim().toWellFormed() || "{}";
  if (!isObject(args)) throw mistake("args", "an object, or its JSON text", args);
  return JSON.stringify(args);
}

/**
 * Holds the tool calls that are made for one request to the plan that the person approves.
 *
 * Declare the tools with `tool`. Then give the model `instructions` and `tools()`, and pass each of its calls to `call`.
 */
export class Gate {
  readonly #tools = new Map<string, Tool>();
  readonly #calls: Calls;
  #where: Surroundings;
  #id = randomBytes(16).toString("hex");
  /** Set until the session has been started. After that it is opened from its journal. */
  #request: string | undefined;
  #open: OpenSession | undefined;
  #isClosed = false;

  /** `request` is what the person asked for, in their own words. */
  constructor(request: string, options: GateOptions = {}) {
    someText(request, "request");
    checkGateOptions(options, "options");
    const { store, workspace = ".", model, enforcement = "enforce" } = options;
    if (!isFolder(workspace)) throw mistake("options.workspace", "a folder that exists", workspace);
    const own = [
      PACKAGE_FOLDER,
      ...programFolders(),
      ...(store ? [store] : []),
      ...(options.protected ?? []),
    ];
    this.#request = request;
    this.#where = {
      store: store === undefined ? new MemoryStore() : new FolderStore(store),
      limits: { timeLimitMs: options.timeLimitMs, memoryLimitBytes: options.memoryLimitBytes },
      environment: {
        tools: [],
        workspace: withoutLinks(resolve(workspace)),
        model,
        protected: own.flatMap((path) => [resolve(path), withoutLinks(resolve(path))]),
        enforcement: { tag: enforcement },
        review: "always",
        readCommands: [],
      },
    };
    this.#calls = new Calls(
      () => this.#session(),
      this.#tools,
      options.approver ?? terminalApprover(),
    );
  }

  /**
   * Opens a stored session in its own workspace. Declare the same tools again, and then call `review`.
   *
   * A run comes back paused. Its approval is void if a granted tool or `model` has changed.
   */
  static open(id: string, options: OpenOptions): Gate {
    someText(id, "id");
    checkOpenOptions(options, "options");
    const workspace = new FolderStore(options.store).workspaceOf(id);
    if (!isFolder(workspace)) {
      throw new CountersignError(`The workspace of the session ${id}, ${workspace}, is gone.`);
    }
    const gate = new Gate(id, { ...options, workspace });
    [gate.#id, gate.#request] = [id, undefined];
    return gate;
  }

  /** It waits for the first use, by when the tools are declared. After a fault it is opened again, with its run paused. */
  #session(): OpenSession {
    if (this.#isClosed) throw new CountersignError("This gate is closed.");
    if (!this.#open || this.#open.isClosed) {
      this.#open =
        this.#request === undefined
          ? OpenSession.open(this.#id, this.#where)
          : OpenSession.start(this.#request, this.#where, this.#id);
      this.#request = undefined;
    }
    return this.#open;
  }

  /** What `Gate.open` takes. */
  get id(): string {
    return this.#id;
  }

  /** For the system prompt, after your own: when to plan, and when not to. */
  get instructions(): string {
    return this.#session().use((_, { tooling }) => tooling.guidance());
  }

  get phase(): Phase {
    return this.#session().phase();
  }

  /** Whether the model has work to do. Otherwise the session is over, or waits for the person. */
  get isActive(): boolean {
    return this.#session().waitsFor() === "agent";
  }

  /** Declares a tool. The function that comes back goes through the gate too, and gives a `Refusal` in place of running. */
  tool<Input = Args, Parsed = Input, Output = unknown>(
    options: ToolOptions<Input, Parsed, Output>,
  ): (args: Input & { ledger_row?: string }, options?: CallOptions) => Promise<Output | Refusal> {
    const tool = declareTool(options);
    const { name } = tool.described;
    if (this.#tools.has(name)) throw mistake("tool.name", "a name that no other tool has", name);
    // The core refuses the names of its own tools, and roles that do not fit.
    withCore(({ tooling }) => {
      const toolkit = new tooling.Toolkit(undefined);
      try {
        toolkit.definitions([tool.described]);
      } finally {
        toolkit[Symbol.dispose]();
      }
    });
    const before = this.#where.environment;
    const environment = { ...before, tools: [...before.tools, tool.described] };
    if (this.#open?.isClosed === false) this.#open.moveTo(environment);
    this.#where = { ...this.#where, environment };
    this.#tools.set(name, tool);
    return async (args, { signal } = {}) =>
      (await this.#calls.fromCode(name, written(args ?? {}), { signal })) as Output | Refusal;
  }

  /** What to offer the model in every request: your tools, then those by which it plans and reports. */
  tools(): ToolDefinition[] {
    const { host, own } = this.#session().tools();
    return [...host, ...own].map((tool) => ({
      ...tool,
      parameters: JSON.parse(tool.parameters) as JsonSchema,
    }));
  }

  /** Takes a model's call to any of `tools()`. A refusal or a tool's failure comes back as text for the model. */
  async call(name: string, args: string | object, options: CallOptions = {}): Promise<Reply> {
    text(name, "name");
    return this.#calls.fromModel(name.toWellFormed(), written(args), options);
  }

  /** What the model has yet to be told. Add it to the last message before each request. It is often empty. */
  news(): string {
    return this.#session().takeNews();
  }

  /** Call this after compacting or replacing the conversation. The next `news` then has the whole plan again. */
  startConversation(): void {
    this.#session().startConversation();
  }

  /** Asks the approver about whatever waits for the person, and gives the next message for the model. */
  async review({ signal }: CallOptions = {}): Promise<string> {
    await this.#calls.askPerson(this.#session(), signal);
    this.startConversation();
    return this.news();
  }

  /** Counts a reply of the model in the report. Call it before the reply's tool calls are made. */
  reportUsage(usage: Usage): void {
    fields({ input: count, cached: optional(count), output: count })(usage, "usage");
    const used = {
      role: this.phase === "planning" ? "planner" : "executor",
      requests: 1,
      input: BigInt(usage.input),
      cached: BigInt(usage.cached ?? 0),
      output: BigInt(usage.output),
    } as const;
    this.#session().use((session) => session.reportModelUse(used));
  }

  /** The card, the progress and the report. */
  view(): View {
    return plainView(this.#session().view());
  }

  /** Ends the session, after which every call is refused. */
  cancel(): void {
    this.#session().use((session, { person }) => person.cancel(session));
  }

  /** Frees the component, and lets another gate open the stored session. */
  close(): void {
    this.#isClosed = true;
    this.#open?.close();
    this.#open = undefined;
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
