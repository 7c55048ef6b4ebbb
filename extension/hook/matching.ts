/** Compares requests: whether one repeats another, and whether two are of the same kind. */
import { type Request, TOKEN_PARTS } from "../page/messages.ts";

/** What is kept of a request in order to know it again. */
export interface Fingerprint {
  method: string;
  /** The address without its query. */
  address: string;
  words: string[];
}

type Field = [name: string, value: string];

const DEEPEST = 20;
const MOST_WORDS = 200;
const LONGEST_WORD = 100;
/** Fields whose values differ between one try of a request and the next. */
const PER_TRY_FIELD = new RegExp(
  `${TOKEN_PARTS.join("|")}|idempotency|^(_|ts|seq|tries|retry|retries|attempts?|timestamp|request_?id)$`,
  "i",
);
const TIMESTAMP = /\b[12]\d{9}(\d{3})?(\.\d+)?\b|\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-][\d:]+)?/g;
const WORD = /[\p{L}\p{N}]+(\.\d+)?/gu;
const FORM_ENCODED = /^[^\s=&]+=[^\s]*$/;
const SCALAR = /^([\d.]+|true|false|null|on|off)$/;

export function addressOf(url: string): string {
  return url.replace(/[?#].*/s, "");
}

function parsed(text: string): unknown {
  // Socket libraries put a packet number before their JSON.
  const json = /^\d*\s*([[{].*)$/s.exec(text)?.[1];
  try {
    if (json) return JSON.parse(json);
  } catch {
    return undefined;
  }
  return FORM_ENCODED.test(text) ? new URLSearchParams(text) : undefined;
}

/** Flattens JSON and form encoding, also where one is nested in the other as text. */
function fieldsIn(value: unknown, name: string, depth: number): Field[] {
  const inner = typeof value === "string" ? parsed(value) : value;
  if (typeof inner !== "object" || inner === null || depth > DEEPEST) {
    return PER_TRY_FIELD.test(name) ? [] : [[name, String(value).replace(TIMESTAMP, "0")]];
  }
  if (Array.isArray(inner)) return inner.flatMap((item) => fieldsIn(item, name, depth + 1));
  const entries = inner instanceof URLSearchParams ? [...inner] : Object.entries(inner);
  return entries
    .filter(([key]) => !PER_TRY_FIELD.test(key))
    .flatMap(([key, item]) => fieldsIn(item, key, depth + 1));
}

function fieldsOf({ url, body }: Request): Field[] {
  const query = fieldsIn(new URL(url).searchParams, "", 0);
  return body ? [...query, ...fieldsIn(body, "", 0)] : query;
}

/** A number, a flag or a blank says little by itself, so it goes with the name of its field. */
function wordsOf(request: Request): Set<string> {
  const words = fieldsOf(request).flatMap(([name, value]) =>
    (value.match(WORD) ?? [""]).map((word) =>
      word === "" || SCALAR.test(word) ? `${name}=${word}` : word,
    ),
  );
  return new Set(words.map((word) => word.slice(0, LONGEST_WORD)));
}

export function fingerprintOf(request: Request): Fingerprint {
  const words = [...wordsOf(request)].slice(0, MOST_WORDS);
  return { method: request.method, address: addressOf(request.url), words };
}

/** Those of `earlier` that the request sends again, alone or in a batch. */
export function repeatedBy<T extends Fingerprint>(request: Request, earlier: T[]): T[] {
  const candidates = earlier.filter(({ address }) => address === addressOf(request.url));
  if (candidates.length === 0) return [];
  const carried = wordsOf(request);
  return candidates.filter(({ method, words }) =>
    words.length === 0
      ? carried.size === 0 && method === request.method
      : words.every((word) => carried.has(word)),
  );
}

/** Is the same for requests that differ only in their numbers and ids. */
export function signatureOf(request: Request): string {
  const general = (text: string): string => text.replace(/[\w.-]+/g, hideIfNumbered);
  const { origin, pathname } = new URL(request.url);
  const fields = new Set(fieldsOf(request).map((field) => field.map(general).join("=")));
  return [request.method, origin + general(pathname), ...[...fields].sort()].join(" ");
}

function hideIfNumbered(word: string): string {
  return /\d/.test(word) ? "#" : word;
}

/** The words of a text that a signature leaves out. */
export function numberedWords(text: string): string[] {
  return (text.match(WORD) ?? []).filter((word) => /\d/.test(word));
}

export function carriesAny(request: Request, words: string[]): boolean {
  return fieldsOf(request).some(([, value]) =>
    numberedWords(value).some((word) => words.includes(word)),
  );
}

/** It carries nothing but numbers and flags. */
export function isTrivial(request: Request): boolean {
  return fieldsOf(request).every(([, value]) => value === "" || SCALAR.test(value));
}
