/** What crosses between the hook in the page's own world, its relay, and the worker. */
import type { PageDialog, Request } from "../page/messages.ts";
import type { Fingerprint } from "./matching.ts";

/** Window events between the two worlds. Their detail is JSON text, which both may read. */
export const TO_RELAY = "countersign-to-relay";
export const TO_HOOK = "countersign-to-hook";
/** Tells the page script of a "beforeunload" that the hook has kept from every listener. */
export const LEAVING = "countersign-leaving";

/** The `Server-Timing` entry that the browser adds to each page of a guarded tab. */
export const GUARDED_MARK = "countersign-guarded";

export const SAFE_METHODS = ["GET", "HEAD", "OPTIONS"];

/** The number of an agent's action, or the person. */
export type Cause = number | "person";

/** Only a fetch or an XHR lets the hook see the answer. */
export type Transport = "fetch" | "form" | "link" | "beacon" | "socket";

/** A request that the page wants to send. */
export interface Attempt {
  id: string;
  request: Request;
  transport: Transport;
  cause?: Cause;
  /** When the document was hooked, in milliseconds since the epoch. */
  hookedAt: number;
  /** The person has used the page in the last few seconds, and the agent has not since. */
  personActive: boolean;
  /** The page had requested this address at least twice before it was hooked. */
  polled: boolean;
}

/** With no status, the connection broke. Status 0 is an answer that the page may not read. */
export interface Ending {
  status?: number;
  redirected_to?: string;
  reply?: string;
}

export interface HookState {
  /** `released` is a tab that was guarded, and is the person's again. */
  mode: "passive" | "guarded" | "released";
  doubtfulQuery?: string;
  /** The held requests that this origin made. */
  refusals: Fingerprint[];
  /** Addresses at which a request leaves only if the worker lets it through. */
  blocked: string[];
  /** The open action that may send, if it is made in this frame. */
  granted?: number;
}

export const PASSIVE: HookState = { mode: "passive", refusals: [], blocked: [] };

export type HookMessage =
  /** Asks whether a request may leave. */
  | { type: "ask"; attempt: Attempt }
  /** Tells of a request that left at once, under the open grant. */
  | { type: "passed"; attempt: Attempt }
  | { type: "ended"; id: string; ending: Ending }
  /** Whether timers that the granted action started have yet to fire. */
  | { type: "timers"; action: number; pending: boolean }
  | { type: "dialog"; dialog: PageDialog }
  /** Asks the worker to open a window that the browser would block. */
  | { type: "window"; url: string }
  /** What the page sent by itself before it was guarded. */
  | { type: "own"; requests: Request[] };

/** The relay asks for its frame's state when a document starts, and whenever it is told to. */
export type WorkerMessage = HookMessage | { type: "state"; newDocument: boolean };

export type RelayMessage = HookMessage | { type: "installed" };

export type Reply =
  { type: "state"; state: HookState } | { type: "verdict"; id: string; pass: boolean };

/** The worker's only message to a relay. */
export const REFRESH = "countersign-refresh";
