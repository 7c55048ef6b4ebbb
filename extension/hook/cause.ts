/** Knows who set off the code that is running: an action of the agent, the person, or neither. */
import type { Cause } from "./protocol.ts";

/** A cause lasts for this many turns of the microtask queue, so it never reaches another task. */
const MICROTASK_TURNS = 64;
const PERSON_EVENTS = ["pointerdown", "pointerup", "click", "keydown", "keyup", "input"];
const PERSON_ACTIVE_MS = 5000;

const startTimer = setTimeout.bind(window);
const resolved = Promise.resolve();

let running: { cause: Cause } | undefined;
let dispatching: { cause: Cause; event: Event } | undefined;
let personEvent: Event | undefined;
let personActedAt = -Infinity;
let operated = false;

export function currentCause(): Cause | undefined {
  if (running) return running.cause;
  if (dispatching && dispatching.event.eventPhase !== Event.NONE) return dispatching.cause;
  return personEvent && "person";
}

export function wasOperated(): boolean {
  return operated;
}

export function isPersonActive(): boolean {
  return performance.now() - personActedAt < PERSON_ACTIVE_MS;
}

/** Whether the running code is not the person's doing, as far as can be told. */
export function isAgentAtWork(): boolean {
  const cause = currentCause();
  return cause === undefined ? !isPersonActive() : cause !== "person";
}

/** Gives this cause to the rest of the task, with its microtasks. */
export function resume(cause: Cause | undefined): void {
  if (cause === undefined) return;
  const entered = (running = { cause });
  void (async () => {
    for (let turn = 0; turn < MICROTASK_TURNS && running === entered; turn += 1) await resolved;
    if (running === entered) running = undefined;
  })();
}

/** Gives this cause to the listeners of an event. */
export function resumeDuring(event: Event, cause: Cause | undefined): void {
  if (cause !== undefined) dispatching = { cause, event };
}

/** Gives this cause to whatever waits for the promise. */
export function resumeAfter<T>(promise: Promise<T>, cause: Cause | undefined): Promise<T> {
  return cause === undefined ? promise : promise.finally(() => resume(cause));
}

export function trackCauses(): void {
  addEventListener("countersign-action", (event) => {
    const { action } = JSON.parse((event as CustomEvent<string>).detail) as { action?: number };
    operated = true;
    personActedAt = -Infinity;
    if (action !== undefined) running = { cause: action };
  });
  addEventListener("countersign-action-end", () => resume(running?.cause));
  const onPersonEvent = (event: Event): void => {
    if (!event.isTrusted || running) return;
    // It outlasts its own listeners, for the submit or change event that it leads to.
    personEvent = event;
    personActedAt = performance.now();
    startTimer(() => personEvent === event && (personEvent = undefined));
  };
  for (const type of PERSON_EVENTS) addEventListener(type, onPersonEvent, true);
}
