/** `/plan`, `/plans` and the shortcut. */
import type { ExtensionCommandContext, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf, type WaitsFor } from "#countersign";
import { compactAndApprove } from "./compacted.ts";
import { draw, standing, visible } from "./draw.ts";
import { arrive, handOff, takeArrival } from "./fresh.ts";
import type { PlanMode } from "./plan-mode.ts";
import { statusMessage } from "./prompts.ts";
import { review } from "./review.ts";
import { say, show } from "./screen.ts";
import { StoredPlans } from "./stored.ts";

const PLAN = "Plan first, and hold the agent to what you approve. /plan off leaves";
const PLANS = "List this folder's plans, and open one";
const SHORTCUT = "Enter or leave plan mode, or bring up the plan that is under way";

/** Pi numbers a command when another extension has one of the same name. */
function planCommand(host: PlanMode): string {
  const command = host.pi.getCommands().find(({ description }) => description === PLAN);
  return `/${command?.name}`;
}

/** Only a command can start a session, and only while Pi is idle. A compaction must wait for that too. */
export function handOffSoon(host: PlanMode): void {
  host.pi.sendUserMessage(planCommand(host), { expandPromptTemplates: true });
}

function goOn(host: PlanMode, ctx: ExtensionContext): void {
  host.pi.sendMessage(statusMessage(host, ctx), { triggerTurn: true });
}

/** What the person does in the page starts and stops the agent, as it would in Pi. */
async function followPage(host: PlanMode, ctx: ExtensionContext): Promise<void> {
  await host.refresh(ctx);
  const hasWork = host.plan(ctx)?.waitsFor() === "agent";
  if (hasWork && ctx.isIdle()) goOn(host, ctx);
  else if (!hasWork && !ctx.isIdle()) ctx.abort();
}

async function reviewAndGoOn(host: PlanMode, ctx: ExtensionContext): Promise<void> {
  const head = (): string | undefined => host.plan(ctx)?.use((session) => session.head().hash);
  const before = head();
  await review(host, ctx);
  if (head() !== before && host.plan(ctx)?.waitsFor() === "agent") goOn(host, ctx);
}

/** Whether there is a plan to review, answer, pause, resume or retry. */
function isUnderWay(host: PlanMode, ctx: ExtensionContext): boolean {
  const plan = host.plan(ctx);
  return plan !== undefined && plan.phase() !== "planning" && plan.waitsFor() !== "nothing";
}

/** An approval that had to wait may no longer hold, and the person is then asked again. */
async function approveAndGoOn(
  host: PlanMode,
  ctx: ExtensionContext,
  approve: () => Promise<void>,
): Promise<void> {
  try {
    await approve();
  } catch (error) {
    say(ctx, visible(messageOf(error)), "warning");
    return reviewAndGoOn(host, ctx);
  }
  goOn(host, ctx);
}

async function leave(host: PlanMode, ctx: ExtensionContext): Promise<void> {
  const isOff = !host.isPlanMode && host.mode?.plan === undefined;
  if (!isOff) await host.leave(ctx);
  const guarded =
    host.guard && `Only these tools are checked against a plan: ${host.guard.tools.join(", ")}.`;
  if (isOff) return say(ctx, `Plan mode is off already. ${guarded ?? ""}`.trimEnd());
  const content = `Plan mode is off. ${guarded ?? "Calls are no longer checked against a plan."}`;
  host.pi.sendMessage({ customType: "countersign", content, display: true });
}

async function plan(host: PlanMode, words: string, ctx: ExtensionCommandContext): Promise<void> {
  const arrival = takeArrival(ctx);
  if (arrival) return approveAndGoOn(host, ctx, () => arrive(host, ctx, arrival));
  // The person has chosen a fresh session or a compaction, which is started once this returns.
  if (host.handoff) return;
  if (words === "off") return leave(host, ctx);
  if (words === "" && isUnderWay(host, ctx)) return reviewAndGoOn(host, ctx);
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
  await host.refresh(ctx);
  say(
    ctx,
    "Plan mode is on. Say what you want done. Until you approve a plan, the agent changes nothing.",
  );
}

/** By the line that describes each. One that cannot be read has only its id. */
function storedPlans(
  host: PlanMode,
  ctx: ExtensionContext,
): Map<string, { id: string; waitsFor?: WaitsFor }> {
  const stored = new StoredPlans(host, ctx);
  const found = new Map<string, { id: string; waitsFor?: WaitsFor }>();
  for (const id of stored.ids()) {
    try {
      const [shown, waitsFor] = stored.inspect(
        id,
        (session) => [session.tableView(), session.waitsFor()] as const,
      );
      // A guarded call was made, and no plan was proposed. /plan-log has those.
      if (shown.view.phase === "answered") continue;
      const title = (shown.view.card?.title ?? shown.view.request).replace(/\s+/g, " ");
      const brief = title.length > 60 ? `${title.slice(0, 60).toWellFormed()}…` : title;
      found.set(`${id}  ${standing(shown)}  ${brief}`, { id, waitsFor });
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
  const { id, waitsFor } = picked;
  if (waitsFor === "nothing")
    return show(host.pi, ctx, new StoredPlans(host, ctx).inspect(id, draw));
  host.open(ctx, id);
  await reviewAndGoOn(host, ctx);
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
          while (host.handoff?.start === "compacted") {
            const { handoff } = host;
            host.handoff = undefined;
            await approveAndGoOn(host, ctx, () => compactAndApprove(host, ctx, handoff));
          }
        } catch (error) {
          say(ctx, visible(messageOf(error)), "error");
        }
        const { handoff } = host;
        host.handoff = undefined;
        if (handoff?.start === "fresh") await handOff(host, ctx, handoff, planCommand(host));
      },
    });
  host.browser.follow = (ctx) => followPage(host, ctx);
  register("plan", PLAN, (words, ctx) => plan(host, words, ctx));
  register("plans", PLANS, (_words, ctx) => plans(host, ctx));
  host.pi.registerShortcut("ctrl+alt+p", {
    description: SHORTCUT,
    handler(ctx) {
      if (!ctx.isIdle())
        return say(ctx, "The agent is at work. Stop it with Escape first.", "warning");
      const leaves = host.isPlanMode && !(host.isOpen && isUnderWay(host, ctx));
      host.pi.sendUserMessage(planCommand(host) + (leaves ? " off" : ""), {
        expandPromptTemplates: true,
      });
    },
  });
}
