/** Puts the component's words before the model. */
import type { ContextEvent, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { PlanMode } from "./plan-mode.ts";

const PINNED = "countersign-pinned";

type Message = ContextEvent["messages"][number];

function pinnedText(message: Message): unknown {
  return message.role === "custom" && message.customType === PINNED ? message.content : undefined;
}

function isCurrent(messages: Message[], content: string): boolean {
  return messages.map(pinnedText).findLast(Boolean) === content;
}

export interface Hidden {
  customType: string;
  content: string;
  display: false;
}

/** Where the plan stands, for when the person has acted between the model's turns. */
export function statusMessage(host: PlanMode, ctx: ExtensionContext): Hidden {
  const content = host.plan(ctx)?.use((session, core) => core.tooling.status(session)) ?? "";
  return { customType: "countersign-status", content, display: false };
}

export function registerPrompts(host: PlanMode): void {
  const { pi } = host;
  const pinned = (ctx: ExtensionContext): Hidden => {
    const plan = host.isOpen ? host.plan(ctx) : undefined;
    const content = plan?.use((session, core) => core.tooling.pinned(session)) ?? "";
    return { customType: PINNED, content, display: false };
  };

  // A block that moved with each request would defeat the provider's cache, so each change is appended for good.
  pi.on("turn_end", ({ toolResults, context, entries }, ctx) => {
    const block = pinned(ctx);
    if (toolResults.length === 0 || !block.content) return undefined;
    if (isCurrent(context.contextMessages, block.content)) return undefined;
    return { entries: [...entries, { type: "custom_message", ...block }] };
  });

  // This puts the block back after a compaction, and takes every copy out once no approval stands.
  pi.on("context", ({ messages }, ctx) => {
    const block = pinned(ctx);
    if (!block.content) {
      const kept = messages.filter((message) => !pinnedText(message));
      return kept.length < messages.length ? { messages: kept } : undefined;
    }
    if (isCurrent(messages, block.content)) return undefined;
    return { messages: [...messages, { role: "custom", timestamp: Date.now(), ...block }] };
  });

  // A plan with a ledger adds an argument to Pi's own tools.
  pi.on("context_with_system", ({ messages }, ctx) => {
    const plan = host.isOpen ? host.plan(ctx) : undefined;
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
