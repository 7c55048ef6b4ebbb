/** "Approve, compact, then run". The approval comes last, so that stopping the compaction approves nothing. */
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { visible } from "./draw.ts";
import type { Handoff, PlanMode } from "./plan-mode.ts";
import { by } from "./review.ts";
import { say } from "./screen.ts";

/** Pi tells these apart from a failure only by their words. */
const NOTHING_TO_DO = /^(Nothing to compact|Already compacted)/;

/** Throws if nothing was approved. The plan is then still proposed. */
export async function compactAndApprove(
  host: PlanMode,
  ctx: ExtensionContext,
  handoff: Handoff,
): Promise<void> {
  const model = host.plan(ctx)?.environment.model;
  const error = await new Promise<Error | undefined>((resolve) =>
    ctx.compact({ onComplete: () => resolve(undefined), onError: resolve }),
  );
  if (error && !NOTHING_TO_DO.test(error.message)) {
    throw new Error(
      `The conversation was not compacted, so nothing is approved. ${visible(error.message)}`,
    );
  }
  if (error) say(ctx, "The conversation is short enough already, so the plan runs with all of it.");
  const plan = host.plan(ctx);
  if (plan?.id !== handoff.plan || plan.environment.model !== model) {
    throw new Error("The plan or the model changed during the compaction, so nothing is approved.");
  }
  plan.approve(handoff.revision, by(ctx), handoff.edits);
}
