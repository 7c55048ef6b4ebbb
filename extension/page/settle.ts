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

export function settle(): Promise<Settled> {
  return new Promise((resolve) => {
    const observer = new MutationObserver(waitAgain);
    const cap = setTimeout(finish, CAP_MS);
    let quiet: ReturnType<typeof setTimeout> | undefined;

    function waitAgain(): void {
      clearTimeout(quiet);
      quiet = setTimeout(
        leaving || document.readyState === "loading" ? waitAgain : check,
        QUIET_MS,
      );
    }

    function check(): void {
      if (leaving) waitAgain();
      else finish();
    }

    function finish(): void {
      clearTimeout(cap);
      clearTimeout(quiet);
      observer.disconnect();
      removeEventListener("pagehide", finish);
      resolve({ navigating: leaving });
      // A download starts like a navigation and leaves the page in place.
      leaving = false;
    }

    observer.observe(document, EVERY_CHANGE);
    for (const { shadowRoot } of elementsIn()) {
      if (shadowRoot) observer.observe(shadowRoot, EVERY_CHANGE);
    }
    addEventListener("pagehide", finish);
    waitAgain();
  });
}
