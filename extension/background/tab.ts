/** Reaches the page script in one tab. Every function answers in time, whatever the page does. */
import type {
  ActRequest,
  Observation,
  ObserveRequest,
  PageScript,
  Snapshot,
} from "../page/protocol.ts";
import { NOTHING_DONE } from "../page/protocol.ts";
import { sleep } from "./lifetime.ts";
import { describe } from "./panels.ts";

const POLL_MS = 25;
/** Some pages never finish loading, and can be used all the same. */
const LOAD_MS = 15_000;
const ANSWER_MS = 30_000;
const TRIES = 5;

export interface Ran {
  outcome: "succeeded" | "failed" | "not-run" | "unknown";
  output: string;
}

export async function tabExists(tabId: number): Promise<boolean> {
  return chrome.tabs.get(tabId).then(
    () => true,
    () => false,
  );
}

async function loaded(tabId: number): Promise<void> {
  for (let waited = 0; waited < LOAD_MS; waited += POLL_MS) {
    const tab = await chrome.tabs.get(tabId).catch(() => undefined);
    if (!tab) throw new Error("The tab of this run was closed.");
    if (tab.status !== "loading") return;
    await sleep(POLL_MS);
  }
}

async function inTime<T>(work: Promise<T>): Promise<T> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<never>((_, reject) => {
    const message = "The page did not answer in 30 seconds. It may be showing a dialog.";
    timer = setTimeout(reject, ANSWER_MS, new Error(message));
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

async function inject(tabId: number): Promise<void> {
  try {
    await chrome.scripting.executeScript({ target: { tabId }, files: ["page.js"] });
  } catch (error) {
    // The browser's own message can quote the address, which may lie outside the plan's sites.
    throw new Error(
      /error page/.test(describe(error))
        ? "The page did not load. Check the address, and that its server is running."
        : "The browser gives Countersign no access to the page in this tab.",
    );
  }
}

/** Gives nothing if the document goes away during the call, or has no page script. */
async function invoke<T>(
  tabId: number,
  method: keyof PageScript,
  request?: object,
): Promise<T | undefined> {
  const func = (name: keyof PageScript, text: string): unknown =>
    globalThis.countersignPage?.[name](JSON.parse(text) as ObserveRequest & ActRequest);
  const args: [keyof PageScript, string] = [method, JSON.stringify(request ?? null)];
  const [frame] = await chrome.scripting.executeScript({ target: { tabId }, func, args });
  return (frame?.result ?? undefined) as T | undefined;
}

/**
 * For calls that change nothing. One that reaches a page just as it enters the back/forward cache
 * never returns, so it is given up when the tab starts to load, and made again.
 */
async function look<T>(tabId: number, method: keyof PageScript, request?: object): Promise<T> {
  for (let tries = 0; tries < TRIES; tries += 1) {
    await loaded(tabId);
    let giveUp = (): void => undefined;
    const abandoned = new Promise<undefined>((resolve) => (giveUp = () => resolve(undefined)));
    const onUpdated = (id: number, { status }: { status?: string }): void => {
      if (id === tabId && status === "loading") giveUp();
    };
    chrome.tabs.onUpdated.addListener(onUpdated);
    try {
      const call = inject(tabId).then(() =>
        invoke<T>(tabId, method, request).catch(() => undefined),
      );
      const result = await inTime(Promise.race([call, abandoned]));
      if (result !== undefined) return result;
    } catch (error) {
      const tab = await chrome.tabs.get(tabId).catch(() => undefined);
      if (tab?.status !== "loading") throw error;
    } finally {
      chrome.tabs.onUpdated.removeListener(onUpdated);
    }
  }
  throw new Error("The page keeps reloading, so it cannot be read.");
}

async function settle(tabId: number): Promise<void> {
  for (let tries = 0; tries < TRIES; tries += 1) {
    if (!(await look<{ navigating: boolean }>(tabId, "settle")).navigating) return;
  }
}

export function observe(tabId: number, request: ObserveRequest): Promise<Observation> {
  return look(tabId, "observe", request);
}

export function snapshot(tabId: number): Promise<Snapshot> {
  return look(tabId, "snapshot");
}

/** Is never tried twice: a call that gives no result may still have had its effect. */
export async function act(tabId: number, request: ActRequest): Promise<Ran> {
  let result: { ok: boolean; output: string } | undefined;
  try {
    result = await inTime(invoke(tabId, "act", request));
  } catch (error) {
    return { outcome: "unknown", output: describe(error) };
  }
  if (!result) return { outcome: "unknown", output: "The page was replaced during the call." };
  const { ok, output } = result;
  if (!ok) return { outcome: output.startsWith(NOTHING_DONE) ? "not-run" : "failed", output };
  // The call is made. If the page that follows cannot be read, the next call will say so.
  if (request.context.control !== undefined) await settle(tabId).catch(() => undefined);
  return { outcome: "succeeded", output };
}

export async function navigate(tabId: number, url: string): Promise<Ran> {
  try {
    await chrome.tabs.update(tabId, { url });
  } catch (error) {
    return { outcome: "not-run", output: `${NOTHING_DONE} ${describe(error)}` };
  }
  try {
    await settle(tabId);
    return { outcome: "succeeded", output: "The page has loaded." };
  } catch (error) {
    return { outcome: "failed", output: describe(error) };
  }
}
