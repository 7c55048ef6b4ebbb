import type { Settled } from "./protocol.ts";
import { elementsIn } from "./tree.ts";

const QUIET_MS = 150;
const CAP_MS = 3000;
const EVERY_CHANGE = { subtree: true, childList: true, attributes: true, characterData: true };

let leaving = false;

function noteLeaving(): void {
  leaving = true;
}

/** A page that is waiting for its successor is quiet too, and must not pass for settled. */
export function watchForLeaving(): void {
  leaving = false;
  addEventListener("beforeunload", noteLeaving, { once: true });
}

/**
 * Answers as soon as the page starts to leave: once Chromium has frozen it in the back/forward
 * cache, an `executeScript` that is still waiting on it never returns.
 */
export function settle(): Promise<Settled> {
  return new Promise((resolve) => {
    const observer = new MutationObserver(waitAgain);
    const cap = setTimeout(finish, CAP_MS, false);
    const leave = (): void => finish(true);
    let quiet: ReturnType<typeof setTimeout> | undefined;

    function waitAgain(): void {
      clearTimeout(quiet);
      quiet = setTimeout(finish, QUIET_MS, false);
    }

    function finish(navigating: boolean): void {
      clearTimeout(cap);
      clearTimeout(quiet);
      observer.disconnect();
      removeEventListener("beforeunload", leave);
      // A download starts like a navigation and leaves the page in place.
      leaving = false;
      resolve({ navigating });
    }

    observer.observe(document, EVERY_CHANGE);
    for (const { shadowRoot } of elementsIn()) {
      if (shadowRoot) observer.observe(shadowRoot, EVERY_CHANGE);
    }
    addEventListener("beforeunload", leave);
    if (leaving) leave();
    else waitAgain();
  });
}
