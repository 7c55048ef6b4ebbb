/** Answers the hooks. A page can make up these messages, so none of them reaches beyond its own tab's group. */
import { signatureOf } from "../../hook/matching.ts";
import { type Attempt, type HookState, PASSIVE, type WorkerMessage } from "../../hook/protocol.ts";
import type { Exchange, Request } from "../../page/messages.ts";
import { webAddress } from "../fence.ts";
import { until } from "../lifetime.ts";
import { placesOf } from "../run-tabs.ts";
import { type Frame, TOP } from "../script.ts";
import { noteDialog, openWindow } from "./dialogs.ts";
import { openGrants, standingRefusals } from "./grant.ts";
import { noteHeld } from "./held.ts";
import { isChange, isWithin } from "./judge.ts";
import { closePass, openPass, updateRules } from "./rules.ts";
import { appended, groupOf, save, state, type TabGroup } from "./state.ts";
import { isHeartbeat, verdictOn } from "./verdict.ts";

/** How long a second copy of a request waits to learn whether the first got a 401. */
const FIRST_COPY_MS = 1500;

interface Sender {
  group: TabGroup;
  frame: Frame;
  origin?: string;
}

function learn(requests: Request[], group: TabGroup): void {
  const signatures = requests.filter((request) => isChange(request, group)).map(signatureOf);
  state.heartbeats = appended(state.heartbeats, ...signatures);
  save().catch(console.error);
}

function noteNewDocument({ group, frame }: Sender): void {
  if (frame.frameId !== TOP) return;
  group.presses = group.presses.filter(({ tabId }) => tabId !== frame.tabId);
}

async function hookState({ group, frame, origin }: Sender): Promise<HookState> {
  const host = webAddress(origin)?.hostname;
  if (group.mode === "guarded" && host && !group.hosts.includes(host)) {
    group.hosts = appended(group.hosts, host);
    await Promise.all([save(), updateRules()]);
  }
  if (group.mode === "passive") return PASSIVE;
  const grant = openGrants.get(group);
  const trusted = grant?.trustsHook && grant.isMadeIn(frame) && !grant.documentReplaced;
  const refusals = standingRefusals(group).filter((refusal) => refusal.origin === origin);
  return {
    mode: group.mode,
    doubtfulQuery: group.settings?.doubtful_query,
    refusals: refusals
      .filter(({ unread }) => !unread)
      .map(({ method, address, words }) => ({ method, address, words })),
    blocked: refusals.filter(({ unread }) => unread).map(({ address }) => address),
    granted: trusted ? grant.action : undefined,
  };
}

/** A look that the action did not cause is not waited for, as it may be a long poll. */
function isUnrelated(attempt: Attempt, group: TabGroup): boolean {
  if (attempt.cause !== undefined) return attempt.cause === "person";
  return !isChange(attempt.request, group) || isHeartbeat(attempt, group);
}

async function decide(attempt: Attempt, { group, frame, origin }: Sender): Promise<boolean> {
  const { id, request, transport } = attempt;
  if (isChange(request, group)) {
    const copies = (): Exchange[] => openGrants.get(group)?.copiesOf(request) ?? [];
    await until(() => copies().every(({ ended }) => ended !== "pending"), FIRST_COPY_MS);
  }
  const verdict = verdictOn(attempt, group);
  if (verdict === "held") {
    noteHeld(attempt, group, origin);
    return false;
  }
  if (verdict === "page") learn([request], group);
  const unrelated = verdict === "look" ? isUnrelated(attempt, group) : verdict !== "granted";
  openGrants.get(group)?.noteRequest(attempt, frame, unrelated);
  if (group.mode === "guarded" && transport !== "socket") {
    const places = transport === "form" ? await placesOf(frame.tabId) : [];
    await openPass(id, { request, page: !places || isWithin(places, request.url) });
  }
  return true;
}

export async function answerHook(
  message: WorkerMessage,
  { tab, frameId = TOP, origin: claimed }: chrome.runtime.MessageSender,
): Promise<HookState | boolean> {
  const group = groupOf(tab?.id);
  if (!group || tab?.id === undefined) return message.type === "state" ? PASSIVE : true;
  const sender = { group, frame: { tabId: tab.id, frameId }, origin: webAddress(claimed)?.origin };
  const grant = openGrants.get(group);
  switch (message.type) {
    case "state":
      if (message.newDocument) noteNewDocument(sender);
      return hookState(sender);
    case "ask":
      return decide(message.attempt, sender);
    case "passed":
      grant?.noteRequest(message.attempt, sender.frame, isUnrelated(message.attempt, group));
      break;
    case "ended":
      grant?.noteEnding(message.id, message.ending);
      closePass(message.id);
      break;
    case "timers":
      grant?.noteTimers(message.action, message.pending);
      break;
    case "dialog":
      noteDialog(group, message.dialog);
      break;
    case "window":
      openWindow(tab.id, message.url);
      break;
    case "own":
      learn(message.requests, group);
  }
  return true;
}
