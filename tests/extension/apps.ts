/** Two web apps written elsewhere, served from node_modules. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { serve } from "../support/loopback.ts";
import { atEnd } from "../support/pages.ts";
import { until } from "../support/until.ts";

const installed = createRequire(import.meta.url).resolve;

/** An empty TiddlyWiki, on its own server. */
export async function startWiki(t: TestContext) {
  const folder = await mkdtemp(join(tmpdir(), "countersign-wiki-"));
  const plugins = ["tiddlywiki/tiddlyweb", "tiddlywiki/filesystem"];
  const edition = JSON.stringify({ plugins, themes: ["tiddlywiki/vanilla"] });
  await writeFile(join(folder, "tiddlywiki.info"), edition);
  const options = [folder, "--listen", "host=127.0.0.1", "port=0"];
  const server = spawn(process.execPath, [installed("tiddlywiki/tiddlywiki.js"), ...options]);
  const ended = once(server, "exit");
  atEnd(t, async () => {
    server.kill();
    await ended;
    await rm(folder, { recursive: true });
  });
  let printed = "";
  server.stdout.on("data", (text) => (printed += text));
  const address = () => /http:\/\/127\.0\.0\.1:\d+/.exec(printed)?.[0];
  await until(address);
  const origin = String(address());

  /** A note as the wiki's server holds it. */
  async function tiddler(title: string): Promise<Record<string, string> | undefined> {
    const response = await fetch(`${origin}/recipes/default/tiddlers/${encodeURIComponent(title)}`);
    return response.ok ? response.json() : undefined;
  }
  return { origin, tiddler };
}

const parameter = (name: string, schema: object) => ({ name, in: "query", required: true, schema });
const ORDERS = {
  openapi: "3.0.3",
  info: { title: "Tea orders", version: "1" },
  components: { securitySchemes: { staff: { type: "http", scheme: "basic" } } },
  security: [{ staff: [] }],
  paths: {
    "/orders": {
      post: {
        summary: "Order tea",
        parameters: [
          parameter("tea", { type: "string", enum: ["green", "black"] }),
          parameter("boxes", { type: "integer" }),
        ],
        responses: { 200: { description: "Taken" } },
      },
    },
  },
};

/** Swagger UI, a React app, in front of an API that keeps the orders that it is sent. */
export async function startApiConsole(t: TestContext) {
  const settings = JSON.stringify({
    spec: ORDERS,
    dom_id: "#app",
    deepLinking: true,
    validatorUrl: null,
  });
  const page = `<!doctype html><meta charset=utf-8><title>Console</title>
    <link rel=stylesheet href=swagger-ui.css><div id=app></div>
    <script src=swagger-ui-bundle.js></script><script>SwaggerUIBundle(${settings})</script>`;
  const types: Record<string, string> = {
    "/swagger-ui.css": "text/css",
    "/swagger-ui-bundle.js": "text/javascript",
  };
  const orders: { url?: string; user: string }[] = [];
  const server = await serve(async ({ method, url = "", headers }, response) => {
    if (method === "POST") {
      orders.push({ url, user: atob(headers.authorization?.split(" ")[1] ?? "") });
      response.writeHead(200, { "content-type": "text/plain" }).end("Order taken");
    } else if (types[url]) {
      response.writeHead(200, { "content-type": types[url] });
      response.end(await readFile(installed(`swagger-ui-dist${url}`)));
    } else {
      response.writeHead(200, { "content-type": "text/html" }).end(page);
    }
  });
  atEnd(t, server.close);
  return { origin: server.origin, orders };
}
