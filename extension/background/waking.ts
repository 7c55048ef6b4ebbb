/** Wakes a tab that the browser has put to sleep. */
import { renumberTab } from "./guard/tabs.ts";
import { recall, remember, until } from "./lifetime.ts";

const WAKE_MS = 5000;
const REPLACED = "replaced-tabs";
const MOST_REMEMBERED = 1000;

let queue: Promise<unknown> = Promise.resolve();

async function replacements(): Promise<[number, number][]> {
  return ((await recall(REPLACED)) ?? []) as [number, number][];
}

/** Chromium gives a tab a new id when it discards it. */
export function followReplacedTabs(): void {
  chrome.tabs.onReplaced.addListener((added, removed) => {
    const note = async (): Promise<void> =>
      remember(REPLACED, [...(await replacements()), [removed, added]].slice(-MOST_REMEMBERED));
    queue = queue
      .then(note)
      .then(() => renumberTab(added, removed))
      .catch(console.error);
  });
}

async function presentId(tabId: number): Promise<number> {
  await queue;
  let present = tabId;
  for (const [removed, added] of await replacements()) if (removed === present) present = added;
  return present;
}

async function isAsleep(tabId: number): Promise<boolean> {
  const { discarded, frozen } = await chrome.tabs.get(tabId);
  return discarded || frozen === true;
}

/** Shows the tab for as long as `work` takes, and then the one that the person had. */
export async function whileShown<T>(tabId: number, work: () => Promise<T>): Promise<T> {
  const { active, windowId } = await chrome.tabs.get(tabId);
  if (active) return work();
  const [shown] = await chrome.tabs.query({ windowId, active: true });
  await chrome.tabs.update(tabId, { active: true });
  try {
    return await work();
  } finally {
    // The person may have gone to yet another tab meanwhile, or closed theirs.
    const isStillShown = (await chrome.tabs.get(tabId).catch(() => undefined))?.active;
    if (isStillShown && shown?.id !== undefined) {
      await chrome.tabs.update(shown.id, { active: true }).catch(() => undefined);
    }
  }
}

/** Gives the id that the tab has now, which is the old one if it was closed. */
export async function wakeTab(knownAs: number): Promise<number> {
  const tabId = await presentId(knownAs);
  const tab = await chrome.tabs.get(tabId).catch(() => undefined);
  if (!tab) return knownAs;
  if (tab.discarded) {
    await chrome.tabs.reload(tabId);
    await until(async () => !(await isAsleep(tabId)), WAKE_MS);
  } else if (tab.frozen) {
    // Nothing but showing it lets it run again.
    await whileShown(tabId, () => until(async () => !(await isAsleep(tabId)), WAKE_MS));
  }
  return tabId;
}
