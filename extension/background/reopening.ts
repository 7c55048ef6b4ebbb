/** Finding a run's page again, after its tab was closed or led elsewhere. */
import { openTab } from "./travel.ts";

/** Undefined if the tab is gone. */
export async function tabAddress(tabId: number): Promise<string | undefined> {
  const tab = await chrome.tabs.get(tabId).catch(() => undefined);
  return tab && (tab.url ?? "");
}

/** A tab in front, since the person has just asked for the run to go on. */
export async function openTabInFront(url: string): Promise<number> {
  const tabId = await openTab(url);
  await chrome.tabs.update(tabId, { active: true });
  return tabId;
}
