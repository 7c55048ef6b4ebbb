/** Puts the hook and its relay into pages, and tells them when their state has changed. */
import { REFRESH } from "../../hook/protocol.ts";
import { type Frame, inTime } from "../script.ts";
import { state } from "./state.ts";

/** A frame that shows a dialog does not answer. The browser's rules hold for it meanwhile. */
const FRAME_MS = 2000;
const SCRIPTS = [
  { id: "relay", js: ["relay.js"], world: "ISOLATED" },
  { id: "hook", js: ["hook.js"], world: "MAIN" },
] satisfies chrome.scripting.RegisteredContentScript[];

let queue: Promise<unknown> = Promise.resolve();
let registered: string | undefined;

/** A released tab needs the hook in new documents only if there are retries to hold. */
function wantedMatches(): string[] {
  const groups = state.groups.filter(
    ({ mode, hosts }) =>
      mode !== "released" ||
      state.refusals.some(({ origin }) => hosts.includes(new URL(origin).hostname)),
  );
  return [...new Set(groups.flatMap(({ settings }) => settings?.matches ?? []))].sort();
}

async function register(): Promise<void> {
  const matches = wantedMatches();
  if (matches.join() === registered) return;
  const { scripting } = chrome;
  const ids = SCRIPTS.map(({ id }) => id);
  const present = (await scripting.getRegisteredContentScripts({ ids })).length > 0;
  const scripts = SCRIPTS.map((script) => ({
    ...script,
    matches,
    runAt: "document_start" as const,
    allFrames: true,
    matchOriginAsFallback: true,
    persistAcrossSessions: false,
  }));
  if (matches.length > 0 && present) await scripting.updateContentScripts(scripts);
  else if (matches.length > 0) await scripting.registerContentScripts(scripts);
  else if (present) await scripting.unregisterContentScripts({ ids });
  registered = matches.join();
}

/** Hooks the documents that load from now on, on the sites of every group. */
export function updateRegistration(): Promise<void> {
  const done = queue.then(register);
  queue = done.catch(() => undefined);
  return done;
}

/** Says whether the frame has a relay, which has passed on the present state. */
export async function refreshHook({ tabId, frameId }: Frame): Promise<boolean> {
  const answer = chrome.tabs.sendMessage(tabId, REFRESH, { frameId });
  return inTime(answer, FRAME_MS).then(Boolean, () => false);
}

/** Hooks a document that is already open. One that the extension may not reach is left to the rules. */
export async function ensureHook(frame: Frame): Promise<void> {
  if (await refreshHook(frame)) return;
  const target = { tabId: frame.tabId, frameIds: [frame.frameId] };
  try {
    for (const { js: files, world } of SCRIPTS) {
      const injection = { target, files, world, injectImmediately: true };
      await inTime(chrome.scripting.executeScript(injection), FRAME_MS);
    }
  } catch {
    return;
  }
  await refreshHook(frame);
}

export async function inEveryFrame(
  tabs: number[],
  work: (frame: Frame) => Promise<unknown>,
): Promise<void> {
  const inTab = async (tabId: number): Promise<unknown> => {
    const frames = await chrome.webNavigation.getAllFrames({ tabId }).catch(() => null);
    return Promise.all((frames ?? []).map(({ frameId }) => work({ tabId, frameId })));
  };
  await Promise.all(tabs.map(inTab));
}
