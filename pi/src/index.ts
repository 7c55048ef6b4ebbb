/** Countersign for the Pi coding agent. Every rule is in the component; this only observes, asks and draws. */
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf, withCore } from "#countersign";
import { refuseChanges } from "./broken.ts";
import { Changes } from "./changes.ts";
import { handOffSoon, registerCommands } from "./commands.ts";
import { visible } from "./draw.ts";
import { Gate } from "./gate.ts";
import { guardNote, SKILL } from "./guard.ts";
import { modelUse } from "./models.ts";
import { ownTools } from "./own-tools.ts";
import { PACKAGE } from "./places.ts";
import { PlanMode } from "./plan-mode.ts";
import { type Hidden, registerPrompts, statusMessage } from "./prompts.ts";
import { registerRecords } from "./records.ts";
import { review } from "./review.ts";
import { registerSheets, say } from "./screen.ts";
import { readSettings, type Settings, settingsFile } from "./settings.ts";
import { Shell } from "./shell.ts";

/** A message starts a plan if there is none, and otherwise first brings up whatever waits for the person. */
async function receive(
  host: PlanMode,
  prompt: string,
  ctx: ExtensionContext,
): Promise<Hidden | undefined> {
  host.request = prompt;
  host.endUnplanned(ctx);
  const plan = host.plan(ctx);
  if (!plan || plan.isOver()) {
    if (host.guard) host.forgetPlan();
    else host.start(ctx, prompt);
  } else if (plan.waitsFor() !== "agent") {
    if (ctx.hasUI) await review(host, ctx);
    if (host.handoff) ctx.abort();
    return statusMessage(host, ctx);
  }
  return undefined;
}

function followRuns(host: PlanMode, guidance: string): void {
  const { pi } = host;
  pi.on("before_agent_start", async (event, ctx) => {
    if (!host.mode) return undefined;
    event.systemPromptOptions.sections.countersign = host.guard ? guardNote(host.guard) : guidance;
    try {
      const message =
        event.messageType === "user" ? await receive(host, event.prompt, ctx) : undefined;
      await host.refresh(ctx);
      return { message };
    } catch (error) {
      say(ctx, messageOf(error), "error");
      return ctx.abort();
    }
  });
  // Tools can arrive in the middle of a run, and a plan must be able to name them.
  pi.on("turn_end", async (_event, ctx) => {
    if (host.isOpen || host.guard) await host.refresh(ctx);
  });
  pi.on("message_end", ({ message }, ctx) => {
    if (message.role !== "assistant" || !host.isOpen) return;
    const plan = host.plan(ctx);
    if (!plan || plan.isOver()) return;
    const used = modelUse(plan.phase() === "planning" ? "planner" : "executor", message.usage);
    try {
      plan.use((session) => session.reportModelUse(used));
    } catch (error) {
      say(ctx, messageOf(error), "error");
    }
  });
  pi.on("agent_settled", async ({ aborted }, ctx) => {
    if (host.handoff) return handOffSoon(host);
    if (host.isOpen) host.endUnplanned(ctx);
    const plan = host.isOpen ? host.plan(ctx) : undefined;
    if (!plan) return;
    if (aborted) plan.pause();
    await host.refresh(ctx);
    if (plan.phase() === "running")
      say(ctx, "The plan is not finished. Tell the agent to go on, or type /plan.");
    else if (ctx.hasUI && plan.waitsFor() !== "agent" && !plan.isOver()) {
      say(ctx, "The plan waits for you. Type /plan when you are ready.");
    }
  });
}

/** The person can also allow a command's refused changes between the agent's runs. */
function followAmendments(host: PlanMode, changes: Changes): void {
  host.pi.on("before_agent_start", async (_event, ctx) => {
    const plan = host.isOpen ? host.plan(ctx) : undefined;
    const settled = plan && (await changes.settleAmended(plan, ctx));
    if (!settled) return undefined;
    return {
      message: { customType: "countersign", content: visible(settled.text), display: true },
    };
  });
}

/** Only where tools are guarded can the agent propose a plan unasked. */
function offerSkill(host: PlanMode): void {
  const { pi } = host;
  let hasCheckedNames = false;
  pi.on("resources_discover", () => ({ skillPaths: [SKILL] }));
  pi.on("before_agent_start", ({ systemPromptOptions: options }, ctx) => {
    // Plan mode has the component's own guidance, and lets no file of this extension be read.
    if (host.isPlanMode)
      options.skills = options.skills.filter(({ filePath }) => filePath !== SKILL);
    if (hasCheckedNames || !host.guard) return;
    hasCheckedNames = true;
    const known = pi.getAllTools().map(({ name }) => name);
    const unknown = host.guard.tools.filter((name) => !known.includes(name));
    if (unknown.length === 0) return;
    const fix = `If that is a misspelling, mend guardedTools in ${settingsFile()}.`;
    say(ctx, visible(`Pi has no tool ${unknown.join(", ")} to guard so far. ${fix}`), "warning");
  });
}

function followSessions(host: PlanMode): void {
  const { pi } = host;
  pi.on("session_start", async (_event, ctx) => {
    host.restore(ctx);
    if (host.mode) await host.refresh(ctx);
  });
  pi.on("session_tree", async (_event, ctx) => {
    host.putAway();
    // A fork takes only its own branch with it.
    if (host.mode) host.keep();
    await host.refresh(ctx);
  });
  pi.on("model_select", (_event, ctx) => {
    if (host.isOpen) host.showStatus(ctx);
  });
  pi.on("session_shutdown", () => host.shutDown());
}

export default function countersign(pi: ExtensionAPI): void {
  pi.registerFlag("plan-model", {
    type: "string",
    description: "The model that writes plans, as provider/id",
  });
  registerSheets(pi);
  let guidance: string;
  try {
    guidance = withCore(({ tooling }) => tooling.guidance());
  } catch (error) {
    const fix = `Install the extension in ${PACKAGE} again, or remove it.`;
    return refuseChanges(pi, "component", `${messageOf(error)}\n${fix}`);
  }
  let settings: Settings;
  try {
    settings = readSettings();
  } catch (error) {
    return refuseChanges(pi, "settings", visible(messageOf(error)));
  }

  const host = new PlanMode(pi, settings);
  const gate = new Gate(host);
  const changes = new Changes(gate);
  const shell = new Shell(host, gate, changes);
  host.register = ownTools(host, gate, changes);
  host.offerShell = (ctx) => shell.offer(ctx);
  pi.on("tool_call", (event, ctx) => gate.admit(event, ctx));
  pi.on("tool_result", (event) => gate.screen(event));
  pi.on("tool_execution_end", (event, ctx) => gate.ended(event, ctx));
  followSessions(host);
  followRuns(host, guidance);
  followAmendments(host, changes);
  registerPrompts(host);
  registerCommands(host);
  registerRecords(host);
  if (host.guard) offerSkill(host);
}
