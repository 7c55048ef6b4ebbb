/** How much was sent to a model, and how much of it a prefix cache could have reused. */
import type { ChatRequest } from "../../support/model.ts";

export interface Traffic {
  requests: number;
  characters: number;
  /** The characters with which a request starts as the one before it did. */
  reusable: number;
}

/** JSON as Python's `json.dumps` writes it, so that the figures match those of a relay's log. */
function spelled(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(spelled).join(", ")}]`;
  if (typeof value === "object" && value !== null) {
    const pairs = Object.entries(value).map(([key, it]) => `${spelled(key)}: ${spelled(it)}`);
    return `{${pairs.join(", ")}}`;
  }
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[^ -~]/g, escape);
}

function commonStart(one: string, other: string): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length += 1;
  return length;
}

export function trafficOf(requests: ChatRequest[]): Traffic {
  const texts = requests.map(({ tools = [], messages }) => spelled(tools) + spelled(messages));
  return {
    requests: texts.length,
    characters: texts.reduce((sum, text) => sum + text.length, 0),
    reusable: texts.reduce((sum, text, at) => sum + commonStart(text, texts[at - 1] ?? ""), 0),
  };
}
