/** What crosses between the background and the page script. All of it is plain JSON. */

export type Args = Record<string, unknown>;

/** How a plan's exact call names an element. */
export interface ElementName {
  role: string;
  name: string;
}

/** What the gate is told about a call, read from the live page. */
export interface Context {
  /** Of the frame that is read or operated. A call that only moves between pages has none. */
  url?: string;
  control?: string;
  role?: string;
  effect?: "destructive";
  fields?: Record<string, string>;
  link?: string;
}

export interface ObserveRequest {
  tool: string;
  args?: Args | null;
  element?: ElementName | null;
}

/** With `secret`, `args` holds a password or card value: `act` needs it, the journal must not. */
export type Observation =
  { ok: true; args: Args; context: Context; secret?: true } | { ok: false; error: string };

export interface Attachment {
  name: string;
  media_type: string;
  base64: string;
}

export interface ActRequest {
  tool: string;
  args?: Args | null;
  context: Context;
  attachment?: Attachment | null;
}

/** How the output of an `act` begins when it refused the call and left the page alone. */
export const NOTHING_DONE = "Nothing was done.";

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
}

export interface Outcome extends Sequel {
  ok: boolean;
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
  /** The page tried to submit a form, in a call that was not judged as one that does. */
  heldBack?: true;
  /** The page was still changing when time ran out. */
  busy?: true;
}

export interface PageScript {
  /** Describes a call without changing the page. */
  observe(request: ObserveRequest): Observation;
  /** Performs a call, only if its context still holds. */
  act(request: ActRequest): Outcome;
  snapshot(): Snapshot;
  settle(request: { patient: boolean }): Promise<Settled>;
  /** Whether this document gave out the ref. */
  owns(ref: string): boolean;
  /** A ref for each visible element with this role and name. */
  refsNamed(element: ElementName): string[];
  /** The frame with this number in the outline. */
  frameSlot(number: number): FrameSlot | false;
  /** This frame's own `FrameSlot.index`. */
  frameIndex(): number;
}

declare global {
  var countersignPage: PageScript | undefined;
}
