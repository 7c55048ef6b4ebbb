/** Tells the person, who may not have the panel open, that a session needs them. */

const BADGE_COLOUR = "#b3261e";

export function setWaiting(count: number): void {
  void chrome.action.setBadgeBackgroundColor({ color: BADGE_COLOUR });
  void chrome.action.setBadgeText({ text: count > 0 ? String(count) : "" });
}

/** Replaces the session's earlier notification. */
export function notify(session: string, title: string, message: string): void {
  const iconUrl = chrome.runtime.getURL("icons/128.png");
  // The system may forbid notifications, and the badge says the same.
  chrome.notifications
    .create(session, { type: "basic", iconUrl, title, message })
    .catch(console.error);
}

export function dismiss(session: string): void {
  void chrome.notifications.clear(session);
}
