/** Carries an approval into a fresh session, which has a fresh copy of the extension. */
import { setTimeout as sleep } from "node:timers/promises";
import type { ExtensionCommandContext, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type ModelChoice, presentModel, useModel } from "./models.ts";
import type { Handoff, Mode, PlanMode } from "./plan-mode.ts";
import { by } from "./review.ts";
import { say } from "./screen.ts";

const CONNECTING_MS = 60_000;

interface Arrival extends Handoff {
  session: string;
  mode: Mode;
  model?: ModelChoice;
  /** The plan's tools that come from a server, which must connect again. */
  awaited: string[];
}

/** This is never stored, so no file can approve. */
const shared = globalThis as { countersignArrival?: Arrival };

/** `command` is run in the fresh session, and must call `arrive`. */
export async function handOff(
  host: PlanMode,
  ctx: ExtensionCommandContext,
  handoff: Handoff,
  command: string,
): Promise<void> {
  const { mode = { models: {} }, pi } = host;
  const model = presentModel(pi, ctx);
  const written = host.plan(ctx)?.use((session) => session.plan(undefined)?.write("json").text);
  const awaited = pi
    .getAllTools()
    .filter(({ name, namespace }) => namespace && written?.includes(JSON.stringify(name)))
    .map(({ name }) => name);
  const { cancelled } = await ctx.newSession({
    parentSession: ctx.sessionManager.getSessionFile(),
    async withSession(fresh) {
      const session = fresh.sessionManager.getSessionId();
      shared.countersignArrival = { ...handoff, session, mode, model, awaited };
      await fresh.sendUserMessage(command, { expandPromptTemplates: true });
    },
  });
  if (cancelled) {
    say(
      ctx,
      "No fresh session was started, so nothing is approved. Type /plan to decide again.",
      "warning",
    );
  }
}

export function takeArrival(ctx: ExtensionContext): Arrival | undefined {
  const arrival = shared.countersignArrival;
  if (arrival?.session !== ctx.sessionManager.getSessionId()) return undefined;
  delete shared.countersignArrival;
  return arrival;
}

/** Throws if the approval does not hold here. The plan is then still proposed. */
export async function arrive(
  host: PlanMode,
  ctx: ExtensionContext,
  arrival: Arrival,
): Promise<void> {
  host.keep({ ...arrival.mode, plan: arrival.plan });
  await useModel(host.pi, ctx, arrival.model);
  const isThere = (name: string): boolean => host.pi.getAllTools().some((it) => it.name === name);
  if (!arrival.awaited.every(isThere)) say(ctx, "Waiting for the plan's tools to connect.");
  const deadline = Date.now() + CONNECTING_MS;
  while (!arrival.awaited.every(isThere) && Date.now() < deadline) await sleep(50);

  const plan = host.plan(ctx);
  if (!plan || plan.environment.model !== arrival.model?.name) {
    throw new Error("The fresh session has another model, so nothing is approved.");
  }
  plan.approve(arrival.revision, by(ctx), arrival.edits);
}
