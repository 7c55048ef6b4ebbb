/** What crates/panel imports. */

const RECONNECT_MS = 250;

let watched: chrome.runtime.Port | undefined;

export async function send(request: unknown): Promise<unknown> {
  const reply: { value?: unknown; error?: string } = await chrome.runtime.sendMessage(request);
  if (reply.error !== undefined) throw new Error(reply.error);
  return reply.value;
}

export function unwatch(): void {
  watched?.disconnect();
  watched = undefined;
}

/** Follows one session. Connecting again also starts a worker that was stopped. */
export function watch(session: string, onScreen: (screen: unknown) => void): void {
  unwatch();
  const port = (watched = chrome.runtime.connect({ name: session }));
  port.onMessage.addListener((screen: unknown) => watched === port && onScreen(screen));
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    setTimeout(() => watched === port && watch(session, onScreen), RECONNECT_MS);
  });
}

// Firefox asks for access only during the click itself, so the tab must be known before it.
const findShowing = (): Promise<chrome.tabs.Tab[]> =>
  chrome.tabs.query({ active: true, currentWindow: true });
let showing = findShowing();
chrome.tabs.onActivated.addListener(() => void (showing = findShowing()));
chrome.tabs.onUpdated.addListener((_, { url }, { active }) => {
  if (active && url !== undefined) showing = findShowing();
});

export async function currentTab(): Promise<{ id: number; url: string }> {
  const [tab] = await showing;
  if (tab?.id === undefined) throw new Error(chrome.i18n.getMessage("no_tab"));
  return { id: tab.id, url: tab.url ?? "" };
}

/** The match pattern for a web address's host. */
export function originOf(address: string): string | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const isWeb = url?.protocol === "https:" || url?.protocol === "http:";
  return isWeb && !url.hostname.includes("*") ? `${url.protocol}//${url.hostname}/*` : undefined;
}

/** Must be called in a click or a key press, before waiting for anything. Asks only for what is not yet allowed. */
export async function requestAccess(origins: string[]): Promise<boolean> {
  if (origins.length === 0) return true;
  return chrome.permissions.request({ origins }).catch(async (error: unknown) => {
    if (await chrome.permissions.contains({ origins })) return true;
    throw error;
  });
}

export function localTime(milliseconds: number): string {
  return new Date(milliseconds).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

/** Once it is drawn. */
export function focus(selector: string): void {
  requestAnimationFrame(() => document.querySelector<HTMLElement>(selector)?.focus());
}

/** For new content. If the control that led here is gone, the keyboard starts at the top too. */
export function startAtTop(): void {
  scrollTo(0, 0);
  if (document.activeElement === document.body) {
    document.querySelector("main")?.focus({ preventScroll: true });
  }
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
