/** What crates/background imports. */
export { offerText, takeFile } from "../handover.ts";
export { languages } from "../language.ts";
export { setAlarm } from "./alarm.ts";
export { dismiss, notify, setWaiting } from "./attention.ts";
export { guard, release, watch } from "./guard/tabs.ts";
export { recall, remember, setHolding, setWorking, sleep } from "./lifetime.ts";
export { isWatched, publish } from "./panels.ts";
export { openTabInFront, tabAddress } from "./reopening.ts";
export { confine } from "./run-tabs.ts";
export { act, observe, snapshot } from "./tab.ts";
export { closeRunTabs, closeTab, openTab, tabExists } from "./travel.ts";
export { wakeTab } from "./waking.ts";

export function timeZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}

export async function packagedText(path: string): Promise<string> {
  return (await fetch(chrome.runtime.getURL(path))).text();
}
