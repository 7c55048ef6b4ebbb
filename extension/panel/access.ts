/** The tab that the person is looking at, and the browser's permission to reach sites. */

import { TranslatableError } from "./wording.js";

let showingAddress = "";

export async function currentTab(): Promise<{ id: number; url: string }> {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  if (tab?.id === undefined) throw new TranslatableError("no_tab");
  return { id: tab.id, url: tab.url ?? "" };
}

/** Keeps the address at hand, since a request for access cannot wait to look it up. */
export function followShowingTab(): Promise<void> {
  const look = async (): Promise<void> => {
    showingAddress = (await currentTab().catch(() => undefined))?.url ?? "";
  };
  chrome.tabs.onActivated.addListener(() => void look());
  chrome.tabs.onUpdated.addListener((_, change) => void (change.url && look()));
  return look();
}

export function showingOrigin(): string | undefined {
  return originOf(showingAddress);
}

/** The match pattern for a web address's host. */
export function originOf(address: string): string | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const isWeb = url?.protocol === "https:" || url?.protocol === "http:";
  return isWeb && !url.hostname.includes("*") ? `${url.protocol}//${url.hostname}/*` : undefined;
}

/** Must be called within a click or a key press. The browser asks only for what it has not yet allowed. */
export async function requestAccess(origins: string[]): Promise<boolean> {
  if (origins.length === 0) return true;
  return chrome.permissions.request({ origins }).catch(async (error: unknown) => {
    if (await chrome.permissions.contains({ origins })) return true;
    throw error;
  });
}
