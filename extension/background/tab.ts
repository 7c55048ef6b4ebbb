/** Takes each tool's call to the tab of a run. */
import type {
  ActRequest,
  Observation,
  ObserveRequest,
  Outcome,
  Snapshot,
} from "../page/protocol.ts";
import { NOTHING_DONE } from "../page/protocol.ts";
import { type Journey, recover, seeThrough } from "./aftermath.ts";
import { saveFrom, saveLink } from "./downloads.ts";
import { isWithin, type Place, webAddress } from "./fence.ts";
import { ClosedFrame, frameOf, refByName } from "./frames.ts";
import { sleep } from "./lifetime.ts";
import { describe } from "./panels.ts";
import { failed, notRun, type Ran, succeeded } from "./ran.ts";
import { runIn } from "./run-tabs.ts";
import { screenshot } from "./screenshot.ts";
import { type Frame, inTime, invoke, loaded, look, settle, TOP } from "./script.ts";
import { addressIn, leaveTab, listTabs } from "./travel.ts";

const WAIT_MS = 15_000;
const WAIT_POLL_MS = 200;
/** These need no page, so they work wherever the tab has ended up. */
const MOVES = ["navigate", "go_back", "tabs"];

async function observePage(tabId: number, request: ObserveRequest): Promise<Observation> {
  await loaded(tabId);
  const detour = await recover(tabId);
  if (detour) return { ok: false, error: detour };
  const args = { ...request.args };
  if (request.element) args.ref = await refByName(tabId, request.element);
  const frame = await frameOf(tabId, args);
  const places = (await runIn(tabId))?.places;
  const url = (await chrome.webNavigation.getFrame(frame))?.url;
  // Even an error or a control's name would tell what such a page holds, so it is not asked.
  if (places && webAddress(url) && !isWithin(places, url) && !args.ref) {
    return { ok: true, args, context: { url } };
  }
  return look(frame, "observe", { tool: request.tool, args });
}

export async function observe(tabId: number, request: ObserveRequest): Promise<Observation> {
  const args = request.args ?? {};
  try {
    if (request.tool === "navigate") addressIn(args);
    if (MOVES.includes(request.tool)) return { ok: true, args, context: {} };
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

function ranOf({ ok, output }: Outcome): Ran {
  if (ok) return succeeded(output);
  return { outcome: output.startsWith(NOTHING_DONE) ? "not-run" : "failed", output };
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
    if (outcome.output.startsWith(NOTHING_DONE)) {
      return failed("The page went to another address meanwhile. Call again to wait there.");
    }
    if (!outcome.pending || performance.now() >= deadline) return ranOf(outcome);
  }
}

function move(tabId: number, { tool, args }: ActRequest): Promise<Ran> {
  const top = { tabId, frameId: TOP };
  if (tool === "tabs") return listTabs(tabId, args ?? {});
  if (tool === "go_back") {
    return seeThrough(top, {}, async (journey) => {
      return (await journey.back()) ? succeeded("") : leaveTab(tabId);
    });
  }
  const url = addressIn(args ?? {});
  return seeThrough(top, { named: url }, async (journey) => {
    if (args?.new_tab === true) await journey.open(url);
    else await journey.start(() => chrome.tabs.update(tabId, { url }));
    return succeeded("");
  });
}

export async function act(tabId: number, request: ActRequest): Promise<Ran> {
  const { tool, context } = request;
  let begun = false;
  try {
    if (MOVES.includes(tool)) return await move(tabId, request);
    const frame = await frameOf(tabId, request.args ?? {});
    if (tool === "wait_for") return await waitFor(frame, request);
    if (tool === "screenshot") return await screenshot(tabId, () => look(frame, "act", request));
    if (tool === "read_page" || tool === "find") return ranOf(await look(frame, "act", request));

    const named = [context.url, context.link].flatMap((url) => webAddress(url)?.origin ?? []);
    const places = named.map((origin) => ({ origin, subdomains: false }));
    places.push(...((await runIn(tabId))?.places ?? []));
    const perform = (): Promise<Ran> =>
      seeThrough(frame, { from: context.url, named: context.link }, (journey) => {
        begun = true;
        return operate(frame, request, places, journey);
      });
    const byScript = tool === "download" && context.link === undefined;
    return await (byScript ? saveFrom(perform, places) : perform());
  } catch (error) {
    return begun ? { outcome: "unknown", output: describe(error) } : notRun(describe(error));
  }
}
