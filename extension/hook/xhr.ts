/** Hooks `XMLHttpRequest`. A held request fails like a network error. */
import { copyOf, textOf } from "./bodies.ts";
import { resumeDuring } from "./cause.ts";
import { type Check, check, sendChecked } from "./check.ts";
import type { Ending } from "./protocol.ts";
import { isJson, replyFrom } from "./replies.ts";
import { currentState } from "./state.ts";
import { wrap } from "./wrap.ts";

interface Opened {
  method: string;
  url: string;
  synchronous: boolean;
  awaitsVerdict?: boolean;
}

const EVENTS = ["readystatechange", "load", "error", "timeout", "loadend"];

const opened = new WeakMap<XMLHttpRequest, Opened>();

function endingOf(xhr: XMLHttpRequest, url: string): Ending {
  const { status, responseURL, responseType, response } = xhr;
  if (status === 0) return {};
  const redirected = responseURL !== new URL(url, document.baseURI).href.replace(/#.*/, "");
  const ending = { status, redirected_to: redirected ? responseURL : undefined };
  if (!isJson(xhr.getResponseHeader("content-type"))) return ending;
  const text: unknown = responseType === "json" ? JSON.stringify(response) : response;
  return { ...ending, reply: typeof text === "string" ? replyFrom(text) : undefined };
}

/** Capturing listeners run before the page's own. */
function follow(xhr: XMLHttpRequest, url: string, { cause, report }: Check): void {
  const done = new AbortController();
  const options = { capture: true, signal: done.signal };
  for (const type of EVENTS) {
    xhr.addEventListener(type, (event) => resumeDuring(event, cause), options);
  }
  const onEnd = (): void => {
    done.abort();
    report?.(endingOf(xhr, url));
  };
  xhr.addEventListener("loadend", onEnd, options);
}

export function hookXhr(): void {
  const { prototype } = XMLHttpRequest;
  const { open, send } = prototype;

  /** A request for a blob that does not exist fails with the browser's own events, and goes nowhere. */
  function fail(xhr: XMLHttpRequest): void {
    open.call(xhr, "GET", `blob:${location.origin}/held`, true);
    send.call(xhr);
  }

  wrap(prototype, "open", (original, args, xhr) => {
    original(...args);
    const synchronous = args.length > 2 && !args[2];
    opened.set(xhr, { method: String(args[0]), url: String(args[1]), synchronous });
  });

  wrap(prototype, "send", (original, [body], xhr) => {
    const request = opened.get(xhr);
    if (!request || xhr.readyState !== XMLHttpRequest.OPENED) return original(body);
    const { method, url, synchronous } = request;
    const checked = check({ transport: "fetch", method, url, body: textOf(body) });
    follow(xhr, url, checked);
    if (!checked.verdict) return sendChecked(() => original(body));
    if (synchronous) {
      // It cannot wait for its verdict, so it fails wherever the tab is known to be guarded.
      if (!currentState()) return original(body);
      checked.report?.({});
      throw new DOMException("The request was held.", "NetworkError");
    }
    const copy = copyOf(body);
    request.awaitsVerdict = true;
    void checked.verdict.then((pass) => {
      if (opened.get(xhr) !== request || !request.awaitsVerdict) return;
      request.awaitsVerdict = false;
      if (pass) sendChecked(() => original(copy));
      else fail(xhr);
    });
  });

  wrap(prototype, "abort", (abort, _args, xhr) => {
    const request = opened.get(xhr);
    if (request?.awaitsVerdict) {
      request.awaitsVerdict = false;
      // Only a request that was sent fires the abort event.
      fail(xhr);
    }
    abort();
  });
}
