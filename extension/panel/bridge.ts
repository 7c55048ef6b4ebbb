/** What crates/panel imports. */

import { takeFile } from "../handover.ts";
import { download } from "./dom.js";
import { TranslatableError } from "./wording.js";

export { offerFile } from "../handover.ts";
export { download, focus, focusAgain, reveal, startAtTop } from "./dom.js";
export { languages } from "../language.ts";
export { localTime, weekdays, zones } from "./wording.js";
export { currentTab, originOf, requestAccess, showingOrigin } from "./access.ts";

type Reply = { value?: unknown; error?: string };

const RECONNECT_MS = 250;

let watched: chrome.runtime.Port | undefined;

export const isWebReview = (): boolean => false;

export async function send(request: unknown): Promise<unknown> {
  const sending = chrome.runtime.sendMessage<unknown, Reply | undefined>(request);
  // It is not sent again, since a worker that stopped may have acted on it.
  const reply = await sending.catch(() => undefined);
  if (!reply) throw new TranslatableError("no_answer");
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

export function readBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).replace(/^data:(.*;base64,)?/, ""));
    reader.onerror = () => reject(new Error(`${file.name}: ${reader.error?.message}`));
    reader.readAsDataURL(file);
  });
}

export async function downloadBackup(file: string): Promise<void> {
  const day = new Date().toISOString().slice(0, 10);
  download(`countersign-backup-${day}.jsonl`, await takeFile(file));
}
