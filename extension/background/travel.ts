/** The tools that move between pages and tabs. */
import type { Ran } from "../page/messages.ts";
import type { Args } from "../page/protocol.ts";
import { TranslatableError } from "../panel/wording.js";
import { webAddress } from "./fence.ts";
import { isWithin } from "./guard/judge.ts";
import { inheritGuard } from "./guard/tabs.ts";
import { until } from "./lifetime.ts";
import { failed, notRun, succeeded } from "./ran.ts";
import { confine, runIn, updateRun } from "./run-tabs.ts";
import { LOAD_MS, loaded } from "./script.ts";

const MOST_TABS = 20;

export async function tabExists(tabId: number): Promise<boolean> {
  return chrome.tabs.get(tabId).then(
    () => true,
    () => false,
  );
}

/** However wide its grant, a run opens only web pages: never a file, a script or the extension's own. */
export function addressIn(args: Args): string {
  const url = webAddress(args.url);
  if (url) return url.href;
  throw new Error(
    'The argument "url" must be a whole address that starts with http:// or https://.',
  );
}

/** Closes this tab and those that it opened, and takes down their fence. */
export async function closeRunTabs(tabId: number): Promise<void> {
  await Promise.all(((await runIn(tabId))?.tabs ?? [tabId]).map(closeTab));
  await confine(tabId, null).catch(() => undefined);
}

/** A tab in the background, in a window of its own if none is open. */
export async function openTab(url: string): Promise<number> {
  if (url !== "about:blank") addressIn({ url });
  const windows = await chrome.windows.getAll({ windowTypes: ["normal"] });
  const tab =
    windows.length > 0
      ? await chrome.tabs.create({ url, active: false })
      : (await chrome.windows.create({ url, state: "minimized" }))?.tabs?.[0];
  if (tab?.id === undefined) throw new TranslatableError("error_tab_not_opened");
  // Firefox shows an empty page first, and calls that loaded.
  const { id } = tab;
  const hasLeftBlank = async (): Promise<boolean> =>
    url === "about:blank" || webAddress((await chrome.tabs.get(id)).url) !== undefined;
  await until(hasLeftBlank, LOAD_MS);
  await loaded(id);
  return id;
}

export async function removeTab(tabId: number): Promise<void> {
  await chrome.tabs.remove(tabId).catch(() => undefined);
}

/** Closes a tab from `openTab`, and those that its run went on to open. */
export async function closeTab(tabId: number): Promise<void> {
  const run = await runIn(tabId).catch(() => undefined);
  await Promise.all((run?.tabs ?? [tabId]).map(removeTab));
}

/** The run's tabs that are still open, oldest first. */
export async function openTabsOf(tabId: number): Promise<chrome.tabs.Tab[]> {
  const ids = (await runIn(tabId))?.tabs ?? [tabId];
  const tabs = await Promise.all(ids.map((id) => chrome.tabs.get(id).catch(() => undefined)));
  return tabs.filter((tab) => tab !== undefined);
}

/** An empty tab beside the run's, which is fenced in and guarded before it loads anything. */
export async function addTab(tabId: number): Promise<number> {
  if ((await openTabsOf(tabId)).length >= MOST_TABS) {
    throw new Error(`A run may have ${MOST_TABS} tabs. Close one with go_back.`);
  }
  const { windowId, index } = await chrome.tabs.get(tabId);
  const beside = { windowId, index: index + 1, active: false };
  const { id } = await chrome.tabs.create({ ...beside, url: "about:blank" });
  if (id === undefined) throw new Error("The browser did not open a tab.");
  await updateRun(tabId, ({ tabs }) => ({ tabs: [...tabs, id] }));
  await inheritGuard(tabId, id);
  return id;
}

/** A person who was watching the run goes on seeing it, and one who was not is left alone. */
export async function moveRun(from: number, to: number): Promise<void> {
  const watched = (await chrome.tabs.get(from).catch(() => undefined))?.active;
  if (watched) await chrome.tabs.update(to, { active: true });
  await updateRun(from, () => ({ current: to }));
}

/** Closes a tab that the run opened, and goes on in the one before it. */
export async function leaveTab(tabId: number): Promise<Ran> {
  const first = (await runIn(tabId))?.tabs[0] ?? tabId;
  const before = (await openTabsOf(tabId)).findLast(({ id }) => id !== tabId)?.id;
  if (first === tabId || before === undefined) return failed("There is no earlier page.");
  await moveRun(tabId, before);
  await removeTab(tabId);
  return { ...succeeded("That tab is closed, and the run is in the one before it."), tab: before };
}

/** The gate judges no address for this, so it tells only each tab's site, and only the plan's. */
export async function listTabs(tabId: number, { tab: wanted }: Args): Promise<Ran> {
  const run = await runIn(tabId);
  const open = await openTabsOf(tabId);
  const numberOf = ({ id }: chrome.tabs.Tab): number =>
    (run?.tabs ?? [tabId]).indexOf(id ?? -1) + 1;
  const chosen = wanted == null ? tabId : open.find((tab) => numberOf(tab) === wanted)?.id;
  if (chosen === undefined) {
    return notRun(`The argument "tab" must be one of ${open.map(numberOf).join(", ")}.`);
  }
  if (chosen !== tabId) await moveRun(tabId, chosen);
  const lines = open.map((tab) => {
    const inside = isWithin(run?.places ?? [], tab.url);
    const site = inside ? ` at ${webAddress(tab.url)?.origin}` : "";
    const outside = run && !inside ? " outside the plan's sites" : "";
    return `tab ${numberOf(tab)}${site}${outside}${tab.id === chosen ? " (current)" : ""}`;
  });
  return { ...succeeded(lines.join("\n")), ...(chosen === tabId ? {} : { tab: chosen }) };
}
