/** A site for the guard's tests, which keeps every change that reaches it. */
import { createHash } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import type { TestContext } from "node:test";
import { serve } from "../support/loopback.ts";
import { atEnd } from "../support/pages.ts";

const SOCKET_SALT = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
const HEAD = `<!doctype html><title>Fixture</title><script>
  post = (body, path = "/write") => fetch(path, { method: "POST", body })</script><body>`;
const SERVICE_WORKER = `
  onmessage = ({ data }) => fetch("/from-worker", { method: "POST", body: data });
  onfetch = (event) => event.respondWith(fetch(event.request));`;
const OFFLINE_WORKER = `onfetch = (event) => event.respondWith(new Response("Private words"));`;

/** Reads short text frames, which is all that the tests send. */
function acceptSocket(request: IncomingMessage, socket: Duplex, received: string[]): void {
  const key = `${request.headers["sec-websocket-key"]}${SOCKET_SALT}`;
  const accept = createHash("sha1").update(key).digest("base64");
  const headers = ["Upgrade: websocket", "Connection: Upgrade", `Sec-WebSocket-Accept: ${accept}`];
  socket.write(`HTTP/1.1 101 Switching Protocols\r\n${headers.join("\r\n")}\r\n\r\n`);
  socket.on("error", () => socket.destroy());
  socket.on("data", (frame: Buffer) => {
    if (frame[0] !== 0x81) return void socket.destroy();
    const text = frame.subarray(6).map((byte, at) => byte ^ frame.readUInt8(2 + (at % 4)));
    received.push(Buffer.from(text).toString());
  });
}

/** `/status/N` answers with that status, `/cut` with nothing, and `/moved` with a redirect. `?reuse` keeps the connection open. */
export async function serveSite(t: TestContext, body: string) {
  const received: string[] = [];
  const server = await serve(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://site");
    if (request.headers.upgrade) return acceptSocket(request, request.socket, received);
    if (request.method === "POST") received.push((await request.toArray()).join(""));
    else received.push(...searchParams.getAll("csrf"), ...searchParams.getAll("seen"));
    // A browser repeats a request by itself if a connection that it reused is cut.
    if (!searchParams.has("reuse")) response.setHeader("connection", "close");
    const status = Number(/^\/status\/(\d+)$/.exec(pathname)?.[1] ?? 200);
    const answer = (type: string, text: string) =>
      response.writeHead(status, { "content-type": type, "cache-control": "no-store" }).end(text);
    if (pathname === "/cut") request.socket.destroy();
    else if (pathname === "/moved") response.writeHead(303, { location: "/" }).end();
    else if (pathname === "/worker.js") answer("text/javascript", SERVICE_WORKER);
    else if (pathname === "/offline.js") answer("text/javascript", OFFLINE_WORKER);
    else if (pathname === "/write") answer("application/json", '{"saved":true}');
    else if (pathname === "/login") answer("text/html", "<form><input type=password></form>");
    else answer("text/html", HEAD + body);
  });
  atEnd(t, server.close);
  return { origin: server.origin, received };
}
