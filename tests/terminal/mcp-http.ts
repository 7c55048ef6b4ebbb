/** What the tests of MCP servers over HTTP share. */
import * as fs from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import type { Desk } from "./desk.ts";

export interface Message {
  id?: number | string;
  method?: string;
  params?: { _meta?: Record<string, unknown> };
  error?: object;
}

export interface Exchange {
  message: Message;
  request: IncomingMessage;
  response: ServerResponse;
}

export const TOOLS = { tools: [{ name: "send", inputSchema: { type: "object" } }] };
export const GREETING = {
  protocolVersion: "2025-06-18",
  capabilities: { tools: {} },
  serverInfo: { name: "post", version: "1" },
};
export const text = (text: string) => ({ content: [{ type: "text", text }] });

/** Answers with a JSON-RPC message whose body is a `result` or an `error`. */
export function reply({ message, response }: Exchange, body: object, status = 200) {
  response.writeHead(status, { "content-type": "application/json" });
  response.end(JSON.stringify({ jsonrpc: "2.0", id: message.id, ...body }));
}

/** A listener that passes on every message but notifications. */
export function messages(handle: (exchange: Exchange) => unknown) {
  return (request: IncomingMessage & { body?: unknown }, response: ServerResponse) => {
    if (request.method !== "POST") return void response.writeHead(405).end();
    void Promise.resolve(request.body ?? json(request)).then((body) => {
      const message = body as Message;
      if (message.id === undefined) return response.writeHead(202).end();
      return handle({ message, request, response });
    });
  };
}

/** Runs a plan of exact calls to one tool, and returns what was printed and what was stored. */
export async function runCalls(desk: Desk, tool: string, count = 1) {
  const calls = Array.from({ length: count }, (_, number) => ({ tool, args: { number } }));
  const { id, revision } = await desk.propose({
    title: "Call",
    steps: [{ id: "1", action: "Call it", calls }],
  });
  const ended = await desk.run(["approve", id, revision]);
  return { ...ended, journal: fs.readFileSync(desk.journal(id), "utf8") };
}
