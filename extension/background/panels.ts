/** Who counts as the panel, and which panels watch which session. */

const watchers = new Set<chrome.runtime.Port>();

/** The page script shares the extension's id, so the sender's address is what tells them apart. */
export function isPanel(sender: chrome.runtime.MessageSender | undefined): boolean {
  return (
    sender?.id === chrome.runtime.id &&
    sender.origin === location.origin &&
    sender.url === chrome.runtime.getURL("panel.html")
  );
}

export function addWatcher(port: chrome.runtime.Port): void {
  watchers.add(port);
  port.onDisconnect.addListener(() => watchers.delete(port));
}

export function isWatched(session: string): boolean {
  return [...watchers].some((port) => port.name === session);
}

export function publish(session: string, screen: unknown): void {
  for (const port of [...watchers].filter(({ name }) => name === session)) {
    try {
      port.postMessage(screen);
    } catch {
      // The panel closed, and its disconnect has yet to arrive.
      watchers.delete(port);
    }
  }
}

export function describe(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
