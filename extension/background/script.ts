/** Reaches the page script in one frame. Every function answers in time, whatever the page does. */
import type { PageScript, Settled } from "../page/protocol.ts";
import { TranslatableError } from "../panel/wording.js";
import { sleep } from "./lifetime.ts";

export const POLL_MS = 25;
/** Some pages never finish loading, and can be used all the same. */
export const LOAD_MS = 15_000;
const ANSWER_MS = 30_000;
const GLANCE_MS = 3000;
const TRIES = 5;
export const TOP = 0;

export interface Frame {
  tabId: number;
  frameId: number;
}

type Injection = { target: chrome.scripting.InjectionTarget; injectImmediately: true };
type Method = keyof PageScript;
type Request<M extends Method> = Parameters<PageScript[M]>[0];
type Answer<M extends Method> = Awaited<ReturnType<PageScript[M]>>;

/** For each tab, the address that was still loading when patience ran out. */
const endless = new Map<number, string | undefined>();

export async function loaded(tabId: number): Promise<void> {
  for (let waited = 0; ; waited += POLL_MS) {
    const tab = await chrome.tabs.get(tabId).catch(() => undefined);
    if (!tab) throw new TranslatableError("error_tab_closed", "The tab of this run was closed.");
    if (tab.status !== "loading") return void endless.delete(tabId);
    if (endless.has(tabId) && endless.get(tabId) === tab.url) return;
    if (waited >= LOAD_MS) return void endless.set(tabId, tab.url);
    await sleep(POLL_MS);
  }
}

/** Gives nothing for a tab that is gone. */
export function topFrameOf(
  tabId: number,
): Promise<chrome.webNavigation.GetFrameResultDetails | null> {
  return stateOf({ tabId, frameId: TOP });
}

export async function inTime<T>(work: Promise<T>, milliseconds = ANSWER_MS): Promise<T> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<never>((_, reject) => {
    const message =
      "The page did not answer. It may be showing a dialog, which a person must close.";
    timer = setTimeout(reject, milliseconds, new Error(message));
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

function injection({ tabId, frameId }: Frame): Injection {
  return { target: { tabId, frameIds: [frameId] }, injectImmediately: true };
}

/** Gives "absent" if the document has no page script, and nothing if it goes away during the call. */
export async function invoke<M extends Method>(
  frame: Frame,
  method: M,
  request?: Request<M>,
): Promise<Answer<M> | "absent" | undefined> {
  // An element's id can pose as a global, but never as the window's own property.
  const func = (name: Method, text: string): unknown =>
    Object.hasOwn(globalThis, "countersignPage")
      ? globalThis.countersignPage?.[name](JSON.parse(text) as never)
      : "absent";
  const args: [Method, string] = [method, JSON.stringify(request ?? null)];
  const [answer] = await chrome.scripting.executeScript({ ...injection(frame), func, args });
  return (answer?.result ?? undefined) as Answer<M> | "absent" | undefined;
}

/** Gives nothing for a frame that is gone, or that shows one of the browser's own pages. */
function stateOf(frame: Frame): Promise<chrome.webNavigation.GetFrameResultDetails | null> {
  return chrome.webNavigation.getFrame(frame).catch(() => null);
}

async function isGone(frame: Frame): Promise<boolean> {
  const found = frame.frameId === TOP ? chrome.tabs.get(frame.tabId) : stateOf(frame);
  return !(await found.catch(() => null));
}

function acceptsScripts(frame: Frame): Promise<boolean> {
  return chrome.scripting.executeScript({ ...injection(frame), func: () => true }).then(
    () => true,
    () => false,
  );
}

/** Injects the page script if need be. For calls that change nothing. */
export async function ask<M extends Method>(
  frame: Frame,
  method: M,
  request?: Request<M>,
): Promise<Answer<M> | undefined> {
  try {
    const first = await invoke(frame, method, request);
    if (first !== "absent") return first;
    await Promise.all([
      chrome.scripting.executeScript({ ...injection(frame), files: ["editors.js"], world: "MAIN" }),
      chrome.scripting.executeScript({ ...injection(frame), files: ["page.js"] }),
    ]);
    const second = await invoke(frame, method, request);
    return second === "absent" ? undefined : second;
  } catch {
    // If the frame takes a script now, the failure came from a document that has since been replaced.
    if ((await acceptsScripts(frame)) || (await isGone(frame))) return undefined;
    // The browser's own message can quote the address, which may lie outside the plan's sites.
    throw new Error(
      (await stateOf(frame))?.errorOccurred
        ? "The page did not load. Check the address, and that its server is running."
        : "The browser gives Countersign no access to this page.",
    );
  }
}

/** Asks for something that a call can do without. Gives nothing if the page does not answer soon. */
export function glance<M extends Method>(
  frame: Frame,
  method: M,
  request?: Request<M>,
): Promise<Answer<M> | undefined> {
  return inTime(ask(frame, method, request), GLANCE_MS).catch(() => undefined);
}

/**
 * Asks once the tab has loaded. A call that reaches a page just as it enters the back/forward cache
 * never returns, so it is given up when another document takes over, and made again.
 */
export async function look<M extends Method>(
  frame: Frame,
  method: M,
  request?: Request<M>,
): Promise<Answer<M>> {
  for (let tries = 0; tries < TRIES; tries += 1) {
    await loaded(frame.tabId);
    let giveUp = (): void => undefined;
    const abandoned = new Promise<undefined>((resolve) => (giveUp = () => resolve(undefined)));
    const onCommitted = ({ tabId, frameId }: Frame): void => {
      if (tabId === frame.tabId && [TOP, frame.frameId].includes(frameId)) giveUp();
    };
    chrome.webNavigation.onCommitted.addListener(onCommitted);
    try {
      const result = await inTime(Promise.race([ask(frame, method, request), abandoned]));
      if (result !== undefined) return result;
    } catch (error) {
      const tab = await chrome.tabs.get(frame.tabId).catch(() => undefined);
      if (tab?.status !== "loading" || endless.has(frame.tabId)) throw error;
    } finally {
      chrome.webNavigation.onCommitted.removeListener(onCommitted);
    }
  }
  if (await isGone(frame))
    throw new Error("That frame is gone. Call read_page for the current ones.");
  throw new Error("The page keeps reloading, so it cannot be read.");
}

/** Waits for the page, or the one that replaces it, to stop changing. */
export async function settle(frame: Frame, patient = false): Promise<Settled> {
  for (let tries = 0; tries < TRIES; tries += 1) {
    const settled = await look(frame, "settle", { patient });
    if (!settled.navigating) return settled;
  }
  return { navigating: true, busy: true };
}
