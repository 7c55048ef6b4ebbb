/** Drives the tools as the Rust does, through the bridge, in an extension that has no gate. */
import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, type TestContext } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { startSite } from "../../examples/site/server.ts";
import type { Args, ObserveRequest } from "../../extension/page/protocol.ts";
import { launchChromium } from "../support/browser.ts";
import { serve } from "../support/loopback.ts";

const source = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const { permissions } = JSON.parse(await readFile(source("manifest.json"), "utf8"));
const MANIFEST = {
  manifest_version: 3,
  name: "Tool host",
  version: "1",
  permissions,
  // As when a person has switched screenshots on.
  host_permissions: ["<all_urls>"],
  background: { service_worker: "worker.js" },
};

const folder = await mkdtemp(join(tmpdir(), "countersign-page-"));
await writeFile(join(folder, "manifest.json"), JSON.stringify(MANIFEST));
const bundled = { bundle: true, format: "iife", outdir: folder } as const;
await build({ ...bundled, entryPoints: { page: source("extension/page/index.ts") } });
const bridge = { worker: source("extension/background/bridge.ts") };
await build({ ...bundled, entryPoints: bridge, globalName: "bridge" });

const browser = await launchChromium();
after(async () => {
  await browser.close();
  await rm(folder, { recursive: true });
});
await browser.installExtension(folder);
const target = await browser.waitForTarget((found) => found.url().endsWith("/worker.js"));
const worker = await target.worker();
export const page = await browser.newPage();

type Bridge = typeof import("../../extension/background/bridge.ts");
type AfterTab<Call> = Call extends (tab: number, ...rest: infer Rest) => unknown ? Rest : never;
let tab: unknown;

/** Calls the bridge for the tab that the run is in. */
export async function script<Method extends "observe" | "act" | "snapshot" | "confine">(
  method: Method,
  ...args: AfterTab<Bridge[Method]>
) {
  assert.ok(worker);
  tab ??= await worker.evaluate(`chrome.tabs.query({ active: true }).then(([tab]) => tab.id)`);
  const result = await worker.evaluate(`bridge.${method}(${tab}, ...${JSON.stringify(args)})`);
  tab = (result as { tab?: number } | undefined)?.tab ?? tab;
  return result as Awaited<ReturnType<Bridge[Method]>>;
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
  assert.equal(outcome.outcome, "succeeded", outcome.output);
  return { ...call, ...outcome };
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
