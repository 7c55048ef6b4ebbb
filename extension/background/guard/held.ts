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
import { type Action, appended, guardedGroups, save, state, type TabGroup } from "./state.ts";
import { isHeartbeat } from "./verdict.ts";

function report(group: TabGroup, { method, url }: Request, origin?: string, key?: string): void {
  if (group.mode !== "guarded") return;
  const held = { method, url, third_party: isThirdParty(url, origin), key, at: Date.now() };
  group.unreported = appended(group.unreported, held);
}

/** A retry belongs to the action of its first try. With no known cause, the last action is blamed. */
export function noteHeld(attempt: Attempt, group: TabGroup, origin: string | undefined): void {
  const { request, cause } = attempt;
  const known = state.refusals.filter(({ unread }) => !unread);
  const [earlier] = repeatedBy(request, known);
  const causing = group.actions.find(({ number }) => number === cause);
  const key = (cause === undefined ? group.actions.at(-1) : causing)?.key;
  report(group, request, origin, causing?.key ?? earlier?.key ?? key);
  // Remembering what the page also sends by itself would break it after every reload.
  if (origin && !earlier && !isHeartbeat(attempt, group)) {
    state.refusals = appended(state.refusals, { ...fingerprintOf(request), origin, key });
  }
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
