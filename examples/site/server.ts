/** A practice site on loopback: people to follow, a shop and an inbox. Its state is in memory. */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { inbox } from "./inbox.ts";
import { home, layout } from "./layout.ts";
import { repository } from "./repository.ts";
import { problem, type Reply } from "./routes.ts";
import { shop } from "./shop.ts";

const MAX_BODY_BYTES = 1_000_000;

/** A request that asks to change something. */
export interface Change {
  method: string;
  path: string;
  /** What was posted, less the CSRF token. */
  body: Record<string, string>;
}

export interface Site {
  /** Such as `http://127.0.0.1:8765`. */
  origin: string;
  /** Every request other than GET and HEAD, in order, even those that the site refused. */
  changes: Change[];
  close(): Promise<void>;
}

async function readBody(request: IncomingMessage): Promise<Record<string, string>> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw new Error(`The body is over ${MAX_BODY_BYTES} bytes`);
    chunks.push(chunk);
  }
  const text = Buffer.concat(chunks).toString();
  const entries = request.headers["content-type"]?.startsWith("application/json")
    ? Object.entries(JSON.parse(text) as object)
    : [...new URLSearchParams(text)];
  if (entries.some(([, value]) => typeof value !== "string"))
    throw new Error("Values must be text");
  return Object.fromEntries(entries);
}

function send(response: ServerResponse, reply: Reply, token: string): void {
  response.setHeader("cache-control", "no-store");
  if ("redirect" in reply) {
    response.writeHead(303, { location: reply.redirect }).end();
  } else if ("json" in reply) {
    response.writeHead(reply.status, { "content-type": "application/json" });
    response.end(JSON.stringify(reply.json));
  } else {
    response.writeHead(reply.status ?? 200, { "content-type": "text/html; charset=utf-8" });
    response.end(layout(reply.title, reply.content, token).markup);
  }
}

/** Serves a fresh site. Port 0 picks a free one. */
export async function startSite(port: number): Promise<Site> {
  const token = randomUUID();
  const routes = { ...home, ...repository(), ...shop(), ...inbox() };
  const changes: Change[] = [];

  async function answer(request: IncomingMessage): Promise<Reply> {
    const url = new URL(request.url ?? "/", "http://127.0.0.1");
    const method = request.method === "HEAD" ? "GET" : (request.method ?? "GET");
    const change: Change = { method, path: url.pathname, body: {} };
    if (method !== "GET") {
      changes.push(change);
      const { csrf_token: given, ...body } = await readBody(request);
      change.body = body;
      if (given !== token) return problem(403, "This page has expired. Load it again.");
    }
    const route = routes[`${method} ${url.pathname}`];
    return route ? route({ url, body: change.body, token }) : problem(404, "No such page");
  }

  const server = createServer((request, response) => {
    void answer(request)
      .catch((error: unknown) => problem(400, String(error)))
      .then((reply) => send(response, reply, token));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    changes,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
