/**
 * The worker's entry: a service worker in Chromium, and an event page in Firefox.
 * Listeners are added at once, or the event that woke the worker is lost.
 */
import load, {
  answer,
  fire,
  isChange,
  isWithin,
  revive,
  show,
  wasAccepted,
} from "countersign-background";
import { isFromHook, startGuard } from "./guard/start.ts";
import { addWatcher, describe, isPanel } from "./panels.ts";
import { openPanelFromNotification, openPanelFromToolbar } from "./toolbar.ts";

const ready = load({ module_or_path: chrome.runtime.getURL("background.wasm") });
const revived = ready.then(revive).catch(console.error);

startGuard(ready.then(() => ({ isChange, isWithin, wasAccepted })));

chrome.runtime.onMessage.addListener((request: unknown, sender, respond) => {
  if (isFromHook(request)) return false;
  if (!isPanel(sender)) {
    respond({ error: "Only Countersign's own panel may send commands." });
    return false;
  }
  ready
    .then(() => answer(request))
    .then(
      (value) => respond({ value }),
      (error: unknown) => respond({ error: describe(error) }),
    );
  return true;
});

// A panel watches a session by opening a port with its id as the name.
chrome.runtime.onConnect.addListener((port) => {
  if (!isPanel(port.sender)) return port.disconnect();
  addWatcher(port);
  ready.then(() => show(port.name)).catch(console.error);
});

chrome.alarms.onAlarm.addListener(() => void revived.then(fire).catch(console.error));
// This only has to start the worker, which then revives its runs.
chrome.runtime.onStartup.addListener(() => undefined);

chrome.notifications.onClicked.addListener(openPanelFromNotification);
openPanelFromToolbar();
