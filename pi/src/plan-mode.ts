/** Whether this Pi session is in plan mode or only guards some tools, which plan it is on, and the tools, model and status to match. */
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import {
  type Definition,
  MemoryStore,
  messageOf,
  OpenSession,
  type RowEdit,
  type Surroundings,
  withoutLinks,
} from "#countersign";
import { Browser } from "./browser.ts";
import { standing, visible } from "./draw.ts";
import { environmentOf, hiddenFiles, isOurs, SHELL } from "./environment.ts";
import { enforcementOf, type Guard, guardOf } from "./guard.ts";
import { type Models, presentModel, swapped, useModel } from "./models.ts";
import { planStore } from "./places.ts";
import { Sandbox } from "./sandbox.ts";
import { say } from "./screen.ts";
import type { Settings } from "./settings.ts";
import { requireKnownPi } from "./versions.ts";

const ENTRY = "countersign";
const FORMAT = 1;

/** Kept in Pi's session. The journal is not, so going back in the conversation gives back no spent call. */
export interface Mode {
  plan?: string;
  models: Models;
  /** This is not plan mode. Only the guarded tools are checked, and a plan starts when one is first needed. */
  isGuard?: true;
}

/** An approval that waits for a fresh session, or for a compaction. */
export interface Handoff {
  start: "fresh" | "compacted";
  revision: string;
  plan: string;
  edits: RowEdit[];
}

export class PlanMode {
  readonly pi: ExtensionAPI;
  readonly settings: Settings;
  readonly browser = new Browser();
  handoff: Handoff | undefined;
  /** The person's latest message, for a plan that starts outside plan mode. */
  request = "(The agent was started by an extension.)";
  /** Set by whatever can carry Countersign's own tools out. */
  register: (definitions: Definition[]) => void = () => undefined;
  /** Set by whatever runs commands. */
  offerShell: (ctx: ExtensionContext) => void = () => undefined;
  #mode: Mode | undefined;
  #sandbox: Sandbox | undefined;
  #hasProbed = false;
  #open: OpenSession | undefined;
  /** What was last reported, so that it is not said again at every turn. */
  #lastError: string | undefined;

  constructor(pi: ExtensionAPI, settings: Settings) {
    this.pi = pi;
    this.settings = settings;
    this.#mode = this.#modeOutside;
  }

  get mode(): Mode | undefined {
    return this.#mode;
  }

  get #modeOutside(): Mode | undefined {
    return guardOf(this.settings) && { models: {}, isGuard: true };
  }

  get isPlanMode(): boolean {
    return this.#mode !== undefined && !this.#mode.isGuard;
  }

  /** What is guarded just now. In plan mode there is none, since every tool is checked. */
  get guard(): Guard | undefined {
    return this.#mode?.isGuard && guardOf(this.settings);
  }

  checks(tool: string): boolean {
    return this.isPlanMode || (this.guard?.tools.includes(tool) ?? false);
  }

  /** Otherwise commands run as Pi runs them, with no sandbox. */
  get runsCommands(): boolean {
    return this.checks(SHELL) && !this.guard?.logsOnly;
  }

  get hasSandbox(): boolean {
    return this.#sandbox !== undefined;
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
    if (!this.isPlanMode && !this.guard) this.#mode = this.#modeOutside;
    if (saved?.format !== FORMAT) {
      throw new Error("This session's plan is from a newer Countersign. Update the extension.");
    }
  }

  keep(mode = this.#mode): void {
    this.#mode = mode;
    this.pi.appendEntry(ENTRY, { format: FORMAT, mode });
  }

  enter(ctx: ExtensionContext): void {
    if (this.isPlanMode) return;
    requireKnownPi();
    this.putAway();
    const name = this.pi.getFlag("plan-model");
    const planner = typeof name === "string" ? { name } : undefined;
    this.keep({ models: { before: presentModel(this.pi, ctx), planner } });
  }

  async leave(ctx: ExtensionContext): Promise<void> {
    const before = this.#mode?.models.before;
    this.putAway();
    this.#mode = this.#modeOutside;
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
  #surroundings(ctx: ExtensionContext, guard: Guard | undefined): Surroundings {
    requireKnownPi();
    const sandbox = !guard || this.runsCommands ? this.sandbox(ctx) : undefined;
    this.offerShell(ctx);
    const environment = {
      ...environmentOf(this.pi, ctx, this.settings, sandbox?.program),
      enforcement: enforcementOf(guard),
    };
    return { store: planStore(), environment, isConfined: sandbox !== undefined };
  }

  /** The plan that this session is on, in Pi as it is now. It throws if that cannot be opened. */
  plan(ctx: ExtensionContext): OpenSession | undefined {
    const id = this.#mode?.plan;
    if (id === undefined) return undefined;
    const where = this.#surroundings(ctx, this.guard);
    if (!this.#open || this.#open.isClosed) {
      this.#open = OpenSession.open(id, where);
    }
    this.#open.moveTo(where.environment);
    return this.#open;
  }

  /** As `plan`, for a call that is about to be judged. Outside plan mode, that is what starts one. */
  planForCall(ctx: ExtensionContext): OpenSession | undefined {
    if (this.guard && this.#mode?.plan === undefined) this.start(ctx, this.request);
    return this.plan(ctx);
  }

  start(ctx: ExtensionContext, request: string): void {
    this.#moveOnTo(OpenSession.start(request, this.#surroundings(ctx, this.guard)));
  }

  /** Another plan than the present one is opened in plan mode. */
  open(ctx: ExtensionContext, id: string): void {
    if (id === this.#mode?.plan) return;
    const plan = OpenSession.open(id, this.#surroundings(ctx, undefined));
    this.enter(ctx);
    this.#moveOnTo(plan);
  }

  #moveOnTo(plan: OpenSession): void {
    this.putAway();
    this.#open = plan;
    this.keep({ models: {}, ...this.#mode, plan: plan.id });
  }

  /** Outside plan mode, a request for which no plan was proposed ends with the agent's run. */
  endUnplanned(ctx: ExtensionContext): void {
    const plan = this.guard && this.plan(ctx);
    if (plan?.phase() !== "planning" || plan.view().revisions.length > 0) return;
    plan.use((session, { agent }) => agent.reply(session, "No plan was proposed."));
    this.forgetPlan();
  }

  forgetPlan(): void {
    this.putAway();
    if (this.#mode?.plan !== undefined) this.keep({ ...this.#mode, plan: undefined });
  }

  /** What to offer the model. Guarding offers the same before a plan has started as after. */
  tools(ctx: ExtensionContext): ReturnType<OpenSession["tools"]> {
    const { guard } = this;
    const unstored = (): OpenSession =>
      OpenSession.start(this.request, {
        ...this.#surroundings(ctx, guard),
        store: new MemoryStore(),
      });
    return (this.plan(ctx) ?? (guard && unstored()))?.tools() ?? { host: [], own: [] };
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
      this.#offerTools(this.tools(ctx).own);
      this.showStatus(ctx);
      this.#lastError = undefined;
    } catch (error) {
      ctx.ui.setStatus(ENTRY, "plan: unavailable");
      const way = this.guard
        ? "Calls to guarded tools are refused."
        : "Type /plan off to leave plan mode.";
      const message = `${messageOf(error)} ${way}`;
      if (message !== this.#lastError) say(ctx, message, "error");
      this.#lastError = message;
    }
  }

  showStatus(ctx: ExtensionContext): void {
    const shown = this.plan(ctx)?.tableView();
    const { guard } = this;
    const resting = guard
      ? `${guard.logsOnly ? "logging" : "guarding"} ${guard.tools.join(", ")}`
      : "planning";
    const state = shown && shown.view.phase !== "planning" ? standing(shown) : resting;
    ctx.ui.setStatus(ENTRY, this.#mode && `plan: ${state}`);
  }

  async #wearModel(ctx: ExtensionContext, isPlanning: boolean): Promise<void> {
    if (!this.#mode || this.guard || isPlanning === (this.#mode.models.isPlanning ?? false)) return;
    const models = swapped(this.#mode.models, presentModel(this.pi, ctx));
    this.keep({ ...this.#mode, models });
    await useModel(this.pi, ctx, isPlanning ? models.planner : models.executor);
  }

  #offerTools(own: Definition[]): void {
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
