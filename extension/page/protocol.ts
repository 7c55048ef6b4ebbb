/** What crosses between the background and the page script. All of it is plain JSON. */

export type Args = Record<string, unknown>;

/** How a plan's exact call names an element. */
export interface ElementName {
  role: string;
  name: string;
}

/** What the gate is told about a call, read from the live page. */
export interface Context {
  url: string;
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

export interface ActRequest {
  tool: string;
  args?: Args | null;
  context: Context;
}

/** How the output of an `act` begins when it refused the call and left the page alone. */
export const NOTHING_DONE = "Nothing was done.";

export interface Outcome {
  ok: boolean;
  output: string;
}

export interface Snapshot {
  url: string;
  text: string;
}

export interface Settled {
  /** The document is being replaced: wait for the tab to load, then inject the script again. */
  navigating: boolean;
}

export interface PageScript {
  /** Describes a call without changing the page. */
  observe(request: ObserveRequest): Promise<Observation>;
  /** Performs a call, only if its context still holds. */
  act(request: ActRequest): Outcome;
  snapshot(): Snapshot;
  settle(): Promise<Settled>;
}

declare global {
  var countersignPage: PageScript | undefined;
}
