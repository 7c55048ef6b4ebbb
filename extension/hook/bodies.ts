/** Turns whatever a page may send into text. */

export const LONGEST_BODY = 200_000;

/** A blob's or a request's text can only be read later. */
export type BodyText = string | undefined | (() => Promise<string | undefined>);

/** `instanceof` fails for an object that another frame made. */
function isA<T>(value: unknown, type: { name: string; prototype: T }): value is T {
  return Object.prototype.toString.call(value) === `[object ${type.name}]`;
}

export function formEncoded(data: FormData): string {
  const pairs = [...data].map(([name, value]) => [
    name,
    typeof value === "string" ? value : `${value.name} ${value.size}`,
  ]);
  return new URLSearchParams(pairs).toString();
}

function bytesOf(body: unknown): Uint8Array | undefined {
  if (isA(body, ArrayBuffer)) return new Uint8Array(body);
  if (!ArrayBuffer.isView(body)) return undefined;
  return new Uint8Array(body.buffer, body.byteOffset, body.byteLength);
}

export function textOf(body: unknown): BodyText {
  if (body == null || isA(body, ReadableStream)) return undefined;
  if (isA(body, Blob) || isA(body, File)) return () => body.slice(0, LONGEST_BODY).text();
  const bytes = bytesOf(body);
  if (bytes) return new TextDecoder().decode(bytes.slice(0, LONGEST_BODY));
  if (body instanceof Document) return new XMLSerializer().serializeToString(body);
  return isA(body, FormData) ? formEncoded(body) : String(body);
}

/** A body that waits for its verdict must not follow what the page does to it meanwhile. */
export function copyOf(body: unknown): unknown {
  if (isA(body, URLSearchParams)) return new URLSearchParams(body);
  if (!isA(body, FormData)) return bytesOf(body)?.slice() ?? body;
  const copy = new FormData();
  for (const [name, value] of body) copy.append(name, value);
  return copy;
}
