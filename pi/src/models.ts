/** Swaps a planning model in for Pi's own, and back. */
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ModelUse } from "#countersign";
import { say } from "./screen.ts";

export interface ModelChoice {
  /** As `provider/id`. */
  name: string;
  thinking?: ReturnType<ExtensionAPI["getThinkingLevel"]>;
}

export interface Models {
  /** To go back to on leaving. */
  before?: ModelChoice;
  planner?: ModelChoice;
  /** Whether the planner is in. */
  isPlanning?: boolean;
  executor?: ModelChoice;
}

export function nameOf(model: { provider: string; id: string }): string {
  return `${model.provider}/${model.id}`;
}

export function modelNamed(ctx: ExtensionContext, name: string): ExtensionContext["model"] {
  return ctx.modelRegistry.getAll().find((it) => nameOf(it) === name);
}

/** Pi counts cached tokens apart from the input, and the journal counts them in it. */
export function modelUse(
  role: ModelUse["role"],
  usage: Record<"input" | "cacheRead" | "cacheWrite" | "output", number>,
): ModelUse {
  const { input, cacheRead, cacheWrite, output } = usage;
  return {
    role,
    requests: 1,
    input: BigInt(input + cacheRead + cacheWrite),
    cached: BigInt(cacheRead),
    output: BigInt(output),
  };
}

export function presentModel(pi: ExtensionAPI, ctx: ExtensionContext): ModelChoice | undefined {
  return ctx.model && { name: nameOf(ctx.model), thinking: pi.getThinkingLevel() };
}

export async function useModel(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  choice: ModelChoice | undefined,
): Promise<void> {
  if (!choice) return;
  const present = presentModel(pi, ctx)?.name;
  if (present !== choice.name) {
    const model = modelNamed(ctx, choice.name);
    if (!model || !(await pi.setModel(model))) {
      const fix = "Name one from pi --list-models as provider/id, or choose one with /model.";
      say(
        ctx,
        `Pi has no model ${choice.name} that it can use, so ${present} stays. ${fix}`,
        "error",
      );
      return;
    }
  }
  if (choice.thinking) pi.setThinkingLevel(choice.thinking);
}

/** Whichever model the person picks while one role is in keeps that role. */
export function swapped(models: Models, present: ModelChoice | undefined): Models {
  return models.isPlanning
    ? { ...models, isPlanning: false, planner: present }
    : { ...models, isPlanning: true, executor: present };
}
