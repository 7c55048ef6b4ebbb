/** Which tabs belong to each run that holds a lease. A run is known by the tab that it works in. */
import { type Fence, type Place, putUp, webAddress } from "./fence.ts";
import { isWithin } from "./guard/judge.ts";
import { recall, remember } from "./lifetime.ts";
import { type Frame, TOP, topFrameOf } from "./script.ts";

const KEY = "run-tabs";

export interface RunTabs {
  current: number;
  /** The tab that the run was given, then those that it opened. */
  tabs: number[];
  places: Place[];
  /** Holds only while a call is being made. */
  call?: { named: Place[]; futureTabs?: Fence["futureTabs"] };
}

let queue: Promise<unknown> = Promise.resolve();

async function stored(): Promise<RunTabs[]> {
  return ((await recall(KEY)) ?? []) as RunTabs[];
}

function fenceOf({ tabs, places, call }: RunTabs): Fence {
  return { tabs, places: [...places, ...(call?.named ?? [])], futureTabs: call?.futureTabs };
}

/** The page outside the plan's sites that each tab shows. The site's own service worker gave it, with no request to block. */
const slippedPast = new Map<number, string>();

/** The page within the plan's sites that each tab showed last. */
const lastInside = new Map<number, string>();

async function notePage({ tabId, frameId, url }: Frame & { url: string }): Promise<void> {
  if (frameId !== TOP) return;
  const places = await placesOf(tabId);
  if (places && isWithin(places, url)) lastInside.set(tabId, url);
  if (places && webAddress(url) && !isWithin(places, url)) slippedPast.set(tabId, url);
  else slippedPast.delete(tabId);
}

/** For a page that was there before the run began. */
export async function notePresentPage(tabId: number): Promise<void> {
  const top = await topFrameOf(tabId);
  if (top && isWithin((await placesOf(tabId)) ?? [], top.url)) lastInside.set(tabId, top.url);
}

export function lastPageInside(tabId: number): string | undefined {
  return lastInside.get(tabId);
}

/** Gives that page's address, unless the tab has left it. */
export async function pageOutside(tabId: number): Promise<string | undefined> {
  const slipped = webAddress(slippedPast.get(tabId));
  if (!slipped) return undefined;
  const top = await topFrameOf(tabId);
  return slipped.origin === webAddress(top?.url)?.origin ? slipped.href : undefined;
}

/** Listens only while there are runs, since a listener would start the worker for every page. */
function followPages(runs: RunTabs[]): void {
  const { onCommitted } = chrome.webNavigation;
  const isListening = onCommitted.hasListener(notePage);
  if (runs.length > 0 && !isListening) onCommitted.addListener(notePage);
  if (runs.length === 0 && isListening) onCommitted.removeListener(notePage);
  for (const pages of [slippedPast, lastInside]) {
    for (const tabId of pages.keys()) {
      if (!runs.some(({ tabs }) => tabs.includes(tabId))) pages.delete(tabId);
    }
  }
}

/** Runs share one record and one set of rules, so changes take turns. */
function rewrite(change: (runs: RunTabs[]) => RunTabs[]): Promise<void> {
  const done = queue.then(async () => {
    const runs = change(await stored());
    await putUp(runs.map(fenceOf));
    followPages(runs);
    await remember(KEY, runs);
  });
  queue = done.catch(() => undefined);
  return done;
}

export async function runIn(tabId: number): Promise<RunTabs | undefined> {
  await queue;
  return (await stored()).find(({ current }) => current === tabId);
}

/** Where any of a run's tabs may go now. A tab that is not fenced in has no places. */
export async function placesOf(tabId: number): Promise<Place[] | undefined> {
  await queue;
  const run = (await stored()).find(({ tabs }) => tabs.includes(tabId));
  return run && fenceOf(run).places;
}

/** Even an error or a control's name would tell what a page outside the plan's sites holds. */
export async function mayRead(frame: Frame): Promise<boolean> {
  const places = await placesOf(frame.tabId);
  const url = (await chrome.webNavigation.getFrame(frame).catch(() => null))?.url;
  return !places || !webAddress(url) || isWithin(places, url);
}

export function updateRun(
  tabId: number,
  change: (run: RunTabs) => Partial<RunTabs>,
): Promise<void> {
  return rewrite((runs) =>
    runs.map((run) => (run.current === tabId ? { ...run, ...change(run) } : run)),
  );
}

/** Keeps the run in this tab to these places. With null, its tabs are the person's again. */
export function confine(tabId: number, places: Place[] | null | undefined): Promise<void> {
  return rewrite((runs) => {
    const others = runs.filter(({ current }) => current !== tabId);
    if (!places) return others;
    const tabs = runs.find(({ current }) => current === tabId)?.tabs ?? [tabId];
    // A tab that another run had opened is this run's from now on.
    const rest = others.map((run) => ({ ...run, tabs: run.tabs.filter((id) => id !== tabId) }));
    return [...rest, { current: tabId, tabs, places }];
  });
}
