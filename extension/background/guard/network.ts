/** What the browser itself sees of a tab's requests: statuses, redirects and broken connections. */
import { LONGEST_BODY } from "../../hook/bodies.ts";
import { SAFE_METHODS } from "../../hook/protocol.ts";
import type { Request } from "../../page/messages.ts";
import { hasTokenInQuery } from "../../page/tokens.ts";
import { hostOf } from "./sites.ts";
import type { TabGroup } from "./state.ts";

/** The tab id of a service worker's requests. */
export const NO_TAB = -1;
export const EVERY_REQUEST = { urls: ["http://*/*", "https://*/*"] };

/**
 * The codes by which Chromium and Firefox say that a rule stopped a request. With any other code it counts as possibly
 * sent. Going by a missing `onSendHeaders` event instead would be unsafe: one lost event, and a change is made twice.
 */
const BLOCKED = ["net::ERR_BLOCKED_BY_CLIENT", "NS_ERROR_ABORT"];
/** After these the request is sent again, so it has yet to be answered. */
const RESENDING = [307, 308];
const DOCUMENTS = ["main_frame", "sub_frame"];

/** Firefox gives `originUrl` for `initiator`. */
type Details = { tabId: number; initiator?: string; originUrl?: string };
type Started = chrome.webRequest.OnBeforeRequestDetails;
type Failed = chrome.webRequest.OnErrorOccurredDetails;

export interface Transfer {
  request: Request;
  tabId: number;
  /** The frame that it loads a document for. */
  loads?: number;
  status?: number;
  redirected_to?: string;
  done?: boolean;
  blocked?: boolean;
}

export function initiatorOf({ initiator, originUrl }: Details): string | undefined {
  return initiator ?? originUrl;
}

export function isFromSite(details: Details, { hosts }: TabGroup): boolean {
  return hosts.some((host) => host === hostOf(initiatorOf(details)));
}

export function belongsTo(details: Details, group: TabGroup): boolean {
  return details.tabId === NO_TAB ? isFromSite(details, group) : group.tabs.includes(details.tabId);
}

/** The guard's rules would stop it. The browser's own reports are stopped too, but are nobody's change. */
export function isStoppable({ method, url, type }: Started | Failed): boolean {
  const hasToken = type !== "main_frame" && hasTokenInQuery(url);
  return type !== "csp_report" && (hasToken || !SAFE_METHODS.includes(method));
}

export function wasBlocked({ error }: Failed): boolean {
  return BLOCKED.includes(error);
}

export function isSame(one: Request, other: Request): boolean {
  return one.method === other.method && one.url === other.url;
}

function bodyOf({ requestBody }: Started): string | undefined {
  const bytes = requestBody?.raw?.[0]?.bytes;
  return bytes && new TextDecoder().decode(bytes.slice(0, LONGEST_BODY));
}

/** The documents, scripted requests and posts of a group of tabs, from now until `end`. */
export class NetworkLog {
  private readonly byId = new Map<string, Transfer>();

  constructor(private readonly group: TabGroup) {
    const events = chrome.webRequest;
    events.onBeforeRequest.addListener(this.onStart, EVERY_REQUEST, ["requestBody"]);
    events.onBeforeRedirect.addListener(this.onRedirect, EVERY_REQUEST);
    events.onResponseStarted.addListener(this.onResponse, EVERY_REQUEST);
    events.onErrorOccurred.addListener(this.onError, EVERY_REQUEST);
  }

  get transfers(): Transfer[] {
    return [...new Set(this.byId.values())];
  }

  end(): void {
    const events = chrome.webRequest;
    events.onBeforeRequest.removeListener(this.onStart);
    events.onBeforeRedirect.removeListener(this.onRedirect);
    events.onResponseStarted.removeListener(this.onResponse);
    events.onErrorOccurred.removeListener(this.onError);
  }

  private readonly onStart = (details: Started): undefined => {
    const { requestId, method, url, type, tabId, frameId } = details;
    if (this.byId.has(requestId) || !belongsTo(details, this.group)) return;
    const loads = DOCUMENTS.includes(type) ? frameId : undefined;
    const isWanted = loads !== undefined || type === "xmlhttprequest" || isStoppable(details);
    if (!isWanted || method === "OPTIONS") return;
    const request = { method, url: url.replace(/#.*/s, ""), body: bodyOf(details) };
    // Firefox shows a request twice if a service worker passes it on, and ends only the second.
    const isPassedOn = (earlier: Transfer): boolean =>
      tabId === NO_TAB &&
      earlier.tabId !== NO_TAB &&
      !earlier.done &&
      isSame(earlier.request, request);
    this.byId.set(requestId, this.transfers.find(isPassedOn) ?? { request, tabId, loads });
  };

  private readonly onRedirect = (details: chrome.webRequest.OnBeforeRedirectDetails): void => {
    const { requestId, statusCode: status, redirectUrl } = details;
    if (!RESENDING.includes(status)) this.update(requestId, { status, redirected_to: redirectUrl });
  };

  private readonly onResponse = (details: chrome.webRequest.OnResponseStartedDetails): void => {
    this.update(details.requestId, { status: details.statusCode, done: true });
  };

  private readonly onError = (details: Failed): void => {
    const answered = this.byId.get(details.requestId)?.status !== undefined;
    this.update(details.requestId, { done: true, blocked: !answered && wasBlocked(details) });
  };

  private update(requestId: string, change: Partial<Transfer>): void {
    const transfer = this.byId.get(requestId);
    if (transfer) Object.assign(transfer, change);
  }
}
