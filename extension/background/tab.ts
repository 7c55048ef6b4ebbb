/** Takes each tool's call to the tab of a run. */
import type { ActRequest, ObserveRequest, Ran, Signs } from "../page/messages.ts";
import type { Observation, PageOutcome, Snapshot } from "../page/protocol.ts";
import { type Journey, recover, runAndSettle } from "./aftermath.ts";
import { saveFrom, saveLink } from "./downloads.ts";
import { type Place, webAddress } from "./fence.ts";
import { ClosedFrame, frameOf, refByName, refInOtherTab } from "./frames.ts";
import { writtenIn } from "./guard/action.ts";
import { openingWindows } from "./guard/dialogs.ts";
import { sleep } from "./lifetime.ts";
import { describe } from "./panels.ts";
import { failed, notRun, succeeded } from "./ran.ts";
import { mayRead, runIn } from "./run-tabs.ts";
import { screenshot } from "./screenshot.ts";
import { type Frame, glance, inTime, invoke, loaded, look, settle, TOP } from "./script.ts";
import { withTraffic } from "./traffic.ts";
import { addressIn, leaveTab, listTabs } from "./travel.ts";
import { whileShown } from "./waking.ts";

const WAIT_MS = 15_000;
const WAIT_POLL_MS = 200;
const STEP_MS = 60;
const WOULD_POST_AGAIN =
  "The earlier page was the answer to a form, and loading it would send that form again. Use navigate.";

async function observePage(tabId: number, request: ObserveRequest): Promise<Observation> {
  await loaded(tabId);
  const detour = await recover(tabId);
  if (detour) return { ok: false, error: detour };
  const args = { ...request.args };
  if (request.element) args.ref = await refByName(tabId, request.element);
  else if (request.read_in != null && typeof args.ref === "string") {
    args.ref = await refInOtherTab(request.read_in, tabId, args.ref);
  }
  const frame = await frameOf(tabId, args);
  if (!args.ref && !(await mayRead(frame))) {
    return { ok: true, args, context: { url: (await chrome.webNavigation.getFrame(frame))?.url } };
  }
  return look(frame, "observe", { tool: request.tool, args, written: await writtenIn(tabId) });
}

/** A move needs no page, so it works wherever the tab has ended up. */
async function signsOfMove(tabId: number, url?: string): Promise<Signs> {
  const top = { tabId, frameId: TOP };
  if (url === undefined || !(await mayRead(top))) return {};
  return (await glance(top, "describeAddress", url)) ?? {};
}

export async function observe(tabId: number, request: ObserveRequest): Promise<Observation> {
  const args = request.args ?? {};
  try {
    if (request.tool === "tabs") return { ok: true, args, context: {} };
    if (request.tool === "navigate" || request.tool === "go_back") {
      const url = request.tool === "navigate" ? addressIn(args) : undefined;
      return { ok: true, args, context: { signs: await signsOfMove(tabId, url) } };
    }
    return await observePage(tabId, request);
  } catch (error) {
    // The gate can still say whether that site may be read, and the agent can ask for it.
    if (error instanceof ClosedFrame && webAddress(error.src)) {
      return { ok: true, args, context: { url: error.src } };
    }
    return { ok: false, error: describe(error) };
  }
}

export function snapshot(tabId: number): Promise<Snapshot> {
  return look({ tabId, frameId: TOP }, "snapshot");
}

function ranOf({ outcome, output }: PageOutcome): Ran {
  return { outcome, output };
}

/** Is never tried twice: a call that gives no result may still have had its effect. */
async function operate(
  frame: Frame,
  request: ActRequest,
  places: Place[],
  journey: Journey,
): Promise<Ran> {
  const outcome = await inTime(invoke(frame, "act", request));
  if (outcome === "absent") return notRun("The page has changed since the verdict.");
  if (!outcome) throw new Error("The page was replaced during the call.");
  for (let isUnfinished = outcome.unfinished === true; isUnfinished;) {
    await sleep(STEP_MS);
    isUnfinished = (await inTime(invoke(frame, "takeStep"))) === true;
  }
  if (outcome.saves) return saveLink(outcome.saves, places);
  if (outcome.opens) await journey.open(outcome.opens);
  return ranOf(outcome);
}

async function waitFor(frame: Frame, request: ActRequest): Promise<Ran> {
  if (!request.args?.text) {
    const { busy } = await settle(frame, true);
    return busy ? failed("The page is still changing.") : succeeded("The page is quiet.");
  }
  for (const deadline = performance.now() + WAIT_MS; ; await sleep(WAIT_POLL_MS)) {
    const outcome = await look(frame, "act", request);
    if (outcome.outcome === "not-run") {
      return failed("The page went to another address meanwhile. Call again to wait there.");
    }
    if (!outcome.pending || performance.now() >= deadline) return ranOf(outcome);
  }
}

/** It gets no grant, so the browser's rules stop a form that it would post again. */
async function goBack(top: Frame, request: ActRequest): Promise<Ran> {
  let failures: Journey["failures"] | undefined;
  const ran = await withTraffic(top, { ...request, may_send: false }, () =>
    runAndSettle(top, {}, async (journey) => {
      failures = journey.failures;
      return (await journey.back()) ? succeeded("") : leaveTab(top.tabId);
    }),
  );
  const held = ran.traffic?.held ?? [];
  const others = held.filter(({ url }) => url !== failures?.get(top.tabId));
  if (others.length === held.length) return ran;
  return { ...failed(WOULD_POST_AGAIN), traffic: { sent: [], held: others } };
}

/**
 * Loads a route that an app keeps in its fragment as a new page, like any other address. Otherwise what the app
 * fetches to show it would count as the agent's doing, and be held.
 */
async function load(tabId: number, url: string): Promise<unknown> {
  const [page, fragment = ""] = url.split("#");
  const present = (await chrome.tabs.get(tabId)).url?.split("#")[0];
  if (page !== present || !/^!?\//.test(fragment)) return chrome.tabs.update(tabId, { url });
  const func = (address: string): void => {
    history.pushState(null, "", address);
    location.reload();
  };
  return chrome.scripting
    .executeScript({ target: { tabId }, func, args: [url] })
    .catch(() => chrome.tabs.update(tabId, { url }));
}

function navigate(top: Frame, request: ActRequest): Promise<Ran> {
  const url = addressIn(request.args ?? {});
  return withTraffic(top, request, () =>
    runAndSettle(top, { named: url }, async (journey) => {
      if (request.args?.new_tab === true) await journey.open(url);
      else await journey.start(() => load(top.tabId, url));
      return succeeded("");
    }),
  );
}

async function useControl(frame: Frame, request: ActRequest): Promise<Ran> {
  const { tool, context } = request;
  const named = [context.url, context.link].flatMap((url) => webAddress(url)?.origin ?? []);
  const places = named.map((origin) => ({ origin, subdomains: false }));
  places.push(...((await runIn(frame.tabId))?.places ?? []));
  return withTraffic(frame, request, (sending) => {
    const perform = (): Promise<Ran> =>
      runAndSettle(frame, { from: context.url, named: context.link }, (journey) =>
        openingWindows(
          frame.tabId,
          (url) => journey.open(url),
          async () => sending.awaitSends(await operate(frame, sending.request, places, journey)),
        ),
      );
    const byScript = tool === "download" && context.link === undefined;
    return byScript ? saveFrom(perform, places) : perform();
  });
}

export async function act(tabId: number, request: ActRequest): Promise<Ran> {
  const { tool, args = {} } = request;
  try {
    if (tool === "tabs") return await listTabs(tabId, args);
    if (tool === "go_back") return await goBack({ tabId, frameId: TOP }, request);
    if (tool === "navigate") return await navigate({ tabId, frameId: TOP }, request);
    const frame = await frameOf(tabId, args);
    if (tool === "wait_for") return await waitFor(frame, request);
    if (tool === "screenshot") return await screenshot(tabId, () => look(frame, "act", request));
    if (tool === "read_page" || tool === "find") return ranOf(await look(frame, "act", request));
    // A hidden page is never told that the end of its list has come into view, so it would load no more.
    if (tool === "scroll") return await whileShown(tabId, () => useControl(frame, request));
    return await useControl(frame, request);
  } catch (error) {
    return notRun(describe(error));
  }
}
