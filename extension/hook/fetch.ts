/** Hooks `fetch`. A held request fails like a network error. */
import { type BodyText, copyOf, textOf } from "./bodies.ts";
import { currentCause, resumeAfter } from "./cause.ts";
import { check, sendChecked } from "./check.ts";
import type { Ending } from "./protocol.ts";
import { isJson, replyFrom } from "./replies.ts";
import { wrap } from "./wrap.ts";

/** A body that is still streaming after this is not waited for. */
const REPLY_MS = 1000;
const BODY_READERS = ["json", "text", "blob", "arrayBuffer", "formData"] as const;

const startTimer = setTimeout.bind(window);

async function endingOf(response: Response): Promise<Ending> {
  const { status, redirected, url, headers } = response;
  const ending = { status, redirected_to: redirected ? url : undefined };
  if (!isJson(headers.get("content-type"))) return ending;
  const late = new Promise<undefined>((resolve) => startTimer(resolve, REPLY_MS));
  const text = await Promise.race([response.clone().text(), late]).catch(() => undefined);
  return { ...ending, reply: replyFrom(text) };
}

function bodyOf(request: Request | undefined, init: RequestInit | undefined): BodyText {
  if (init?.body != null || !request) return textOf(init?.body);
  if (request.bodyUsed || ["GET", "HEAD"].includes(request.method)) return undefined;
  const copy = request.clone();
  return () => copy.text();
}

export function hookFetch(): void {
  wrap(window as Window, "fetch", (fetch, args) => {
    const [input, init] = args;
    const request = input instanceof Request ? input : undefined;
    const { cause, verdict, report } = check({
      transport: "fetch",
      method: String(init?.method ?? request?.method ?? "GET"),
      url: request?.url ?? String(input),
      body: bodyOf(request, init),
    });
    const sendOnceAllowed = async (): Promise<Response> => {
      const copy = init?.body ? { ...init, body: copyOf(init.body) } : init;
      if (!(await verdict)) throw new TypeError("Failed to fetch");
      return sendChecked(() => fetch(input, copy));
    };
    const response = verdict ? sendOnceAllowed() : sendChecked(() => fetch(...args));
    if (report) response.then(endingOf).then(report, () => report({}));
    return resumeAfter(response, cause);
  });
  for (const name of BODY_READERS) {
    wrap(Response.prototype, name, (read) => resumeAfter(read(), currentCause()));
  }
}
