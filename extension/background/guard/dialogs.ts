/** The dialogs that a hook answered, and the windows that it could not open. A page can make up both. */
import type { PageDialog } from "../../page/messages.ts";
import { startOf } from "../../page/tree.ts";
import { webAddress } from "../fence.ts";
import type { TabGroup } from "./state.ts";

const MOST_DIALOGS = 5;
const LONGEST_TEXT = 500;
const ANSWERS: Record<PageDialog["kind"], string> = {
  alert: "The page said",
  accepted: "The page asked this, and was told yes",
  declined: "The page asked this, and was told no, since the plan does not cover it",
  prompt: "The page asked for text, which only a person can give, so it was cancelled",
};

const unreported = new WeakMap<TabGroup, PageDialog[]>();
/** For each tab in which a call is being made, how to open a window. */
const openers = new Map<number, (url: string) => void>();

export function noteDialog(group: TabGroup, { kind, text }: PageDialog): void {
  if (!Object.hasOwn(ANSWERS, kind)) return;
  const dialog = { kind, text: startOf(String(text), LONGEST_TEXT) };
  unreported.set(group, [...(unreported.get(group) ?? []), dialog].slice(-MOST_DIALOGS));
}

export function takeDialogs(group: TabGroup): PageDialog[] {
  const dialogs = unreported.get(group) ?? [];
  unreported.delete(group);
  return dialogs;
}

/** What the page asked by itself before a call is news to the agent, and says nothing of that call. */
export function disownDialogs(group: TabGroup): void {
  for (const dialog of unreported.get(group) ?? []) dialog.kind = "alert";
}

export function describeDialog({ kind, text }: PageDialog): string {
  return `${ANSWERS[kind]}: ${JSON.stringify(text)}.`;
}

/** Between calls, a window stays blocked. */
export function openWindow(tabId: number, address: string): void {
  const url = webAddress(address);
  if (url) openers.get(tabId)?.(url.href);
}

/** Makes a call, during which the first window that the tab's page asks for is opened with `open`. */
export async function openingWindows<T>(
  tabId: number,
  open: (url: string) => Promise<void>,
  call: () => Promise<T>,
): Promise<T> {
  let opening: Promise<void> | undefined;
  openers.set(tabId, (url) => void (opening ??= open(url).catch(console.error)));
  try {
    return await call();
  } finally {
    openers.delete(tabId);
    await opening;
  }
}
