/** The person's side: apart from the page in a browser, the only code in the extension that approves. */
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import {
  type Control,
  type Core,
  messageOf,
  type OpenSession,
  type Session,
  type TableView,
  type View,
} from "#countersign";
import { critique } from "./critique.ts";
import { draw, items, type Row, visible } from "./draw.ts";
import type { Handoff, PlanMode } from "./plan-mode.ts";
import { choose, say, show } from "./screen.ts";
import { TableEdits } from "./table-edits.ts";

/** First in every list, so that a stray Enter decides nothing. */
const NOT_NOW = "Not now";
const OWN_ANSWER = "Type another answer";
const NO_TIMER =
  "Pi has no timer, so this plan would never run. Drop its schedule to run it once, now.";
const NEVER_DUE =
  "Pi has no timer, so this plan will never run by itself. Cancel it, and plan again.";

type Choices = Record<string, () => unknown>;

export function by(ctx: ExtensionContext, place?: string): string {
  const user = process.env.USER ?? process.env.USERNAME ?? "the person";
  return `${user} (in ${place ?? (ctx.mode === "rpc" ? "Pi, over RPC" : "Pi")})`;
}

/** One look at a plan as it stands, and what the person can do about it. */
class ReviewPrompt {
  readonly view: View;
  readonly edits: TableEdits;
  readonly #shown: TableView;
  readonly #controls: Control[];
  readonly #host: PlanMode;
  readonly #ctx: ExtensionContext;
  readonly #plan: OpenSession;

  constructor(host: PlanMode, ctx: ExtensionContext, plan: OpenSession, earlier?: TableEdits) {
    this.#host = host;
    this.#ctx = ctx;
    this.#plan = plan;
    this.#shown = plan.tableView();
    this.#controls = plan.use((session) => session.controls());
    this.view = this.#shown.view;
    this.edits = earlier?.isFor(this.#shown) ? earlier : new TableEdits(ctx, this.#shown);
  }

  get #isScheduled(): boolean {
    return this.view.phase === "proposed" && (this.view.card?.schedule.length ?? 0) > 0;
  }

  rows(): Row[] {
    const { workspace, model } = this.#plan.environment;
    const terms = [`Workspace: ${workspace}`, `Carried out by: ${model ?? "no model"}`];
    const isApproval = this.view.phase === "proposed";
    return [
      ...(this.edits.isEmpty ? this.#plan.use(draw) : this.edits.draw()),
      ...(isApproval ? terms.map((text) => ({ marker: "  ", text: visible(text) })) : []),
      ...items("  ! ", this.#isScheduled ? NO_TIMER : undefined),
      // The page in a browser lets a schedule be approved.
      ...items("  ! ", this.view.phase === "scheduled" ? NEVER_DUE : undefined),
    ];
  }

  question(): string {
    const { phase, card, waiting } = this.view;
    if (this.#shown.values.length > 0) return "Are these values right?";
    if (waiting) return waiting.kind === "step" ? "Is this so?" : "Allow this?";
    if (phase === "questions") return "The agent has questions.";
    if (phase !== "proposed" || !card) return "What next?";
    const count = card.warnings.length + card.irreversible.length;
    const warnings = count > 0 ? ` It has ${count} ${count > 1 ? "warnings" : "warning"}.` : "";
    const edited = this.edits.isEmpty ? "" : " with your edits";
    return `Approve revision ${card.revision.slice(0, 12)}${edited}?${warnings}`;
  }

  choices(): Choices {
    const own = this.#choicesHere();
    if (Object.keys(own).length === 0 || this.#isScheduled || !this.edits.isEmpty) return own;
    const open = (): void =>
      this.#host.browser.open(this.#ctx, this.#plan, by(this.#ctx, "a browser"));
    return { ...own, "Review in the browser": open };
  }

  /** The choices for each control that the core offers. */
  #choicesHere(): Choices {
    const { phase, card, waiting } = this.view;
    const name = by(this.#ctx);
    const vouch = (card?.steps ?? [])
      .filter(({ vouchable }) => vouchable)
      .map(({ id }): [string, () => void] => [
        `Vouch for the check of step ${id}`,
        () => this.#do((it, person) => person.confirmStep(it, id, name)),
      ]);
    const askForChanges = (): Promise<void> =>
      this.#withText("What should change?", (it, person, text) => person.askForChanges(it, text));
    const reject = (): Promise<void> =>
      this.#withText("Why?", (it, person, text) => person.reject(it, text));
    // A revision would drop the edits to the table.
    const mayRevise = this.edits.isEmpty;
    const isOffered = (control: Control): boolean => this.#controls.includes(control);
    return {
      ...(isOffered("answer") && { Answer: () => this.#answer() }),
      ...(isOffered("decide") && this.#decisions()),
      ...(phase === "proposed" && this.#approvals()),
      ...(isOffered("pause") && !waiting && { Pause: () => this.#plan.pause() }),
      ...(isOffered("resume") && {
        Resume: () => this.#do((it, person) => person.resume(it, name)),
      }),
      ...(isOffered("retry") && { Retry: () => this.#do((it, person) => person.retry(it, name)) }),
      ...(isOffered("review-again") && {
        "Review the plan again": () => this.#do((it, person) => person.reviewAgain(it)),
      }),
      ...(isOffered("vouch") && !waiting && Object.fromEntries(vouch)),
      ...(isOffered("edit") && mayRevise && { "Edit the plan": () => this.#edit() }),
      ...(isOffered("ask-for-changes") && mayRevise && { "Ask for changes": askForChanges }),
      ...(isOffered("advise") && {
        "Ask for a critique": () => critique(this.#host, this.#ctx, this.#plan),
      }),
      ...(isOffered("reject") && { Reject: reject }),
      ...(isOffered("cancel") &&
        !isOffered("reject") && {
          "Cancel the plan": () => this.#do((it, person) => person.cancel(it)),
        }),
    };
  }

  #decisions(): Choices {
    const { card, waiting } = this.view;
    if (!waiting) return {};
    const [{ question, kind }, name] = [waiting, by(this.#ctx)];
    const refuse = { Refuse: () => this.#do((it, person) => person.decline(it, question)) };
    if (this.#shown.values.length > 0) {
      return {
        Confirm: () =>
          this.#do((it, person) => person.confirmValues(it, question, name, this.edits.list())),
        ...this.edits.choices(),
        ...refuse,
      };
    }
    return {
      [kind === "step" ? "Confirm" : "Allow once"]: () =>
        this.#do((it, person) => person.allow(it, question, name)),
      ...(card &&
        this.#controls.includes("approve") && {
          "Approve the change to the plan": () => this.#plan.approve(card.revision, name),
        }),
      ...refuse,
    };
  }

  #approvals(): Choices {
    const { card } = this.view;
    if (this.#isScheduled) {
      const runOnce = (session: Session, person: Core["person"]): void => {
        const plan = session.plan(undefined);
        if (plan) person.edit(session, plan.withoutSchedule());
      };
      return { "Drop the schedule": () => this.#do(runOnce) };
    }
    if (!card || !this.#controls.includes("approve")) return {};
    const [{ revision }, edits] = [card, this.edits.list()];
    const handOff = (start: Handoff["start"]): void => {
      this.#host.handoff = { start, plan: this.#plan.id, revision, edits };
    };
    return {
      "Approve and run here": () => this.#plan.approve(revision, by(this.#ctx), edits),
      "Approve and run in a fresh session": () => handOff("fresh"),
      "Approve, compact, then run": () => handOff("compacted"),
      ...this.edits.choices(),
    };
  }

  #do(command: (session: Session, person: Core["person"]) => void): void {
    this.#plan.use((session, core) => command(session, core.person));
  }

  async #withText(
    title: string,
    command: (session: Session, person: Core["person"], text: string) => void,
  ): Promise<void> {
    const text = await this.#ctx.ui.input(title, undefined, { signal: this.#ctx.signal });
    if (text !== undefined) this.#do((session, person) => command(session, person, text));
  }

  async #answer(): Promise<void> {
    const { ui, signal } = this.#ctx;
    const answers: string[] = [];
    for (const { text, options, recommended } of this.view.questions) {
      const title = `The agent asks: ${text}${recommended ? `\nIt recommends: ${recommended}` : ""}`;
      const picked =
        options.length > 0
          ? await ui.select(title, [...options, OWN_ANSWER], { signal })
          : OWN_ANSWER;
      const answer = picked === OWN_ANSWER ? await ui.input(title, undefined, { signal }) : picked;
      if (answer === undefined) return;
      answers.push(answer);
    }
    this.#do((session, person) => person.answer(session, answers));
  }

  /** An edit that cannot be read comes back with the reason, so that none of it is lost. */
  async #edit(): Promise<void> {
    const original = this.#plan.use((session) => session.plan(undefined)?.write("markdown").text);
    let [title, text] = ["Edit the plan", original];
    for (;;) {
      text = await this.#ctx.ui.editor(title, text);
      if (text === undefined || text.trim() === original?.trim()) return;
      const file = Buffer.from(text);
      try {
        this.#plan.use((session, core) => core.person.edit(session, core.plans.Plan.read(file)));
        return;
      } catch (error) {
        if (this.#plan.isClosed) throw error;
        title = `The plan is unchanged: ${visible(messageOf(error))}`;
      }
    }
  }
}

function isSettled(plan: OpenSession): boolean {
  const waitsFor = plan.waitsFor();
  return waitsFor === "agent" || waitsFor === "nothing";
}

/** Asks until the person has decided, or has put it off. With nobody there, it only shows the plan. */
export function review(host: PlanMode, ctx: ExtensionContext): Promise<void> {
  return host.browser.whileReviewing(() => askUntilSettled(host, ctx));
}

async function askUntilSettled(host: PlanMode, ctx: ExtensionContext): Promise<void> {
  let edits: TableEdits | undefined;
  let changed = host.browser.nextChange;
  for (;;) {
    await host.refresh(ctx);
    const plan = host.plan(ctx);
    if (!plan) return;
    if (changed.aborted && isSettled(plan)) return;
    changed = host.browser.nextChange;
    const prompt = new ReviewPrompt(host, ctx, plan, edits);
    edits = prompt.edits;
    const [rows, choices, shownIn] = [prompt.rows(), prompt.choices(), plan.environment.model];
    if (Object.keys(choices).length === 0) return show(host.pi, ctx, rows);
    if (!ctx.hasUI) {
      show(host.pi, ctx, rows);
      const how = `open Pi in this folder, type /plans and choose ${plan.id}`;
      return say(ctx, `\nPi's print and JSON modes approve nothing. To decide, ${how}.`);
    }
    const options = [NOT_NOW, ...Object.keys(choices)];
    const { signal } = ctx;
    const picked = await choose(host.pi, ctx, {
      rows,
      question: prompt.question(),
      options,
      signal: AbortSignal.any([changed, ...(signal ? [signal] : [])]),
    });
    if (changed.aborted && !signal?.aborted) continue;
    if (picked === undefined || !Object.hasOwn(choices, picked) || plan.isClosed) {
      if (!edits.isEmpty) say(ctx, "Your edits to the table were not kept.", "warning");
      return;
    }
    // An RPC client can change the model while the question is open.
    if (host.plan(ctx)?.environment.model !== shownIn) continue;
    try {
      await choices[picked]?.();
      if (host.handoff || picked === "Pause" || isSettled(plan)) break;
    } catch (error) {
      if (plan.isClosed) throw error;
      say(ctx, visible(messageOf(error)), "warning");
    }
    if (signal?.aborted) break;
  }
  await host.refresh(ctx);
}
