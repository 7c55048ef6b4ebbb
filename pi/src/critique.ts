/** Asks a reviewer model for advice on the proposal. The prompt is the component's, and the advice changes nothing. */
import { BorderedLoader, type ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { OpenSession } from "#countersign";
import { modelNamed, modelUse, nameOf } from "./models.ts";
import type { PlanMode } from "./plan-mode.ts";
import { say } from "./screen.ts";

/** In the terminal, Escape aborts the work. */
async function whileShowing<T>(
  ctx: ExtensionContext,
  text: string,
  work: (signal?: AbortSignal) => Promise<T>,
): Promise<T> {
  if (ctx.mode !== "tui") {
    say(ctx, text);
    return work(ctx.signal);
  }
  const { result } = await ctx.ui.custom<{ result: Promise<T> }>((tui, theme, _keys, done) => {
    const loader = new BorderedLoader(tui, theme, text);
    const result = work(AbortSignal.any([loader.signal, ...(ctx.signal ? [ctx.signal] : [])]));
    const end = (): void => done({ result });
    result.then(end, end);
    return loader;
  });
  return result;
}

export async function critique(
  host: PlanMode,
  ctx: ExtensionContext,
  plan: OpenSession,
): Promise<void> {
  const { reviewerModel } = host.settings;
  const model = reviewerModel === undefined ? ctx.model : modelNamed(ctx, reviewerModel);
  if (!model) {
    const fix = "Set reviewerModel to one from pi --list-models, as provider/id.";
    throw new Error(
      `Pi has no model ${reviewerModel ?? "at present"} to ask for a critique. ${fix}`,
    );
  }
  const { revision, system, message } = plan.use((session, { tooling }) =>
    tooling.critiquePrompt(session),
  );
  const messages = [{ role: "user" as const, content: message, timestamp: Date.now() }];
  const { content, stopReason, errorMessage, usage } = await whileShowing(
    ctx,
    `Asking ${nameOf(model)} for a critique…`,
    (signal) =>
      ctx.modelRegistry
        .streamSimple(model, { systemPrompt: system, messages }, { signal })
        .result(),
  );
  if (stopReason === "aborted") return;
  if (stopReason === "error") throw new Error(`${nameOf(model)} gave no critique: ${errorMessage}`);

  host.pi.appendUsage({ kind: "critique", provider: model.provider, model: model.id, usage });
  const reply = content.map((part) => (part.type === "text" ? part.text : "")).join("");
  plan.use((session, { tooling }) => {
    session.reportModelUse(modelUse("reviewer", usage));
    tooling.reportCritique(session, revision, reply.toWellFormed(), stopReason === "length");
  });
}
