/** Launch options that leave out what no test looks at, to save processor time. */
import type { LaunchOptions } from "puppeteer-core";

const FIREFOX = {
  "dom.ipc.processPrelaunch.enabled": false,
  "dom.ipc.processCount": 1,
  "dom.ipc.keepProcessesAlive.web": 1,
  "ui.prefersReducedMotion": 1,
};

export function lean(options: LaunchOptions): LaunchOptions {
  const extraPrefsFirefox = { ...FIREFOX, ...options.extraPrefsFirefox };
  return { networkEnabled: false, issuesEnabled: false, ...options, extraPrefsFirefox };
}
