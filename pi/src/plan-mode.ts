/** Whether this Pi session is in plan mode, which plan it is on, and the tools, model and status to match. */
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import {
  type Definition,
  messageOf,
  OpenSession,
  type RowEdit,
  type Surroundings,
  withoutLinks,
} from "#countersign";
import { standing, visible } from "./draw.ts";
import { environmentOf, isOurs, hiddenFiles } from "./environment.ts";
import { type Models, presentModel, swapped, useModel } from "./models.ts";
import { planStore } from "./places.ts";
import { Sandbox } from "./sandbox.ts";
import { say } from "./screen.ts";
import { requireKnownPi } from "./versions.ts";

const ENTRY = "countersign";
const FORMAT = 1;

/** Kept in Pi's session. The journal is not, so going back in the conversation gives back no spent call. */
export interface Mode {
  plan?: string;
  models: Models;
}

/** An approval that waits for a fresh session to be ready. */
export interface Handoff {
  revision: string;
  plan: string;
  edits: RowEdit[];
}

export class PlanMode {
  readonly pi: ExtensionAPI;
  handoff: Handoff | undefined;
  /** Set by whatever can carry Countersign's own tools out. */
  register: (definitions: Definition[]) => void = () => undefined;
  /** Set by whatever runs commands. */
  offerShell: (ctx: ExtensionContext) => void = () => undefined;
  #mode: Mode | undefined;
  #sandbox: Sandbox | undefined;
  #hasProbed = false;
  #open: OpenSession | undefined;
  /** What was last reported, so that it is not said again at every turn. */
  #trouble: string | undefined;

  constructor(pi: ExtensionAPI) {
    this.pi = pi;
  }

  get mode(): Mode | undefined {
    return this.#mode;
  }

  get isOpen(): boolean {
    return this.#open?.isClosed === false;
  }

  /** The whole session is searched, not the branch, so that moving in the tree never lifts the gate. */
  restore(ctx: ExtensionContext): void {
    const entry = ctx.sessionManager
      .getEntries()
      .findLast((it) => it.type === "custom" && it.customType === ENTRY);
    if (entry?.type !== "custom") return;
    const saved = entry.data as { format?: number; mode?: Mode } | undefined;
    this.#mode = saved?.format === FORMAT ? saved.mode : { models: {} };
    if (saved?.format !== FORMAT) {
      throw new Error("This session's plan is from a newer Countersign. Update the extension.");
    }
  }

  keep(mode = this.#mode): void {
    this.#mode = mode;
    this.pi.appendEntry(ENTRY, { format: FORMAT, mode });
  }

  enter(ctx: ExtensionContext): void {
    if (this.#mode) return;
    requireKnownPi();
    const name = this.pi.getFlag("plan-model");
    const planner = typeof name === "string" ? { name } : undefined;
    this.keep({ models: { before: presentModel(this.pi, ctx), planner } });
  }

  async leave(ctx: ExtensionContext): Promise<void> {
    const before = this.#mode?.models.before;
    this.putAway();
    this.#mode = undefined;
    this.keep();
    await useModel(this.pi, ctx, before);
    await this.refresh(ctx);
  }

  /** It is looked for only once, so a Pi session that has a sandbox never falls back to running without one. */
  sandbox(ctx: ExtensionContext): Sandbox | undefined {
    if (this.#hasProbed) return this.#sandbox;
    this.#hasProbed = true;
    try {
      this.#sandbox = Sandbox.open(withoutLinks(ctx.cwd), hiddenFiles(ctx));
    } catch (error) {
      say(ctx, visible(`Commands will not run in a sandbox. ${messageOf(error)}`), "warning");
    }
    return this.#sandbox;
  }

  /** What a plan is started or opened with. Pi's own shell is replaced first. */
  #surroundings(ctx: ExtensionContext): Surroundings {
    requireKnownPi();
    const sandbox = this.sandbox(ctx);
    this.offerShell(ctx);
    const environment = environmentOf(this.pi, ctx, sandbox?.program);
    return { store: planStore(), environment, isConfined: sandbox !== undefined };
  }

  /** The plan that this session is on, in Pi as it is now. It throws if that cannot be opened. */
  plan(ctx: ExtensionContext): OpenSession | undefined {
    const id = this.#mode?.plan;
    if (id === undefined) return undefined;
    const where = this.#surroundings(ctx);
    if (!this.#open || this.#open.isClosed) {
      this.#open = OpenSession.open(id, where);
    }
    this.#open.moveTo(where.environment);
    return this.#open;
  }

  start(ctx: ExtensionContext, request: string): void {
    this.#moveOnTo(ctx, OpenSession.start(request, this.#surroundings(ctx)));
  }

  open(ctx: ExtensionContext, id: string): void {
    if (id === this.#mode?.plan) return;
    this.#moveOnTo(ctx, OpenSession.open(id, this.#surroundings(ctx)));
  }

  #moveOnTo(ctx: ExtensionContext, plan: OpenSession): void {
    this.enter(ctx);
    this.putAway();
    this.#open = plan;
    this.keep({ models: {}, ...this.#mode, plan: plan.id });
  }

  /** Pauses the open plan, and lets another session have it. */
  putAway(): void {
    const plan = this.#open;
    this.#open = undefined;
    if (!plan || plan.isClosed) return;
    try {
      plan.pause();
    } finally {
      plan.close();
    }
  }

  async shutDown(): Promise<void> {
    try {
      this.putAway();
    } finally {
      await this.#sandbox?.close();
    }
  }

  /** Brings the model, the tools and the status line in step with the plan. */
  async refresh(ctx: ExtensionContext): Promise<void> {
    try {
      this.offerShell(ctx);
      const phase = this.plan(ctx)?.phase() ?? "planning";
      await this.#wearModel(ctx, phase === "planning" || phase === "questions");
      this.#offerTools(this.plan(ctx));
      this.showStatus(ctx);
      this.#trouble = undefined;
    } catch (error) {
      ctx.ui.setStatus(ENTRY, "plan: unavailable");
      const trouble = `${messageOf(error)} Type /plan off to leave plan mode.`;
      if (trouble !== this.#trouble) say(ctx, trouble, "error");
      this.#trouble = trouble;
    }
  }

  showStatus(ctx: ExtensionContext): void {
    const shown = this.plan(ctx)?.tableView();
    ctx.ui.setStatus(ENTRY, this.#mode && `plan: ${shown ? standing(shown) : "planning"}`);
  }

  async #wearModel(ctx: ExtensionContext, isPlanning: boolean): Promise<void> {
    if (!this.#mode || isPlanning === (this.#mode.models.isPlanning ?? false)) return;
    const models = swapped(this.#mode.models, presentModel(this.pi, ctx));
    this.keep({ ...this.#mode, models });
    await useModel(this.pi, ctx, isPlanning ? models.planner : models.executor);
  }

  #offerTools(plan: OpenSession | undefined): void {
    const own = plan?.tools().own ?? [];
    this.register(own);
    const ours = this.pi
      .getAllTools()
      .filter(isOurs)
      .map(({ name }) => name);
    const wanted = own.map(({ name }) => name);
    const missing = wanted.filter((name) => !ours.includes(name));
    if (missing.length > 0) {
      const fix = "Allow them in --tools, and remove any other extension's tool of the same name.";
      throw new Error(`Pi does not let Countersign add ${missing.join(", ")}. ${fix}`);
    }
    const active = this.pi.getActiveTools();
    // Those that are there keep their places, also when another tool has arrived after them.
    const kept = active.filter((name) => !ours.includes(name) || wanted.includes(name));
    const next = [...new Set([...kept, ...wanted])];
    if (next.join() !== active.join()) this.pi.setActiveTools(next);
  }
}
