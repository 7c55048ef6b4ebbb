import { LEAVING } from "../hook/protocol.ts";
import type { Settled } from "./protocol.ts";
import { elementsIn, isVisible } from "./tree.ts";

/** After each action, and when the agent asks to wait. */
const BRIEF = { quiet: 150, cap: 3000 };
const PATIENT = { quiet: 700, cap: 15_000 };
const EVERY_CHANGE = { subtree: true, childList: true, attributes: true, characterData: true };
const LEAVING_EVENTS = ["beforeunload", LEAVING];

let leaving = false;

function noteLeaving(): void {
  leaving = true;
}

/** A page that is waiting for its successor is quiet too, and must not pass for settled. */
export function watchForLeaving(): void {
  leaving = false;
  for (const type of LEAVING_EVENTS) addEventListener(type, noteLeaving, { once: true });
}

export function observeChanges(observer: MutationObserver): void {
  observer.observe(document, EVERY_CHANGE);
  for (const { shadowRoot } of elementsIn()) {
    if (shadowRoot) observer.observe(shadowRoot, EVERY_CHANGE);
  }
}

function saysItIsBusy(): boolean {
  return [...document.querySelectorAll('[aria-busy="true"]')].some(isVisible);
}

/**
 * Answers as soon as the page starts to leave: once Chromium has frozen it in the back/forward
 * cache, an `executeScript` that is still waiting on it never returns.
 */
export function settle({ patient }: { patient: boolean }): Promise<Settled> {
  const times = patient ? PATIENT : BRIEF;
  return new Promise((resolve) => {
    const changes = new MutationObserver(waitAgain);
    const requests = new PerformanceObserver(waitAgain);
    const cap = setTimeout(() => finish({ navigating: false, busy: true }), times.cap);
    const leave = (): void => finish({ navigating: true });
    const onQuiet = (): void => (saysItIsBusy() ? waitAgain() : finish({ navigating: false }));
    let quiet: ReturnType<typeof setTimeout> | undefined;

    function waitAgain(): void {
      clearTimeout(quiet);
      quiet = setTimeout(onQuiet, times.quiet);
    }

    function finish(settled: Settled): void {
      clearTimeout(cap);
      clearTimeout(quiet);
      changes.disconnect();
      requests.disconnect();
      for (const type of LEAVING_EVENTS) removeEventListener(type, leave);
      // A download starts like a navigation and leaves the page in place.
      for (const type of LEAVING_EVENTS) removeEventListener(type, noteLeaving);
      leaving = false;
      resolve(settled);
    }

    observeChanges(changes);
    if (patient) requests.observe({ type: "resource" });
    for (const type of LEAVING_EVENTS) addEventListener(type, leave);
    if (leaving) leave();
    else waitAgain();
  });
}
