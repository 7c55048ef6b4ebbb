/** The component's tools for the model, as Pi tools. */
import type {
  AgentToolResult,
  ExtensionToolContext,
  ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";
import type { Changes } from "./changes.ts";
import type { Definition, Progress, Toolkit } from "./component.ts";
import { draw, visible } from "./draw.ts";
import type { Gate } from "./gate.ts";
import type { PlanMode } from "./plan-mode.ts";
import { review } from "./review.ts";
import { show } from "./screen.ts";

type Answer = Parameters<Toolkit["goOn"]>[1];

async function carryOut(
  host: PlanMode,
  gate: Gate,
  changes: Changes,
  call: { id: string; tool: string; args: unknown },
  ctx: ExtensionToolContext,
): Promise<AgentToolResult<undefined>> {
  const plan = host.plan(ctx);
  if (!plan) throw new Error("No plan is open.");
  const answer = async (progress: Progress): Promise<Answer> => {
    if (progress.tag === "run-check") {
      return { tag: "ran", val: await gate.runCheck(plan, call.id, progress.val, ctx) };
    }
    if (progress.tag === "look-at-page") return { tag: "unobservable", val: "Pi has no browser." };
    await review(host, ctx);
    return { tag: "person" };
  };

  const before = plan.phase();
  const args = JSON.stringify(call.args);
  let progress = plan.use((session) => plan.toolkit.carryOut(session, call.tool, args));
  while (progress.tag !== "reply") {
    const given = await answer(progress);
    progress = plan.use((session) => plan.toolkit.goOn(session, given));
  }
  const amended = call.tool === "request_amendment" && (await changes.settleAmended(plan, ctx));
  const phase = plan.phase();
  const hasEnded = phase !== before && ["completed", "failed"].includes(phase);
  if (hasEnded) show(host.pi, ctx, draw(plan.tableView()));
  await host.refresh(ctx);
  const { text, refused, endsTurn } = progress.val;
  return {
    content: [{ type: "text", text: amended ? amended.text : text }],
    details: undefined,
    isError: amended ? !amended.isApplied : refused,
    terminate: endsTurn,
  };
}

export function ownTools(
  host: PlanMode,
  gate: Gate,
  changes: Changes,
): (definitions: Definition[]) => void {
  const registered = new Map<string, string>();
  return (definitions) => {
    for (const { name, description, parameters } of definitions) {
      if (registered.get(name) === description + parameters) continue;
      registered.set(name, description + parameters);
      host.pi.registerTool({
        name,
        label: name,
        description,
        parameters: JSON.parse(parameters) as ToolDefinition["parameters"],
        // They can ask the person, so no script may call them, and nothing runs beside them.
        exposure: "model-only",
        executionMode: "sequential",
        defaultActive: false,
        execute: (id, args, _signal, _onUpdate, ctx) =>
          carryOut(host, gate, changes, { id, tool: name, args }, ctx),
        // The card and the report show all of it, and better.
        renderCall: (_args, theme) => new Text(theme.fg("toolTitle", theme.bold(name)), 0, 0),
        renderResult({ content: [part] }, { expanded }, theme, { isError }) {
          const text = visible(part?.type === "text" ? part.text : "");
          const shown = expanded || isError ? text : (text.split("\n")[0] ?? "");
          return new Text(theme.fg("toolOutput", shown), 0, 0);
        },
      });
    }
  };
}
