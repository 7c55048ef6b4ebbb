/** An extension that holds the tools and no gate. It fetches its calls, so it needs no debugger. */
import { EventEmitter, once } from "node:events";
import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import type { BrowserName } from "../support/browser.ts";
import { serve } from "../support/loopback.ts";

const source = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const worker = (origin: string) => `
import * as bridge from "./extension/background/bridge.ts";
import { startGuard } from "./extension/background/guard/start.ts";
// Stands in for the core's judgement.
startGuard(Promise.resolve({
  isChange(text, reads) {
    const { method, url, body = "" } = JSON.parse(text);
    if (method === "GET") return /[?&][^=]*csrf/.test(url);
    const marked = JSON.parse(reads).some((read) => read.url === url.split("?")[0]);
    return !marked && !body.startsWith('{"query":"query');
  },
  isWithin(places, address) {
    const url = URL.canParse(address) ? new URL(address) : undefined;
    return JSON.parse(places).some(({ origin, subdomains }) =>
      url?.origin === origin || (subdomains && url?.origin.replace(/[/][/][^.]+[.]/, "//") === origin));
  },
  wasAccepted(text) {
    const { sent, complaints = [] } = JSON.parse(text);
    return complaints.length === 0 && sent.some(({ change, status }) => change && status < 400);
  },
}));
const discard = async (id) => (await chrome.tabs.discard(id))?.id ?? id;
// Chromium freezes the tabs of a collapsed group.
const freeze = async (id) => chrome.tabGroups.update(await chrome.tabs.group({ tabIds: id }), { collapsed: true });
const calls = { ...bridge, discard, freeze, tabs: (query) => chrome.tabs.query(query) };
bridge.setWorking(true);
(async () => {
  for (;;) {
    const { id, method, args } = await (await fetch("${origin}", { cache: "no-store" })).json();
    calls[method](...args)
      .then((value) => ({ value }), (error) => ({ error: String(error) }))
      .then((answer) => fetch("${origin}", { method: "POST", body: JSON.stringify({ id, ...answer }) }));
  }
})();`;

/** Builds the extension in `folder`. */
export async function startHost(folder: string, browser: BrowserName) {
  const events = new EventEmitter();
  const waiting: object[] = [];
  const server = await serve(async (request, response) => {
    if (request.method === "POST") {
      const answer = (await json(request)) as { id: string };
      events.emit(answer.id, answer);
      return void response.end();
    }
    if (waiting.length === 0) await once(events, "call");
    response.end(JSON.stringify(waiting.shift()));
  });

  const shipped = JSON.parse(await readFile(source("manifest.json"), "utf8"));
  const manifest = {
    manifest_version: 3,
    name: "Tool host",
    version: "1",
    default_locale: "en",
    permissions: [
      ...shipped.permissions.filter((name: string) => name !== "sidePanel"),
      "tabGroups",
    ],
    // As when a person has switched screenshots on.
    host_permissions: ["<all_urls>"],
    content_security_policy: shipped.content_security_policy,
    background:
      browser === "firefox" ? { scripts: ["worker.js"] } : { service_worker: "worker.js" },
  };
  const bundled = { bundle: true, format: "iife" } as const;
  const stdin = { contents: worker(server.origin), resolveDir: source("") };
  const entryPoints = {
    page: source("extension/page/index.ts"),
    editors: source("extension/editors/index.ts"),
    hook: source("extension/hook/index.ts"),
    relay: source("extension/hook/relay.ts"),
  };
  await build({ ...bundled, stdin, outfile: join(folder, "worker.js") });
  await build({ ...bundled, entryPoints, outdir: folder });
  await cp(source("extension/static"), folder, { recursive: true });
  await writeFile(join(folder, "manifest.json"), JSON.stringify(manifest));

  async function call(method: string, ...args: unknown[]): Promise<unknown> {
    const id = crypto.randomUUID();
    waiting.push({ id, method, args });
    events.emit("call");
    const [{ value, error }] = await once(events, id);
    if (error) throw new Error(error);
    return value;
  }
  return { call, close: server.close };
}
