/** A scripted model behind an OpenAI-compatible API. */
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { serve } from "./loopback.ts";

export const MODEL_NAME = "scripted";

export interface ChatRequest {
  model: string;
  messages: { role: string; content: string | null; [key: string]: unknown }[];
  tools?: { type: string; function: { name: string; [key: string]: unknown } }[];
  stream?: boolean;
  [key: string]: unknown;
}

export interface Answer {
  content?: string;
  /** `args` given as text is sent as it is, so it can be broken JSON. */
  calls?: { tool: string; args: object | string }[];
  /** How long the request is said to have been, where that matters. */
  promptTokens?: number;
  /** A stream gives all but its ending, and then its connection breaks or goes silent. */
  cut?: "break" | "silence";
}

export type ModelReply =
  Answer | { status: number; body: string; headers?: Record<string, string> } | { hang: true };

/** `turn` counts the chat requests before this one. */
export type Handler = (request: ChatRequest, turn: number) => ModelReply | Promise<ModelReply>;

export interface Model {
  /** The base address, which ends in `/v1`. */
  url: string;
  /** Each chat request, in order. */
  requests: { headers: IncomingHttpHeaders; body: ChatRequest }[];
  /** How many requests are neither answered nor abandoned by the client. */
  openRequests(): number;
  /** Rejects if the handler threw, so that an assertion inside it fails the test. */
  close(): Promise<void>;
}

const USAGE = {
  prompt_tokens: 10,
  prompt_tokens_details: { cached_tokens: 4 },
  completion_tokens: 5,
  total_tokens: 15,
};

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

/** Real servers split text anywhere, so a client must join the pieces. */
function pieces(text: string): string[] {
  return text.match(/.{1,16}/gsu) ?? [];
}

function sendAnswer(response: ServerResponse, request: ChatRequest, answer: Answer, turn: number) {
  const calls = (answer.calls ?? []).map(({ tool, args }, index) => ({
    id: `call_${turn}_${index}`,
    type: "function",
    function: { name: tool, arguments: typeof args === "string" ? args : JSON.stringify(args) },
  }));
  const finish_reason = calls.length > 0 ? "tool_calls" : "stop";
  const usage = { ...USAGE, prompt_tokens: answer.promptTokens ?? USAGE.prompt_tokens };
  const head = { id: `chatcmpl-${turn}`, created: 0, model: request.model };

  if (request.stream !== true && !answer.cut) {
    const tool_calls = calls.length > 0 ? calls : undefined;
    const message = { role: "assistant", content: answer.content ?? null, tool_calls };
    const choices = [{ index: 0, message, finish_reason }];
    sendJson(response, 200, { ...head, object: "chat.completion", choices, usage });
    return;
  }

  const deltas = [
    { role: "assistant" },
    ...pieces(answer.content ?? "").map((content) => ({ content })),
    ...calls.flatMap((call, index) => [
      { tool_calls: [{ ...call, index, function: { ...call.function, arguments: "" } }] },
      ...pieces(call.function.arguments).map((piece) => ({
        tool_calls: [{ index, function: { arguments: piece } }],
      })),
    ]),
  ];
  const chunks = [
    ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
    { choices: [{ index: 0, delta: {}, finish_reason }], usage },
  ];
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const chunk of answer.cut ? chunks.slice(0, -1) : chunks) {
    const event = { ...head, object: "chat.completion.chunk", ...chunk };
    response.write(`data: ${JSON.stringify(event)}\n\n`);
  }
  if (answer.cut === "break") response.write("", () => response.destroy());
  else if (!answer.cut) response.end("data: [DONE]\n\n");
}

export async function startModel(handler: Handler): Promise<Model> {
  const requests: Model["requests"] = [];
  const failures: unknown[] = [];
  let open = 0;

  async function chat(request: IncomingMessage, response: ServerResponse) {
    const body = (await json(request)) as ChatRequest;
    const turn = requests.push({ headers: request.headers, body }) - 1;
    const reply = await handler(body, turn);
    if ("status" in reply) response.writeHead(reply.status, reply.headers).end(reply.body);
    else if (!("hang" in reply)) sendAnswer(response, body, reply, turn);
  }

  const server = await serve((request, response) => {
    open += 1;
    response.on("close", () => (open -= 1));
    const route = `${request.method} ${request.url}`;
    if (route === "GET /v1/models") {
      sendJson(response, 200, { object: "list", data: [{ id: MODEL_NAME, object: "model" }] });
    } else if (route === "POST /v1/chat/completions") {
      chat(request, response).catch((error: unknown) => {
        // A client that is killed while it sends leaves half a request, which no handler saw.
        if (!request.complete) return;
        failures.push(error);
        sendJson(response, 500, { error: { message: String(error) } });
      });
    } else {
      sendJson(response, 404, { error: { message: `No route for ${route}` } });
    }
  });

  return {
    url: `${server.origin}/v1`,
    requests,
    openRequests: () => open,
    async close() {
      await server.close();
      if (failures.length > 0) throw failures[0];
    },
  };
}
