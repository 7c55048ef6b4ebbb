/** Puts the component's words before the model. */
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { OpenSession } from "#countersign";
import type { PlanMode } from "./plan-mode.ts";

const NEWS = "countersign-news";

export interface Hidden {
  customType: string;
  content: string;
  display: false;
}

function hidden(content: string): Hidden {
  return { customType: NEWS, content, display: false };
}

/** Where the plan stands, whole, for when the person has acted between the model's turns. */
export function statusMessage(host: PlanMode, ctx: ExtensionContext): Hidden {
  const plan = host.plan(ctx);
  plan?.startConversation();
  return hidden(plan?.takeNews() ?? "");
}

/** Pi checks a call against the tool's own schema, so one that forbids other arguments cannot take the row. */
function withRow<T extends object>(schema: T, offered: string | undefined): T {
  const isClosed = "additionalProperties" in schema && schema.additionalProperties === false;
  return offered === undefined || isClosed ? schema : (JSON.parse(offered) as T);
}

/** Nothing that was sent is changed or taken out, since that would defeat the provider's cache. */
export function registerPrompts(host: PlanMode): void {
  const { pi } = host;
  const openPlan = (ctx: ExtensionContext): OpenSession | undefined =>
    host.isOpen ? host.plan(ctx) : undefined;

  const newsOfRun = (ctx: ExtensionContext): string => {
    const plan = openPlan(ctx);
    return plan?.phase() === "running" ? plan.takeNews() : "";
  };
  let requestFollows = false;

  pi.on("before_agent_start", (_event, ctx) => {
    const news = newsOfRun(ctx);
    return news ? { message: hidden(news) } : undefined;
  });

  pi.on("turn_end", ({ toolResults, entries }, ctx) => {
    requestFollows = toolResults.length > 0;
    const news = requestFollows ? newsOfRun(ctx) : "";
    if (!news) return undefined;
    return { entries: [...entries, { type: "custom_message", ...hidden(news) }] };
  });
  pi.on("agent_end", () => void (requestFollows = false));

  pi.on("session_compact", ({ willRetry }, ctx) => {
    openPlan(ctx)?.startConversation();
    // At any other time, a message would set an agent going that has stopped.
    const goesOn = !ctx.isIdle() && (requestFollows || willRetry || ctx.hasPendingMessages());
    const news = goesOn ? newsOfRun(ctx) : "";
    if (news) pi.sendMessage(hidden(news), { deliverAs: "steer" });
  });

  // Any plan may have a ledger, so Pi's tools take its argument from the first request on.
  pi.on("context_with_system", ({ messages }, ctx) => {
    if (!host.isOpen && !host.guard) return undefined;
    const checked = host.tools(ctx).host.filter(({ name }) => host.checks(name));
    const schemas = new Map(checked.map(({ name, parameters }) => [name, parameters]));
    return {
      messages: messages.map((message) => {
        if (message.role !== "system" || !message.toolsAdded) return message;
        const toolsAdded = message.toolsAdded.map((tool) => ({
          ...tool,
          parameters: withRow(tool.parameters, schemas.get(tool.name)),
        }));
        return { ...message, toolsAdded };
      }),
    };
  });
}
