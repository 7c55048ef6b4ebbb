/** The modules that wasm-bindgen generates at build time. */

declare module "countersign-background" {
  export default function load(options: { module_or_path: string }): Promise<unknown>;
  export function fire(): Promise<void>;
  /** Takes up the runs that a stopped worker left. */
  export function revive(): Promise<void>;
  /** Answers the panel. Rejects with a message for the person. */
  export function answer(request: unknown): Promise<unknown>;
  /** Takes the JSON of a request, and of the requests that are marked as reads. */
  export function isChange(request: string, reads: string): boolean;
  /** Takes the JSON of an action's traffic. */
  export function wasAccepted(traffic: string): boolean;
  /** Takes the JSON of a fence's places. */
  export function isWithin(places: string, address: string): boolean;
  /** Publishes this session's screen. */
  export function show(session: string): Promise<void>;
}

declare module "countersign-panel" {
  export default function load(options: { module_or_path: string }): Promise<unknown>;
  /** The text with this key, in the panel's language. */
  export function message(key: string): string;
  /** The card's phrases in that language, for the program. */
  export function cardPhrases(): unknown;
  export function mount(windowId: number): void;
}
