/** Keeps account of held requests: to hold their retries, and to tell the core. */
import { addressOf, fingerprintOf, repeatedBy } from "../../hook/matching.ts";
import type { Attempt } from "../../hook/protocol.ts";
import type { HeldRequest, Request } from "../../page/messages.ts";
import { webAddress } from "../fence.ts";
import { isChange } from "./judge.ts";
import {
  belongsTo,
  EVERY_REQUEST,
  initiatorOf,
  isFromSite,
  isStoppable,
  wasBlocked,
} from "./network.ts";
import { isThirdParty } from "./sites.ts";
import {
  type Action,
  appended,
  guardedGroups,
  type Refusal,
  save,
  state,
  type TabGroup,
} from "./state.ts";
import { isHeartbeat } from "./verdict.ts";

const MOST_ALIKE = 10;

function report(group: TabGroup, { method, url }: Request, origin?: string, key?: string): void {
  if (group.mode !== "guarded") return;
  const held = { method, url, third_party: isThirdParty(url, origin), key, at: Date.now() };
  group.unreported = appended(group.unreported, held);
}

function repeatedRefusals(request: Request): Refusal[] {
  return repeatedBy(request, state.refusals).filter(({ unread }) => !unread);
}

/** From now on, this request leaves only under a grant for the action with this key. */
export function refuse(request: Request, origin: string, key: string | undefined): void {
  const refusal = { ...fingerprintOf(request), origin, key };
  const repeated = repeatedRefusals(request);
  if (repeated.some(({ words }) => words.length === refusal.words.length)) return;
  const alike = state.refusals.filter((one) => one.key === key && one.address === refusal.address);
  // A page that keeps trying must not crowd out the other refusals.
  if (alike.length >= (repeated.length > 0 ? 1 : MOST_ALIKE)) return;
  state.refusals = appended(state.refusals, refusal);
}

/** With no known cause, a retry belongs to the action of its first try, and a first try to the last action. */
export function noteHeld(attempt: Attempt, group: TabGroup, origin: string | undefined): void {
  const { request, cause } = attempt;
  const causing = group.actions.find(({ number }) => number === cause);
  const last = cause === undefined ? group.actions.at(-1) : undefined;
  report(group, request, origin, (causing ?? repeatedRefusals(request)[0] ?? last)?.key);
  // Remembering what the page also sends by itself would break it after every reload.
  if (origin && !isHeartbeat(attempt, group)) refuse(request, origin, (causing ?? last)?.key);
  save().catch(console.error);
}

function onError(details: chrome.webRequest.OnErrorOccurredDetails): void {
  if (!wasBlocked(details) || !isStoppable(details)) return;
  const { method, url } = details;
  const group = guardedGroups().find((one) => belongsTo(details, one) && isFromSite(details, one));
  const origin = webAddress(initiatorOf(details))?.origin;
  if (!group || !origin || !isChange({ method, url }, group)) return;
  const address = addressOf(url);
  const key = group.actions.at(-1)?.key;
  const earlier = state.refusals.find((refusal) => refusal.unread && refusal.address === address);
  report(group, { method, url }, origin, earlier ? earlier.key : key);
  if (!earlier && details.type !== "main_frame") {
    const refusal = { method, address, words: [], origin, key, unread: true };
    state.refusals = appended(state.refusals, refusal);
  }
  save().catch(console.error);
}

/** Listens only while a tab is guarded, or any failed request would wake the worker. */
export function followBlockedRequests(): void {
  const { onErrorOccurred } = chrome.webRequest;
  if (guardedGroups().length === 0) onErrorOccurred.removeListener(onError);
  else if (!onErrorOccurred.hasListener(onError))
    onErrorOccurred.addListener(onError, EVERY_REQUEST);
}

/** What was held since the last report, for the action that began at `startedAt`. */
export function takeHeld(group: TabGroup, action: Action, startedAt: number): HeldRequest[] {
  return group.unreported.splice(0).map(({ key, at, ...held }) => ({
    ...held,
    by_this_call: key === action.key && at >= startedAt,
  }));
}
