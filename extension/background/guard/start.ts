/** The guard's listeners, which the worker adds as it starts. */
import type { WorkerMessage } from "../../hook/protocol.ts";
import { followReplacedTabs } from "../waking.ts";
import { answerHook } from "./answers.ts";
import { inEveryFrame, refreshHook } from "./hooks.ts";
import { type Judge, setJudge } from "./judge.ts";
import { guardedGroups, restored } from "./state.ts";
import { applyState, forgetTab, inheritGuard } from "./tabs.ts";

export function isFromHook(message: unknown): message is { hook: WorkerMessage } {
  return typeof message === "object" && message !== null && "hook" in message;
}

/** A worker that was stopped during a grant left the rules and a hook open. */
async function closeOpenGrants(): Promise<void> {
  await restored;
  await applyState();
  const tabs = guardedGroups().flatMap((group) => group.tabs);
  await inEveryFrame(tabs, refreshHook);
}

export function startGuard(judge: Promise<Judge>): void {
  const ready = Promise.all([judge.then(setJudge), restored]);
  chrome.runtime.onMessage.addListener((message: unknown, sender, respond) => {
    if (!isFromHook(message)) return false;
    ready.then(() => answerHook(message.hook, sender)).then(respond, () => respond(undefined));
    return true;
  });
  chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) => {
    inheritGuard(sourceTabId, tabId).catch(console.error);
  });
  chrome.tabs.onRemoved.addListener((tabId) => void forgetTab(tabId).catch(console.error));
  followReplacedTabs();
  closeOpenGrants().catch(console.error);
}
