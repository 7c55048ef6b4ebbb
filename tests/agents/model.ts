/** A scripted model on loopback that speaks to Claude Code, Gemini CLI and Codex, each in its own API. */
import type { ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { serve } from "../support/loopback.ts";

/** `args` as text is the input of a free-form tool. */
export type Call = [tool: string, args: object | string, namespace?: string];

/** Gives the next calls, from the whole request as JSON text. None ends the turn. */
export type Script = (request: string) => Call[] | Promise<Call[]>;

let lastId = 0;
const newId = (): string => `call_${(lastId += 1)}`;

function anthropic(calls: Call[]): object[] {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = {
    id: newId(),
    type: "message",
    role: "assistant",
    model: "m",
    content: [],
    usage,
  };
  const blocks = calls.map(([name, args]) => [
    { type: "tool_use", id: newId(), name, input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify(args) },
  ]);
  const ending = [
    { type: "text", text: "" },
    { type: "text_delta", text: "Done." },
  ];
  return [
    { type: "message_start", message },
    ...(calls.length > 0 ? blocks : [ending]).flatMap(([content_block, delta], index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    {
      type: "message_delta",
      delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" },
      usage,
    },
    { type: "message_stop" },
  ];
}

function gemini(calls: Call[]): object[] {
  const asked = calls.map(([name, args]) => ({ functionCall: { name, args } }));
  const content = { role: "model", parts: calls.length > 0 ? asked : [{ text: "Done." }] };
  return [{ candidates: [{ content, finishReason: "STOP" }] }];
}

function responses(calls: Call[]): object[] {
  const asked = calls.map(([name, args, namespace]) =>
    typeof args === "string"
      ? { type: "custom_tool_call", call_id: newId(), name, input: args }
      : {
          type: "function_call",
          call_id: newId(),
          name,
          namespace,
          arguments: JSON.stringify(args),
        },
  );
  const ending = {
    type: "message",
    role: "assistant",
    content: [{ type: "output_text", text: "Done." }],
  };
  return [
    { type: "response.created", response: { id: "r" } },
    ...(calls.length > 0 ? asked : [ending]).map((item) => ({
      type: "response.output_item.done",
      item,
    })),
    { type: "response.completed", response: { id: "r" } },
  ];
}

function stream(response: ServerResponse, events: object[]): void {
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of events) {
    const name = "type" in event ? `event: ${String(event.type)}\n` : "";
    response.write(`${name}data: ${JSON.stringify(event)}\n\n`);
  }
  response.end();
}

const APIS = [
  [/\/v1\/messages(\?|$)/, anthropic],
  [/:streamGenerateContent/, gemini],
  [/\/responses$/, responses],
] as const;

/** `close` rejects if the script threw. */
export async function startAgentModel(script: Script) {
  const failures: unknown[] = [];
  const server = await serve((request, response) => {
    const api = APIS.find(([path]) => path.test(request.url ?? ""))?.[1];
    if (!api || request.method !== "POST") return void response.writeHead(404).end();
    json(request)
      // An agent also asks for titles and summaries, and offers no tools then.
      .then((body) => JSON.stringify(body))
      .then((body) => (body.includes('"tools":[{') ? script(body) : []))
      .catch((error: unknown) => (failures.push(error), []))
      .then((calls) => stream(response, api(calls)), console.error);
  });
  return {
    origin: server.origin,
    async close(): Promise<void> {
      await server.close();
      if (failures.length > 0) throw failures[0];
    },
  };
}
