/**
 * Passes a file between the panel and the worker, since a message holds only JSON, and at most 64 MiB of it.
 * A broadcast channel reaches the extension's own pages alone.
 */

import { TranslatableError } from "./panel/wording.js";

const PATIENCE_MS = 30_000;

/** Returns a name by which the file can be taken once. */
export function offerFile(file: Blob): string {
  const channel = new BroadcastChannel(crypto.randomUUID());
  channel.onmessage = () => {
    channel.onmessage = null;
    channel.postMessage(file);
  };
  setTimeout(() => channel.close(), 2 * PATIENCE_MS);
  return channel.name;
}

export function offerText(parts: string[]): string {
  return offerFile(new Blob(parts, { type: "application/octet-stream" }));
}

export function takeFile(name: string): Promise<Blob> {
  const channel = new BroadcastChannel(name);
  return new Promise<Blob>((resolve, reject) => {
    channel.onmessage = (event: MessageEvent<Blob>) => resolve(event.data);
    channel.postMessage("ready");
    setTimeout(() => reject(new TranslatableError("no_answer")), PATIENCE_MS);
  }).finally(() => channel.close());
}
