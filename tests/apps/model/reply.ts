/** Reads a chat completion, whether it came whole or as a stream. */
import type { Answer } from "../../support/model.ts";

interface Part {
  content?: string | null;
  tool_calls?: { index?: number; function?: { name?: string; arguments?: string } }[] | null;
}

interface Chunk {
  choices?: { message?: Part; delta?: Part; finish_reason?: string | null }[];
}

/** Text that is no JSON object is kept as it is. */
function parsed(text: string): object | string {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : text;
  } catch {
    return text;
  }
}

/** Gives nothing for a reply that was cut off. */
export function parseReply(body: string): Answer | undefined {
  const chunks = (body.match(/(?<=^data:).*/gm) ?? [body]).map(parsed);
  const choices = chunks.flatMap((chunk) => (chunk as Chunk).choices ?? []);
  if (!choices.some((choice) => choice.finish_reason ?? choice.message)) return undefined;
  const parts = choices.flatMap(({ message, delta }) => message ?? delta ?? []);
  const content = parts.map((part) => part.content ?? "").join("");
  const calls: { tool: string; args: string }[] = [];
  for (const { index, function: piece } of parts.flatMap((part) => part.tool_calls ?? [])) {
    // Some servers number no call, and start each with its name.
    const at = index ?? calls.length - (piece?.name ? 0 : 1);
    const call = (calls[at] ??= { tool: "", args: "" });
    call.tool ||= piece?.name ?? "";
    call.args += piece?.arguments ?? "";
  }
  const whole = calls.filter(Boolean).map(({ tool, args }) => ({ tool, args: parsed(args) }));
  return { ...(content && { content }), ...(whole.length > 0 && { calls: whole }) };
}
