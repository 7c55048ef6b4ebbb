/** Carries a cause through timers, and tells the worker while a granted action has some pending. */
import { currentCause, resume } from "./cause.ts";
import { tell } from "./channel.ts";
import type { Cause } from "./protocol.ts";
import { currentState } from "./state.ts";
import { wrap } from "./wrap.ts";

const LONGEST_AWAITED_MS = 10_000;

/** The action that started each awaited timer. An interval is awaited until it first fires. */
const awaited = new Map<unknown, number>();

function hasTimers(action: number): boolean {
  return [...awaited.values()].includes(action);
}

function startAwaiting(timer: number, action: number): void {
  if (!hasTimers(action)) tell({ type: "timers", action, pending: true });
  awaited.set(timer, action);
}

function stopAwaiting(timer: unknown): void {
  const action = awaited.get(timer);
  if (action === undefined) return;
  awaited.delete(timer);
  if (!hasTimers(action)) tell({ type: "timers", action, pending: false });
}

function causeToCarry(): Cause | undefined {
  return currentState()?.mode === "passive" ? undefined : currentCause();
}

export function hookTimers(): void {
  const scope: Window = window;
  for (const name of ["setTimeout", "setInterval"] as const) {
    wrap(scope, name, (start, args) => {
      const [handler, delay, ...rest] = args;
      const cause = causeToCarry();
      if (cause === undefined || typeof handler !== "function") return start(...args);
      const fire = (): void => {
        resume(cause);
        try {
          handler.apply(window, rest);
        } finally {
          stopAwaiting(timer);
        }
      };
      const timer = start(fire, delay);
      const soon = Number(delay ?? 0) <= LONGEST_AWAITED_MS;
      if (soon && cause === currentState()?.granted) startAwaiting(timer, cause);
      return timer;
    });
  }
  for (const name of ["clearTimeout", "clearInterval"] as const) {
    wrap(scope, name, (clear, [timer]) => {
      stopAwaiting(timer);
      clear(timer);
    });
  }
  wrap(scope, "requestAnimationFrame", (request, [callback]) => {
    const cause = causeToCarry();
    if (cause === undefined) return request(callback);
    return request((time: number) => {
      resume(cause);
      callback(time);
    });
  });
}
