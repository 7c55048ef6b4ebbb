/**
 * Runs in the page's own world, where it can make a request wait for the worker's verdict.
 * In a tab that no run has guarded, it holds nothing.
 */
import { hookBeacon } from "./beacon.ts";
import { trackCauses } from "./cause.ts";
import { hookDialogs } from "./dialogs.ts";
import { hookFetch } from "./fetch.ts";
import { hookForms } from "./forms.ts";
import { hookLeaving } from "./leaving.ts";
import { hookSocket } from "./socket.ts";
import { followState } from "./state.ts";
import { hookTimers } from "./timers.ts";
import { hookWindows } from "./windows.ts";
import { hookXhr } from "./xhr.ts";

const INSTALLED = Symbol.for("countersign-hook");

if (!Object.hasOwn(window, INSTALLED)) {
  Object.defineProperty(window, INSTALLED, { value: true });
  followState();
  trackCauses();
  hookTimers();
  hookFetch();
  hookXhr();
  hookBeacon();
  hookSocket();
  hookForms();
  hookLeaving();
  hookDialogs();
  hookWindows();
}
