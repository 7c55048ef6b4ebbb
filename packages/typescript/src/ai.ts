/** A gate as settings for Vercel's AI SDK. */
import {
  isStepCount,
  jsonSchema,
  type LanguageModelUsage,
  type StopCondition,
  tool,
  type ToolSet,
} from "ai";
import { fields, mistake, optional, text, wholeNumber } from "./checks.ts";
import { Gate } from "./gate.ts";

export interface GatedOptions {
  /** Your own system prompt. The gate's instructions follow it. */
  instructions?: string;
  /** The most requests to make to the model. The default is 100. */
  maxSteps?: number;
}

export interface GatedSettings {
  instructions: string;
  tools: ToolSet;
  stopWhen: StopCondition<ToolSet>[];
  onLanguageModelCallEnd: (event: { usage: LanguageModelUsage }) => void;
}

/** Spread these into `generateText`, `streamText` or a `ToolLoopAgent`, once the gate's tools are declared. */
export function gated(gate: Gate, options: GatedOptions = {}): GatedSettings {
  if (!(gate instanceof Gate)) throw mistake("gate", "a Gate", gate);
  fields({ instructions: optional(text), maxSteps: optional(wholeNumber(1, 1e9)) })(
    options,
    "options",
  );
  // The SDK would give a fault to the model as a tool's error, and go on.
  const faults: unknown[] = [];
  const hasStopped = (): boolean => {
    if (faults.length > 0) throw faults.splice(0)[0];
    return !gate.isActive;
  };

  const tools: ToolSet = {};
  for (const { name, description, parameters } of gate.tools()) {
    tools[name] = tool({
      description,
      inputSchema: jsonSchema<unknown>(parameters),
      async execute(args, { abortSignal }) {
        try {
          const reply = await gate.call(name, JSON.stringify(args), { signal: abortSignal });
          // As part of a result, the news stays in the conversation, which then only grows.
          return [reply.text, gate.news()].filter(Boolean).join("\n\n");
        } catch (fault) {
          if (!abortSignal?.aborted) faults.push(fault);
          throw fault;
        }
      },
    });
  }
  return {
    instructions: [options.instructions, gate.instructions].filter(Boolean).join("\n\n"),
    tools,
    stopWhen: [hasStopped, isStepCount(options.maxSteps ?? 100)],
    onLanguageModelCallEnd: ({ usage }) =>
      gate.reportUsage({
        input: usage.inputTokens ?? 0,
        cached: usage.inputTokenDetails.cacheReadTokens,
        output: usage.outputTokens ?? 0,
      }),
  };
}
