/** Adds to a call's result what it sent, what was held, and what the page made of it. */
import type { ActRequest, PageDialog, Ran, Traffic } from "../page/messages.ts";
import type { Mark } from "../page/protocol.ts";
import { FILLS, GuardedAction, writtenIn } from "./guard/action.ts";
import { describeDialog } from "./guard/dialogs.ts";
import { wasAccepted } from "./guard/judge.ts";
import type { Transfer } from "./guard/network.ts";
import { describe } from "./panels.ts";
import { notRun } from "./ran.ts";
import { mayRead } from "./run-tabs.ts";
import { type Frame, glance, TOP } from "./script.ts";

export interface Sending {
  /** The request as the page script is to get it. */
  request: ActRequest;
  /** Waits for what a call sends, if it succeeded. Call it before waiting for the page that follows. */
  awaitSends(ran: Ran): Promise<Ran>;
}

function notesOn({ sent, login, dialogs = [] }: Traffic, page: Transfer | undefined): string[] {
  const last = sent.findLast(({ change, third_party }) => change && !third_party);
  const status = [last?.status, page?.status].find((status = 0) => status >= 400);
  return [
    ...dialogs.map(describeDialog),
    ...(status ? [`The site answered with HTTP ${status}.`] : []),
    ...(login ? ["The page now asks for a login."] : []),
  ];
}

async function markOf(frame: Frame): Promise<Mark | undefined> {
  return (await mayRead(frame)) ? glance(frame, "mark") : undefined;
}

/** Only the page script knows the secrets that a dialog may repeat. Without it, the texts are left out. */
async function masked(dialogs: PageDialog[], frame: Frame | undefined): Promise<PageDialog[]> {
  const texts =
    frame &&
    (await glance(
      frame,
      "mask",
      dialogs.map(({ text }) => text),
    ));
  return dialogs.map(({ kind }, at) => ({ kind, text: texts?.[at] ?? "" }));
}

/** `call` is never tried twice. If it throws, the page may have been touched, so the outcome is unknown. */
export async function withTraffic(
  frame: Frame,
  request: ActRequest,
  call: (sending: Sending) => Promise<Ran>,
): Promise<Ran> {
  const action = await GuardedAction.create(frame, request);
  const numbered = { ...request, action: action.number, written: await writtenIn(frame.tabId) };
  let before: Mark | undefined;
  let menus: string[] | undefined;
  try {
    const mayVouch = request.may_send && request.context.url !== undefined;
    const vouched = mayVouch ? await glance(frame, "vouchedActions", numbered) : undefined;
    await action.begin(vouched ?? []);
    before = await markOf(frame);
    if (before && request.describes) menus = await glance(frame, "rememberOutline");
  } catch (error) {
    await action.end();
    return notRun(describe(error));
  }
  const awaitSends = async (ran: Ran): Promise<Ran> => {
    if (ran.outcome === "succeeded") await action.awaitSends(before);
    return ran;
  };
  const ran = await call({ request: numbered, awaitSends }).catch((error: unknown): Ran => ({
    outcome: "unknown",
    output: describe(error),
  }));
  if (ran.outcome === "not-run") return action.end().then(() => ran);

  const now = ran.tab === undefined ? frame : { tabId: ran.tab, frameId: TOP };
  const isReadable = await mayRead(now);
  const aftermath = before && isReadable ? await glance(now, "aftermath", before) : {};
  const traffic = { ...(await action.end()), ...aftermath };
  if (traffic.dialogs)
    traffic.dialogs = await masked(traffic.dialogs, isReadable ? now : undefined);
  const wasFilled = FILLS.includes(request.tool) && ran.outcome === "succeeded";
  const wrongValue = wasFilled && isReadable ? await glance(now, "readBack") : "";
  if (wasAccepted(traffic)) await glance(frame, "noteSent", action.number);
  const page = action.log.transfers.findLast(
    ({ tabId, loads }) => tabId === now.tabId && (loads === TOP || loads === now.frameId),
  );
  const summary = [wrongValue || ran.output, ...notesOn(traffic, page)].join(" ");
  const describes = request.describes && isReadable;
  const changes = describes ? await glance(now, "describeChanges", menus ?? []) : "";
  const output = changes ? `${summary}\n${changes}` : summary;
  return { ...ran, outcome: wrongValue ? "failed" : ran.outcome, output, traffic };
}
