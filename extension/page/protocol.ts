/** What crosses between the background and the page script. All of it is plain JSON. */
import type {
  ActRequest,
  Context,
  ElementName,
  ObserveRequest,
  Signs,
  Traffic,
} from "./messages.ts";

export type Args = Record<string, unknown>;

/** What the background adds to a request from the core. */
export interface PageExtras {
  /** Every address that the agent gave to `navigate` in this run. */
  written?: string[];
  /** The number that the background gives each call that operates something. */
  action?: number;
}

export type Observation = { ok: true; args: Args; context: Context } | { ok: false; error: string };

/** Left, top, right and bottom, as shares of the window's width and height. */
export type Box = [number, number, number, number];

/** What a call leaves for the background to do. */
export interface Sequel {
  /** An address to open in a new tab. */
  opens?: string;
  /** A link to save. */
  saves?: { url: string; name: string };
  /** What a screenshot must not show. */
  covers?: Box[];
  /** What is waited for has yet to happen. */
  pending?: true;
  /** The action has more steps, for `takeStep`. */
  unfinished?: true;
}

export interface PageOutcome extends Sequel {
  /** With `not-run`, the page was left alone. */
  outcome: "succeeded" | "failed" | "not-run";
  output: string;
}

/** A frame as its parent sees it. `index` is its place in `window.frames`, or -1 in a shadow root. */
export interface FrameSlot {
  index: number;
  src: string;
}

export interface Snapshot {
  url: string;
  text: string;
}

export interface Settled {
  /** The document is being replaced: wait for the tab to load, then inject the script again. */
  navigating: boolean;
  /** The page was still changing when time ran out. */
  busy?: true;
}

/** A page as it was before an action. Only the page script reads it. */
export interface Mark {
  /** Tells this document from the one that replaces it. */
  document: string;
  url: string;
  login: boolean;
  complaints: string[];
}

export type Aftermath = Pick<
  Traffic,
  "opened" | "confirming" | "unchanged" | "complaints" | "login" | "login_page" | "captcha"
>;

/** `nth` counts from 0 among the visible elements with this role and name. */
export type ElementPosition = ElementName & { nth: number };

/**
 * An `act` that operates something dispatches "countersign-action" on the window just before, with
 * the JSON of `{action, may_send}` as its detail, and "countersign-action-end" just after.
 */
export interface PageScript {
  /** Describes a call without changing the page. */
  observe(request: ObserveRequest & PageExtras): Observation;
  /** Performs a call, only if its context still holds. */
  act(request: ActRequest & PageExtras): PageOutcome;
  /** The earlier actions in this document that this call's grant vouches for. Ask before `act`. */
  vouchedActions(request: ActRequest & PageExtras): number[];
  /** Takes the next step of an unfinished action, and says whether more are left. */
  takeStep(): boolean;
  /** What is wrong with the value that the last action entered. It is empty if the field holds it. */
  readBack(): string;
  /** Masks the secrets of this page in each text. */
  mask(texts: string[]): string[];
  /** Call before `act`, and give its answer to `describeChanges`. */
  rememberOutline(): string[];
  /** What the action changed, as lines of the outline. */
  describeChanges(menus: string[]): string;
  /** Call just before `act`. */
  mark(): Mark;
  /** Call once the page has settled, in whichever document the frame has by then. */
  aftermath(before: Mark): Aftermath;
  /** The server accepted this action's change. Says whether the action was made in this document. */
  noteSent(action: number): boolean;
  /** What this page shows about an address that `navigate` is to open. */
  describeAddress(url: string): Signs;
  snapshot(): Snapshot;
  settle(request: { patient: boolean }): Promise<Settled>;
  /** Whether this document gave out the ref. */
  owns(ref: string): boolean;
  /** How to find a ref's element in another copy of this page. */
  locate(ref: string): ElementPosition | false;
  /** A ref for each visible element with this role and name, and in this record if one is given. */
  refsNamed(element: ElementName): string[];
  /** The frame with this number in the outline. */
  frameSlot(number: number): FrameSlot | false;
  /** This frame's own `FrameSlot.index`. */
  frameIndex(): number;
}

declare global {
  var countersignPage: PageScript | undefined;
}
