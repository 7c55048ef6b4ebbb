/** Puts the component's words before the model. */
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { OpenPlan } from "./open-plan.ts";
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
  plan?.use(() => plan.toolkit.startConversation());
  return hidden(plan?.takeNews() ?? "");
}

/** Nothing that was sent is changed or taken out, since that would defeat the provider's cache. */
export function registerPrompts(host: PlanMode): void {
  const { pi } = host;
  const openPlan = (ctx: ExtensionContext): OpenPlan | undefined =>
    host.isOpen ? host.plan(ctx) : undefined;

  pi.on("before_agent_start", (_event, ctx) => {
    const plan = openPlan(ctx);
    const news = plan?.phase() === "running" ? plan.takeNews() : "";
    return news ? { message: hidden(news) } : undefined;
  });

  pi.on("turn_end", ({ toolResults, entries }, ctx) => {
    const plan = toolResults.length > 0 ? openPlan(ctx) : undefined;
    const news = plan?.phase() === "running" ? plan.takeNews() : "";
    if (!news) return undefined;
    return { entries: [...entries, { type: "custom_message", ...hidden(news) }] };
  });

  pi.on("session_compact", (_event, ctx) => openPlan(ctx)?.noteCompaction());

  // After a compaction in the middle of a run, a request comes before the next chance to add an entry.
  pi.on("context", ({ messages }, ctx) => {
    const plan = openPlan(ctx);
    if (!plan?.isOutOfConversation) return undefined;
    const pinned = plan.use((session, core) => core.tooling.pinned(session));
    if (!pinned) return undefined;
    return {
      messages: [...messages, { role: "custom", timestamp: Date.now(), ...hidden(pinned) }],
    };
  });

  // A plan with a ledger adds an argument to Pi's own tools.
  pi.on("context_with_system", ({ messages }, ctx) => {
    const plan = openPlan(ctx);
    if (!plan?.view().ledger) return undefined;
    const offered = plan.use((session) => plan.toolkit.offered(session));
    const schemas = new Map(offered.map(({ name, parameters }) => [name, parameters]));
    return {
      messages: messages.map((message) => {
        if (message.role !== "system" || !message.toolsAdded) return message;
        const toolsAdded = message.toolsAdded.map((tool) => {
          const schema = schemas.get(tool.name);
          return schema
            ? { ...tool, parameters: JSON.parse(schema) as typeof tool.parameters }
            : tool;
        });
        return { ...message, toolsAdded };
      }),
    };
  });
}
