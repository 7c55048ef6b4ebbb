/** Stands on loopback between the extension and any OpenAI-style endpoint, and notes what passes. */
import { once } from "node:events";
import http, { type IncomingMessage, type ServerResponse } from "node:http";
import https from "node:https";
import { json, text } from "node:stream/consumers";
import { serve } from "../../support/loopback.ts";
import type { Answer, ChatRequest } from "../../support/model.ts";
import { parseReply } from "./reply.ts";

export interface Endpoint {
  /** The base address, which usually ends in `/v1`. */
  url: string;
  name: string;
  /** Only the proxy has it, so it is in no browser profile and no result. */
  key?: string;
}

export interface Exchange {
  request: ChatRequest;
  /** Missing if the endpoint failed or broke off. */
  answer?: Answer;
}

export interface Proxy {
  url: string;
  exchanges: Exchange[];
  close(): Promise<void>;
}

/** `fetch` would give up on a model that thinks for five minutes. */
async function send(
  { url, key }: Omit<Endpoint, "name">,
  path: string,
  body?: string,
  signal?: AbortSignal,
): Promise<IncomingMessage> {
  const headers = {
    "content-type": "application/json",
    ...(key && { authorization: `Bearer ${key}` }),
  };
  const options = { method: body ? "POST" : "GET", headers, signal, agent: false };
  const client = url.startsWith("https:") ? https : http;
  const request = client.request(url.replace(/\/+$/, "") + path, options).end(body);
  const [response] = (await once(request, "response")) as [IncomingMessage];
  // From here on, the response reports the same errors.
  request.on("error", () => undefined);
  return response;
}

/** The name of the endpoint's model, if it has just one. */
export async function onlyModel(endpoint: Omit<Endpoint, "name">): Promise<string> {
  const response = await send(endpoint, "/models");
  if (response.statusCode !== 200) {
    throw new Error(`${endpoint.url} answered ${response.statusCode} when asked for its models.`);
  }
  const { data = [] } = (await json(response)) as { data?: { id: string }[] };
  if (data.length === 1 && data[0]) return data[0].id;
  throw new Error(`${endpoint.url} has ${data.length} models. Choose one with --name.`);
}

export async function startProxy(endpoint: Endpoint): Promise<Proxy> {
  const exchanges: Exchange[] = [];

  async function relay(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const body = await text(incoming);
    const exchange: Exchange = { request: JSON.parse(body) as ChatRequest };
    exchanges.push(exchange);
    const abandoned = new AbortController();
    outgoing.on("close", () => abandoned.abort());
    const response = await send(endpoint, "/chat/completions", body, abandoned.signal);
    const passed = Object.entries(response.headers).filter(([name]) =>
      /^(content-type|retry-after)/.test(name),
    );
    outgoing.writeHead(response.statusCode ?? 502, Object.fromEntries(passed)).flushHeaders();
    let reply = "";
    try {
      for await (const piece of response.setEncoding("utf8")) {
        reply += String(piece);
        outgoing.write(piece);
      }
    } finally {
      // The extension may hang up as soon as it has the last event.
      if (response.statusCode === 200) exchange.answer = parseReply(reply);
    }
    outgoing.end();
  }

  const server = await serve((incoming, outgoing) => {
    const route = `${incoming.method} ${incoming.url}`;
    if (route === "GET /v1/models") {
      outgoing.writeHead(200, { "content-type": "application/json" });
      outgoing.end(JSON.stringify({ object: "list", data: [{ id: endpoint.name }] }));
    } else if (route === "POST /v1/chat/completions") {
      relay(incoming, outgoing).catch((error: Error) => {
        if (outgoing.headersSent) outgoing.destroy();
        else outgoing.writeHead(502).end(JSON.stringify({ error: { message: error.message } }));
      });
    } else {
      outgoing.writeHead(404).end();
    }
  });
  return { url: `${server.origin}/v1`, exchanges, close: server.close };
}
