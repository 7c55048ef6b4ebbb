/** Reads lines from a stream, and keeps the process alive only while it waits for one. */
import { once } from "node:events";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { ReadStream } from "node:tty";

/** Long enough for a terminal to hand over what it holds. */
const DRAIN_MS = 50;

/** What has been typed so far is no answer to a card that is yet to be shown. */
export async function dropTypedAhead(input: Readable): Promise<void> {
  if (!(input instanceof ReadStream) || input.destroyed) return;
  // Only in raw mode does a terminal give up a line that has no end yet.
  const wasRaw = input.isRaw;
  input.setRawMode(true).resume();
  await sleep(DRAIN_MS);
  input.pause().setRawMode(wasRaw);
}

/** Nothing at the end of input, or once `signal` is aborted. What follows the line stays in the stream. */
export async function readLine(input: Readable, signal?: AbortSignal): Promise<string | undefined> {
  if (!input.readable || signal?.aborted) return undefined;
  const finished = new AbortController();
  let received = Buffer.alloc(0);
  const line = new Promise<string>((resolve) => {
    const take = (chunk: Buffer | string): void => {
      received = Buffer.concat([received, Buffer.from(chunk)]);
      const end = received.indexOf("\n") + 1;
      if (end === 0) return;
      input.off("data", take).pause();
      if (end < received.length) input.unshift(received.subarray(end));
      resolve(received.toString("utf8", 0, end));
    };
    input.on("data", take).resume();
    finished.signal.addEventListener("abort", () => input.off("data", take).pause());
  });
  const stopped = AbortSignal.any([finished.signal, ...(signal ? [signal] : [])]);
  const ended = Promise.race(
    ["end", "close"].map((name) => once(input, name, { signal: stopped })),
  );
  const nothing = (): undefined => undefined;
  try {
    return (await Promise.race([line, ended.then(nothing, nothing)]))?.trim();
  } finally {
    finished.abort();
  }
}
