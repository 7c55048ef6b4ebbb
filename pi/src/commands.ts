/** `/plan`, `/plans` and `/plan-table`. */
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import type { ExtensionCommandContext, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { isOver, messageOf, type Phase, type TableView, withCore } from "#countersign";
import { draw, standing, table, visible } from "./draw.ts";
import { environmentOf } from "./environment.ts";
import { arrive, handOff, takeArrival } from "./fresh.ts";
import { planStore } from "./places.ts";
import type { PlanMode } from "./plan-mode.ts";
import { statusMessage } from "./prompts.ts";
import { review } from "./review.ts";
import { say, show } from "./screen.ts";

const PLAN = "Plan first, and hold the agent to what you approve. /plan off leaves";
const PLANS = "List this folder's plans, and open one";
const TABLE = "Show the plan's table of changes, or with a file name save it as CSV";

const canGoOn = (phase: Phase): boolean => phase === "failed" || !isOver(phase);

/** Pi numbers a command when another extension has one of the same name. */
function planCommand(host: PlanMode): string {
  const command = host.pi.getCommands().find(({ description }) => description === PLAN);
  return `/${command?.name}`;
}

/** Only a command can start a session, and only while Pi is idle. */
export function handOffSoon(host: PlanMode): void {
  host.pi.sendUserMessage(planCommand(host), { expandPromptTemplates: true });
}

function goOn(host: PlanMode, ctx: ExtensionContext): void {
  host.pi.sendMessage(statusMessage(host, ctx), { triggerTurn: true });
}

async function reviewAndGoOn(host: PlanMode, ctx: ExtensionContext): Promise<void> {
  const head = (): string | undefined => host.plan(ctx)?.use((session) => session.head().hash);
  const before = head();
  await review(host, ctx);
  const phase = host.plan(ctx)?.phase();
  if (head() !== before && (phase === "running" || phase === "planning")) goOn(host, ctx);
}

async function plan(host: PlanMode, words: string, ctx: ExtensionCommandContext): Promise<void> {
  const arrival = takeArrival(ctx);
  if (arrival) {
    try {
      await arrive(host, ctx, arrival);
    } catch (error) {
      say(ctx, visible(messageOf(error)), "warning");
      return reviewAndGoOn(host, ctx);
    }
    return goOn(host, ctx);
  }
  // The person has chosen a fresh session, which is started once this returns.
  if (host.handoff) return;
  if (words === "off") {
    if (!host.mode) return say(ctx, "Plan mode is off already.");
    await host.leave(ctx);
    const content = "Plan mode is off. Calls are no longer checked against a plan.";
    return host.pi.sendMessage({ customType: "countersign", content, display: true });
  }
  host.enter(ctx);
  if (words !== "") {
    host.start(ctx, words);
    await host.refresh(ctx);
    if (ctx.hasUI) return host.pi.sendUserMessage(words);
    // Print mode ends when this command returns, and only this kind of message can be waited for.
    host.pi.sendMessage(
      { customType: "request", content: words, display: true },
      { triggerTurn: true },
    );
    return ctx.waitForIdle();
  }
  const phase = host.plan(ctx)?.phase() ?? "planning";
  if (phase !== "planning" && canGoOn(phase)) return reviewAndGoOn(host, ctx);
  await host.refresh(ctx);
  say(
    ctx,
    "Plan mode is on. Say what you want done. Until you approve a plan, the agent changes nothing.",
  );
}

/** By the line that describes each. One that cannot be read has no view. */
function storedPlans(
  host: PlanMode,
  ctx: ExtensionContext,
): Map<string, { id: string; shown?: TableView }> {
  const environment = environmentOf(host.pi, ctx);
  const found = new Map<string, { id: string; shown?: TableView }>();
  const store = planStore();
  for (const id of store.ids()) {
    try {
      if (store.workspaceOf(id) !== environment.workspace) continue;
      const { entries, head } = store.read(id);
      const shown = withCore(({ sessions }) => {
        const session = sessions.Session.open(entries, head, environment, "inspect");
        const view = session.tableView();
        session[Symbol.dispose]();
        return view;
      });
      const title = (shown.view.card?.title ?? shown.view.request).replace(/\s+/g, " ");
      const brief = title.length > 60 ? `${title.slice(0, 60).toWellFormed()}…` : title;
      found.set(`${id}  ${standing(shown)}  ${brief}`, { id, shown });
    } catch (error) {
      found.set(visible(`${id}  unreadable  ${messageOf(error)}`), { id });
    }
  }
  return found;
}

async function plans(host: PlanMode, ctx: ExtensionCommandContext): Promise<void> {
  const found = storedPlans(host, ctx);
  if (found.size === 0) return say(ctx, "This folder has no plans yet. Type /plan to make one.");
  if (!ctx.hasUI) return say(ctx, [...found.keys()].join("\n"));
  const picked = found.get((await ctx.ui.select("This folder's plans", [...found.keys()])) ?? "");
  if (!picked) return;
  const { id, shown } = picked;
  if (shown && !canGoOn(shown.view.phase)) return show(host.pi, ctx, draw(shown));
  host.open(ctx, id);
  await reviewAndGoOn(host, ctx);
}

function showTable(host: PlanMode, file: string, ctx: ExtensionContext): void {
  const rows = host.plan(ctx)?.tableView().changes ?? [];
  if (rows.length === 0) return say(ctx, "No plan with a table of changes is open.");
  if (file === "") return show(host.pi, ctx, table("Changes", rows));
  const path = resolve(ctx.cwd, file);
  writeFileSync(
    path,
    withCore(({ plans }) => plans.tableCsv(rows)),
    { flag: "wx" },
  );
  say(ctx, visible(`The table is saved in ${path}.`));
}

export function registerCommands(host: PlanMode): void {
  const register = (
    name: string,
    description: string,
    work: (words: string, ctx: ExtensionCommandContext) => Promise<void>,
  ): void =>
    host.pi.registerCommand(name, {
      description,
      async handler(words, ctx) {
        if (!ctx.isIdle()) {
          return say(
            ctx,
            `The agent is at work. Stop it with Escape, then type /${name} again.`,
            "warning",
          );
        }
        try {
          await work(words.trim(), ctx);
        } catch (error) {
          say(ctx, visible(messageOf(error)), "error");
        }
        const { handoff } = host;
        host.handoff = undefined;
        if (handoff) await handOff(host, ctx, handoff, planCommand(host));
      },
    });
  register("plan", PLAN, (words, ctx) => plan(host, words, ctx));
  register("plans", PLANS, (_words, ctx) => plans(host, ctx));
  // It decides nothing, so it also works while the agent is at work.
  host.pi.registerCommand("plan-table", {
    description: TABLE,
    handler(words, ctx) {
      try {
        showTable(host, words.trim(), ctx);
      } catch (error) {
        say(ctx, visible(messageOf(error)), "error");
      }
      return Promise.resolve();
    },
  });
}
