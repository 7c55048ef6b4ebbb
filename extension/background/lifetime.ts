/** Both browsers stop a worker that is idle for 30 seconds, and may stop it at any other time. */

const HEARTBEAT_MS = 20_000;
const POLL_MS = 25;
const WATCHDOG = "watchdog";

let heartbeat: ReturnType<typeof setInterval> | undefined;

function startHeartbeat(): ReturnType<typeof setInterval> {
  return setInterval(() => void chrome.runtime.getPlatformInfo(), HEARTBEAT_MS);
}

/** While there is work, an API call resets the idle timer and an alarm restarts a stopped worker. */
export function setWorking(working: boolean): void {
  clearInterval(heartbeat);
  if (working) {
    heartbeat = startHeartbeat();
    void chrome.alarms.create(WATCHDOG, { periodInMinutes: 0.5 });
  } else {
    void chrome.alarms.clear(WATCHDOG);
  }
}

const holding = new Map<string, ReturnType<typeof setInterval>>();

/** Keeps the worker alive for a session whose open question holds a secret, which only memory has. */
export function setHolding(session: string, holds: boolean): void {
  if (holds === holding.has(session)) return;
  clearInterval(holding.get(session));
  if (holds) holding.set(session, startHeartbeat());
  else holding.delete(session);
}

/** What is kept here outlives the worker, but not the browser. */
export async function recall(key: string): Promise<unknown> {
  return (await chrome.storage.session.get(key))[key];
}

export function remember(key: string, value: unknown): Promise<void> {
  return chrome.storage.session.set({ [key]: value });
}

export function sleep(milliseconds: number): Promise<undefined> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds, undefined));
}

/** Waits until the condition holds or the time is up. */
export async function until(
  holds: () => boolean | Promise<boolean>,
  milliseconds: number,
): Promise<void> {
  const deadline = performance.now() + milliseconds;
  while (!(await holds()) && performance.now() < deadline) await sleep(POLL_MS);
}
