import type { Html } from "./html.ts";
import { html } from "./html.ts";

export interface Visit {
  url: URL;
  /** The posted form or JSON object. */
  body: Record<string, string>;
  /** The CSRF token that every POST must carry. */
  token: string;
}

export type Reply =
  | { title: string; content: Html; status?: number }
  | { redirect: string }
  | { json: object; status: number };

/** Keyed by method and path, as in "GET /shop". */
export type Routes = Record<string, (visit: Visit) => Reply>;

export function problem(status: number, title: string): Reply {
  const content = html`<h1>${title}</h1>
    <p><a href="/">Back to the start</a></p>`;
  return { status, title, content };
}

export function tokenField(token: string): Html {
  return html`<input type="hidden" name="csrf_token" value="${token}" />`;
}
