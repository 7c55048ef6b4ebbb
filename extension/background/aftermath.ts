/** Sees a call through what it sets off: loads, redirects, new tabs and closed ones. */
import type { Ran } from "../page/messages.ts";
import type { Settled } from "../page/protocol.ts";
import { hasTokenInQuery } from "../page/tokens.ts";
import { type Place, webAddress } from "./fence.ts";
import { isWithin } from "./guard/judge.ts";
import { until } from "./lifetime.ts";
import { describe } from "./panels.ts";
import { failed } from "./ran.ts";
import { lastPageInside, notePresentPage, pageOutside, runIn, updateRun } from "./run-tabs.ts";
import { type Frame, LOAD_MS, settle, TOP, topFrameOf } from "./script.ts";
import { addTab, leaveTab, moveRun, removeTab, tabExists } from "./travel.ts";

/** How long a navigation that was asked for may take to begin. */
const BEGIN_MS = 2000;

type Step = Frame & { url: string };

function blockedMessage(address: string): string {
  const site = webAddress(address)?.origin;
  return `The way led to ${site}, which is outside the plan's sites, so it was blocked.`;
}

/** The navigations in a tab, and in the tabs that it opens, from now until `end`. */
export class Journey {
  readonly opened: number[] = [];
  /** The address at which each tab's page failed to load. */
  readonly failures = new Map<number, string>();
  private readonly loading = new Set<string>();
  private steps = 0;
  private readonly stops: (() => void)[] = [];

  constructor(private readonly tabId: number) {
    const events = chrome.webNavigation;
    const key = ({ tabId, frameId }: Frame): string => `${tabId}/${frameId}`;
    const arrive = (step: Step): void => void this.loading.delete(key(step));
    this.on(events.onBeforeNavigate, (step) => this.loading.add(key(step)));
    this.on(events.onDOMContentLoaded, arrive);
    this.on(events.onCompleted, arrive);
    this.on(events.onHistoryStateUpdated, arrive);
    this.on(events.onReferenceFragmentUpdated, arrive);
    this.on(events.onErrorOccurred, (step) => {
      arrive(step);
      if (step.frameId === TOP) this.failures.set(step.tabId, step.url);
    });
    const onOpened = (target: { sourceTabId: number; tabId: number }): void => {
      if (target.sourceTabId === tabId) this.opened.push(target.tabId);
    };
    events.onCreatedNavigationTarget.addListener(onOpened);
    this.stops.push(() => events.onCreatedNavigationTarget.removeListener(onOpened));
  }

  private on(
    event: Record<"addListener" | "removeListener", (listener: (step: Step) => void) => void>,
    note: (step: Step) => void,
  ): void {
    const listener = (step: Step): void => {
      if (![this.tabId, ...this.opened].includes(step.tabId)) return;
      if (!webAddress(step.url)) return;
      this.steps += 1;
      note(step);
    };
    event.addListener(listener);
    this.stops.push(() => event.removeListener(listener));
  }

  /** Starts a navigation, and says whether it was seen to begin. */
  async start(navigation: () => Promise<unknown>): Promise<boolean> {
    const before = this.steps;
    await navigation();
    await until(() => this.steps > before, BEGIN_MS);
    return this.steps > before;
  }

  /** Not `tabs.goBack`, which in Chromium skips each page that no person has touched. */
  back(): Promise<boolean> {
    const { tabId } = this;
    const func = (): void => history.back();
    return this.start(() =>
      chrome.scripting
        .executeScript({ target: { tabId }, func, injectImmediately: true })
        .catch(() => chrome.tabs.update(tabId, { url: chrome.runtime.getURL("back.html") })),
    );
  }

  async open(url: string): Promise<void> {
    const added = await addTab(this.tabId);
    this.opened.push(added);
    await this.start(() => chrome.tabs.update(added, { url }));
  }

  /** Waits for a frame to load, if it is loading. */
  async arrival({ tabId, frameId }: Frame): Promise<boolean> {
    const key = `${tabId}/${frameId}`;
    const wasLoading = this.loading.has(key);
    await until(() => !this.loading.has(key), LOAD_MS);
    return wasLoading;
  }

  end(): void {
    for (const stop of this.stops) stop();
  }
}

/** The address outside that the tab went to, if it shows that page or the browser's error page for it. */
async function strandedAt(tabId: number, places: Place[]): Promise<string | undefined> {
  const top = await topFrameOf(tabId);
  const address = top?.errorOccurred ? top.url : await pageOutside(tabId);
  return webAddress(address) && !isWithin(places, address) ? address : undefined;
}

async function retreat(tabId: number): Promise<string> {
  const top = { tabId, frameId: TOP };
  const usable = (): Promise<boolean> =>
    settle(top).then(
      async () => !(await pageOutside(tabId)),
      () => false,
    );
  const [before, journey] = [webAddress(lastPageInside(tabId)), new Journey(tabId)];
  let isBack = await usable();
  if (!isBack) isBack = await journey.back().then(usable, usable);
  // Once a tab's history is full, Chromium drops from it the pages that no person has touched.
  if (!isBack && before && !hasTokenInQuery(before.search)) {
    const reopen = (): Promise<unknown> => chrome.tabs.update(tabId, { url: before.href });
    isBack = await journey.start(reopen).then(usable, usable);
  }
  journey.end();
  return isBack ? "The tab is on the page before it." : "Use navigate to go on.";
}

/** A page can send its tab away at any time. Brings it back, and says so. */
export async function recover(tabId: number): Promise<string | undefined> {
  const run = await runIn(tabId);
  const address = run && (await strandedAt(tabId, run.places));
  return address && `${blockedMessage(address)} ${await retreat(tabId)}`;
}

async function conclude(frame: Frame, journey: Journey, ran: Ran, places?: Place[]): Promise<Ran> {
  const { tabId } = frame;
  const rest = (at: Frame): Promise<Settled | string> =>
    settle(at).catch((error: unknown) => describe(error));
  const blockedAt = async (id: number): Promise<string | undefined> => {
    const failure = journey.failures.get(id);
    if (!places) return undefined;
    return webAddress(failure) && !isWithin(places, failure) ? failure : strandedAt(id, places);
  };
  const adding = (more: string): string => `${ran.output} ${more}`;

  let state = await rest(frame);
  if (!(await tabExists(tabId))) {
    const { tab } = await leaveTab(tabId);
    const next = tab === undefined ? "" : ", and the run is in the one before it";
    return { ...ran, output: adding(`The tab closed itself${next}.`), tab };
  }
  if (await journey.arrival(frame)) state = await rest(frame);
  if (frame.frameId !== TOP) state = await rest({ tabId, frameId: TOP });
  // What a control did before the block stands, so its call has not failed.
  const operated = ran.output !== "";
  const stopped = (why: string): Ran => (operated ? { ...ran, output: adding(why) } : failed(why));
  const blocked = await blockedAt(tabId);
  if (blocked) return stopped(`${blockedMessage(blocked)} ${await retreat(tabId)}`);

  const notes: string[] = [];
  let next: number | undefined;
  for (const id of journey.opened) {
    await updateRun(tabId, ({ tabs }) => ({ tabs: [...new Set([...tabs, id])] }));
    await journey.arrival({ tabId: id, frameId: TOP });
    state = await rest({ tabId: id, frameId: TOP });
    const outside = await blockedAt(id);
    if (outside) {
      await removeTab(id);
      await updateRun(tabId, ({ tabs }) => ({ tabs: tabs.filter((kept) => kept !== id) }));
      notes.push(`${blockedMessage(outside)} Its new tab was closed.`);
    } else if (await tabExists(id)) {
      next = id;
    }
  }
  if (next !== undefined) {
    await moveRun(tabId, next);
    notes.push("The run is now in a new tab.", typeof state === "string" ? state : "");
    return { ...ran, output: adding(notes.join(" ")).trim(), tab: next };
  }
  if (notes.length > 0) return stopped(notes.join(" "));
  if (operated) return ran;
  return typeof state === "string" ? failed(state) : { ...ran, output: "The page has loaded." };
}

/**
 * Makes a call with `named`, the address that the gate allowed it, let through the fence.
 * A call that only moves the tab leaves its output empty, and is judged by where the tab ends up.
 */
export async function runAndSettle(
  frame: Frame,
  { from, named }: { from?: string; named?: string },
  call: (journey: Journey) => Promise<Ran>,
): Promise<Ran> {
  const { tabId } = frame;
  const origin = webAddress(named)?.origin;
  const passes = origin ? [{ origin, subdomains: false }] : [];
  const host = webAddress(from)?.hostname;
  const others = (await chrome.tabs.query({})).flatMap(({ id }) => id ?? []);
  const futureTabs = host ? { host, others } : undefined;
  await updateRun(tabId, () => ({ call: { named: passes, futureTabs } }));
  const places = (await runIn(tabId))?.places.concat(passes);
  await notePresentPage(tabId);
  const journey = new Journey(tabId);
  let current = tabId;
  try {
    const ran = await call(journey);
    const settles = ran.outcome === "succeeded" && ran.tab === undefined;
    // The call is made, whatever becomes of the page that follows.
    const ended = settles ? await conclude(frame, journey, ran, places).catch(() => ran) : ran;
    current = ended.tab ?? tabId;
    return ended;
  } finally {
    journey.end();
    await updateRun(current, () => ({ call: undefined })).catch(console.error);
  }
}
