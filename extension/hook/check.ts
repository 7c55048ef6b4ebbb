/** Decides whether a request can leave at once, or has to wait for the worker's verdict. */
import type { Request } from "../page/messages.ts";
import { hasTokenInQuery } from "../page/tokens.ts";
import { type BodyText, LONGEST_BODY } from "./bodies.ts";
import { currentCause, isPersonActive, wasOperated } from "./cause.ts";
import { ask, tell } from "./channel.ts";
import { addressOf, repeatedBy } from "./matching.ts";
import {
  type Attempt,
  type Cause,
  type Ending,
  type HookState,
  PASSIVE,
  SAFE_METHODS,
  type Transport,
} from "./protocol.ts";
import { currentState, noteOwnRequest, stateKnown, wasPolled } from "./state.ts";

export interface Outgoing {
  transport: Transport;
  method: string;
  url: string | URL;
  body?: BodyText;
}

export interface Check {
  cause?: Cause;
  /** Is absent if the request may leave at once. */
  verdict?: Promise<boolean>;
  /** Is present if the worker wants to know the answer. */
  report?: (ending: Ending) => void;
}

const documentId = Math.random().toString(36).slice(2);
const hookedAt = Date.now();

let attempts = 0;
let sending = false;
let sentUnderGrant = { action: -1, requests: new Set<string>() };

/** Sends a request that was checked. A page's own wrapper may send it on by another hooked way. */
export function sendChecked<T>(send: () => T): T {
  sending = true;
  try {
    return send();
  } finally {
    sending = false;
  }
}

function isPlainRead({ method, url }: Request, { doubtfulQuery }: HookState): boolean {
  if (!SAFE_METHODS.includes(method)) return false;
  const { search } = new URL(url);
  const doubtful = doubtfulQuery ? new RegExp(doubtfulQuery, "i") : undefined;
  return ![search, search.slice(1)].some(
    (query) => hasTokenInQuery(query) || doubtful?.test(query),
  );
}

function mayBeRefused({ request, cause }: Attempt, body: BodyText, state: HookState): boolean {
  const address = addressOf(request.url);
  if (state.blocked.includes(address)) return true;
  if (cause === "person") return false;
  return typeof body === "function"
    ? state.refusals.some((refusal) => refusal.address === address)
    : repeatedBy(request, state.refusals).length > 0;
}

export function hasSentUnder(action: number): boolean {
  return sentUnderGrant.action === action;
}

function isFirstUnder(action: number, request: Request): boolean {
  if (sentUnderGrant.action !== action) sentUnderGrant = { action, requests: new Set() };
  const key = JSON.stringify(request);
  const first = !sentUnderGrant.requests.has(key);
  sentUnderGrant.requests.add(key);
  return first;
}

/** A granted request does not wait, since a page that leaves right after sending would lose it. */
function leavesAtOnce(attempt: Attempt, body: BodyText, state: HookState): boolean {
  const { request, cause } = attempt;
  if (state.mode === "passive" || isPlainRead(request, state)) return true;
  if (mayBeRefused(attempt, body, state)) return false;
  if (state.mode === "released") return typeof cause !== "number";
  const { granted } = state;
  return granted !== undefined && (cause ?? granted) === granted && isFirstUnder(granted, request);
}

/** A body that is at hand is passed on synchronously, as the page may be about to leave. */
function withBody<T>(attempt: Attempt, body: BodyText, use: (whole: Attempt) => T): T | Promise<T> {
  if (typeof body !== "function") return use(attempt);
  return body()
    .catch(() => undefined)
    .then((text) => text?.slice(0, LONGEST_BODY))
    .then((text) => use({ ...attempt, request: { ...attempt.request, body: text } }));
}

function decide(attempt: Attempt, body: BodyText, state: HookState): Check {
  const { id, cause, request, personActive } = attempt;
  const report = (ending: Ending): void => void tell({ type: "ended", id, ending });
  if (!leavesAtOnce(attempt, body, state)) {
    return { cause, report, verdict: Promise.resolve(withBody(attempt, body, ask)) };
  }
  if (state.granted !== undefined) {
    const told = withBody(attempt, body, (whole) => tell({ type: "passed", attempt: whole }));
    return { cause, report: (ending) => void Promise.resolve(told).then(() => report(ending)) };
  }
  if (!wasOperated() && !personActive && cause === undefined && !isPlainRead(request, state)) {
    void withBody(attempt, body, (whole) => noteOwnRequest(whole.request));
  }
  return { cause };
}

export function check({ transport, method, url, body }: Outgoing): Check {
  const cause = currentCause();
  const address = URL.canParse(url, document.baseURI) && new URL(url, document.baseURI);
  if (sending || !address || !/^(http|ws)s?:$/.test(address.protocol)) return { cause };
  address.hash = "";
  const text = typeof body === "string" ? body.slice(0, LONGEST_BODY) : undefined;
  const attempt: Attempt = {
    id: `${documentId}-${(attempts += 1)}`,
    request: { method: method.toUpperCase(), url: address.href, body: text },
    transport,
    cause,
    hookedAt,
    personActive: isPersonActive(),
    polled: wasPolled(address.href),
  };
  const state = currentState();
  if (state) return decide(attempt, body, state);
  if (isPlainRead(attempt.request, PASSIVE)) return { cause };
  const later = stateKnown().then(() => decide(attempt, body, currentState() ?? PASSIVE));
  return {
    cause,
    verdict: later.then(({ verdict }) => verdict ?? true),
    report: (ending) => void later.then(({ report }) => report?.(ending)),
  };
}
