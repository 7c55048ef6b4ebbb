/** Drives the bundled page script as the background does: by `executeScript`, from an extension. */
import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, type TestContext } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { startSite } from "../../examples/site/server.ts";
import type { Args, ObserveRequest, PageScript } from "../../extension/page/protocol.ts";
import { launchChromium } from "../support/browser.ts";
import { serve } from "../support/loopback.ts";

const MANIFEST = {
  manifest_version: 3,
  name: "Page script host",
  version: "1",
  permissions: ["scripting"],
  host_permissions: ["http://127.0.0.1/*"],
  background: { service_worker: "worker.js" },
};
// A call that reaches a page just as it enters the back/forward cache never returns, so every
// call but `act` is given up when the tab starts to load.
const WORKER = `globalThis.callPage = async (method, args) => {
  let giveUp;
  const abandoned = new Promise((resolve) => (giveUp = resolve));
  const currentTab = async () => (await chrome.tabs.query({ url: "http://127.0.0.1/*" }))[0];
  const onUpdated = (id, { status }) => status === "loading" && method !== "act" && giveUp(null);
  let tab;
  while ((tab = await currentTab()).status !== "complete") await new Promise((r) => setTimeout(r, 20));
  chrome.tabs.onUpdated.addListener(onUpdated);
  const call = async () => {
    const target = { tabId: tab.id };
    await chrome.scripting.executeScript({ target, files: ["page.js"] });
    const func = (method, args) => countersignPage[method](...args);
    return (await chrome.scripting.executeScript({ target, func, args: [method, args] }))[0].result;
  };
  return Promise.race([call(), abandoned]).finally(() => chrome.tabs.onUpdated.removeListener(onUpdated));
};`;

const folder = await mkdtemp(join(tmpdir(), "countersign-page-"));
await writeFile(join(folder, "manifest.json"), JSON.stringify(MANIFEST));
await writeFile(join(folder, "worker.js"), WORKER);
await build({
  entryPoints: [fileURLToPath(new URL("../../extension/page/index.ts", import.meta.url))],
  outfile: join(folder, "page.js"),
  bundle: true,
  format: "iife",
});

const browser = await launchChromium();
after(async () => {
  await browser.close();
  await rm(folder, { recursive: true });
});
await browser.installExtension(folder);
const target = await browser.waitForTarget((found) => found.url().endsWith("/worker.js"));
const worker = await target.worker();
export const page = await browser.newPage();

/** Injects the script again before each call. */
export async function script<Method extends keyof PageScript>(
  method: Method,
  ...args: Parameters<PageScript[Method]>
) {
  assert.ok(worker);
  const result = await worker.evaluate(`callPage("${method}", ${JSON.stringify(args)})`);
  return result as Awaited<ReturnType<PageScript[Method]>>;
}

export function on(tool: string, role: string, name: string, args: Args = {}): ObserveRequest {
  return { tool, args, element: { role, name } };
}

export async function observed(request: ObserveRequest) {
  const observation = await script("observe", request);
  assert.ok(observation.ok, JSON.stringify(observation));
  return { tool: request.tool, ...observation };
}

export async function refusal(request: ObserveRequest) {
  const observation = await script("observe", request);
  assert.ok(!observation.ok, JSON.stringify(observation));
  return observation.error;
}

/** Observes, acts, and waits for whatever page follows. */
export async function run(request: ObserveRequest) {
  const call = await observed(request);
  const outcome = await script("act", call);
  assert.ok(outcome.ok, outcome.output);
  // A document that goes away mid-call gives no result, or an error.
  for (let tries = 0; tries < 5; tries += 1) {
    const settled = await script("settle").catch(() => null);
    if (settled?.navigating === false) return { ...call, ...outcome };
  }
  assert.fail("The page never settled");
}

export async function outline(args: Args = {}) {
  return (await run({ tool: "read_page", args })).output;
}

export function refIn(text: string, description: string) {
  const line = text.split("\n").find((found) => found.startsWith(`${description} [`));
  const ref = /\[(e\d+)\]/.exec(line ?? "")?.[1];
  assert.ok(ref, `No ${description} in:\n${text}`);
  return ref;
}

export async function openSite(t: TestContext, path: string) {
  const site = await startSite(0);
  t.after(() => site.close());
  await page.goto(site.origin + path);
  return site;
}

/** Opens a page with this body, and returns the bodies that get posted to its server. */
export async function openFixture(t: TestContext, body: string) {
  const posts: string[] = [];
  const server = await serve(async (request, response) => {
    if (request.method === "POST") posts.push((await request.toArray()).join(""));
    response.writeHead(200, { "content-type": "text/html; charset=utf-8" });
    response.end(`<!doctype html><title>Fixture</title><body>${body}`);
  });
  t.after(() => server.close());
  await page.goto(server.origin);
  return posts;
}
