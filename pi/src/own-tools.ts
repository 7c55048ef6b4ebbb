/** The component's tools for the model, as Pi tools. */
import type {
  AgentToolResult,
  ExtensionToolContext,
  ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";
import type { Definition } from "#countersign";
import type { Changes } from "./changes.ts";
import { draw, visible } from "./draw.ts";
import type { Gate } from "./gate.ts";
import type { PlanMode } from "./plan-mode.ts";
import { review } from "./review.ts";
import { show } from "./screen.ts";

async function carryOut(
  host: PlanMode,
  gate: Gate,
  changes: Changes,
  call: { id: string; tool: string; args: unknown },
  ctx: ExtensionToolContext,
): Promise<AgentToolResult<undefined>> {
  const plan = host.planForCall(ctx);
  if (!plan) throw new Error("No plan is open.");
  const before = plan.phase();
  const { text, refused, endsTurn } = await plan.carryOut(call.tool, JSON.stringify(call.args), {
    askPerson: () => review(host, ctx),
    runCheck: (check) => gate.runCheck(plan, call.id, check, ctx),
  });
  const amended = call.tool === "request_amendment" && (await changes.settleAmended(plan, ctx));
  const phase = plan.phase();
  const hasEnded = phase !== before && ["completed", "failed"].includes(phase);
  if (hasEnded) show(host.pi, ctx, plan.use(draw));
  await host.refresh(ctx);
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
