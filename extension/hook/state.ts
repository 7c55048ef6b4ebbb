/** What the worker last told this frame, and what the page sent by itself before it was guarded. */
import type { Request } from "../page/messages.ts";
import { connect, tell } from "./channel.ts";
import { addressOf } from "./matching.ts";
import type { HookState } from "./protocol.ts";

const MOST_OWN_REQUESTS = 30;
/** The worker ends a grant. This is for a worker that was stopped before it could. */
const LONGEST_GRANT_MS = 60_000;
/** A page must not hang on a relay that never answers. The browser's rules still hold then. */
const FIRST_STATE_MS = 5000;
const SCRIPTED = ["fetch", "xmlhttprequest", "beacon"];

let state: HookState | undefined;
let receivedAt = 0;
let firstState: Promise<void>;
let requestedBeforeHook: string[] = [];
let ownRequests: Request[] = [];

/** Is unknown for the first moments of a document. */
export function currentState(): HookState | undefined {
  if (performance.now() - receivedAt > LONGEST_GRANT_MS) delete state?.granted;
  return state;
}

export function stateKnown(): Promise<void> {
  return firstState;
}

export function noteOwnRequest(request: Request): void {
  ownRequests = [...ownRequests, request].slice(-MOST_OWN_REQUESTS);
}

export function wasPolled(url: string): boolean {
  return requestedBeforeHook.filter((address) => address === addressOf(url)).length >= 2;
}

export function followState(): void {
  requestedBeforeHook = (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
    .filter(({ initiatorType }) => SCRIPTED.includes(initiatorType))
    .map(({ name }) => addressOf(name));
  firstState = new Promise((resolve) => {
    setTimeout(resolve, FIRST_STATE_MS);
    connect((received) => {
      [state, receivedAt] = [received, performance.now()];
      if (state.mode === "guarded" && ownRequests.length > 0) {
        tell({ type: "own", requests: ownRequests.splice(0) });
      }
      resolve();
    });
  });
}
