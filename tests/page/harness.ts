/** Drives the tools as the Rust does, through the bridge. COUNTERSIGN_BROWSER=firefox chooses Firefox. */
import assert from "node:assert/strict";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, type TestContext } from "node:test";
import { startSite } from "../../examples/site/server.ts";
import type * as Bridge from "../../extension/background/bridge.ts";
import type { GuardSettings, ObserveRequest } from "../../extension/page/messages.ts";
import type { Args } from "../../extension/page/protocol.ts";
import { BROWSERS, launchChromium, launchFirefox } from "../support/browser.ts";
import { downloadsOf, withOwnDownloads } from "../support/downloads.ts";
import { lean } from "../support/lean.ts";
import { serve } from "../support/loopback.ts";
import { startHost } from "./host.ts";

const chosen = BROWSERS.find((name) => name === (process.env.COUNTERSIGN_BROWSER ?? "chromium"));
assert.ok(chosen, `COUNTERSIGN_BROWSER must be one of ${BROWSERS.join(", ")}.`);
export const browserName = chosen;

const folder = await mkdtemp(join(tmpdir(), "countersign-page-"));
const [extension, profile] = [join(folder, "extension"), join(folder, "profile")];
await mkdir(extension);
export const host = await startHost(extension, browserName);
export const downloads = downloadsOf(profile);
const launch = browserName === "firefox" ? launchFirefox : launchChromium;
const options = lean(await withOwnDownloads(browserName, profile));
export const browser = await launch({ ...options, defaultViewport: null });
after(async () => {
  await browser.close();
  await host.close();
  await rm(folder, { recursive: true, maxRetries: 5 });
});
await browser.installExtension(extension);
export const page = await browser.newPage();
await page.bringToFront();

const [first] = (await host.call("tabs", { active: true })) as { id: number }[];
let tab = first?.id;

type AfterTab<Call> = Call extends (tab: number, ...rest: infer Rest) => unknown ? Rest : never;

type TabMethod = "observe" | "act" | "snapshot" | "confine" | "guard" | "watch" | "release";

/** Calls the bridge for the tab that the run is in. */
export async function script<Method extends TabMethod>(
  method: Method,
  ...args: AfterTab<(typeof Bridge)[Method]>
) {
  const result = await host.call(method, tab, ...args);
  tab = (result as { tab?: number } | undefined)?.tab ?? tab;
  return result as Awaited<ReturnType<(typeof Bridge)[Method]>>;
}

/** Holds the run to these origins until the test ends, when it goes back to its first tab. */
export async function confineTo(t: TestContext, ...origins: string[]) {
  await script(
    "confine",
    origins.map((origin) => ({ origin, subdomains: false })),
  );
  t.after(async () => {
    await script("confine", null);
    tab = first?.id;
    await page.bringToFront();
  });
}

export const GUARD_SETTINGS: GuardSettings = {
  matches: ["http://127.0.0.1/*"],
  doubtful_query: "csrf|token|mutation",
  reads: [],
};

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

/** What a call that may not succeed gives. */
export async function attempt(request: ObserveRequest) {
  return script("act", await observed(request));
}

/** The same for a call that the gate lets send a change. */
export async function attemptGranted(request: ObserveRequest) {
  return script("act", { ...(await observed(request)), may_send: true });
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
