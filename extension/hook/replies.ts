/** Which responses the worker is shown. */

const LONGEST_REPLY = 20_000;

export function isJson(contentType: string | null): boolean {
  return /[/+]json\s*(;|$)/i.test(contentType ?? "");
}

export function replyFrom(text: string | undefined): string | undefined {
  return text && text.length <= LONGEST_REPLY ? text : undefined;
}
