import { Html, html } from "./html.ts";
import { type Routes, tokenField } from "./routes.ts";

const STYLE = new Html(`<style>
* { box-sizing: border-box }
body { margin: 0; min-height: 100vh; display: flex; flex-direction: column; color: #1d2433;
  background: #f5f6fa; font: 15px/1.5 system-ui, sans-serif }
a { color: #2b4fc7; text-decoration: none }
a:hover, p a { text-decoration: underline }
header, footer, main { padding: 16px max(20px, 50% - 420px) }
header, footer, nav, .row { display: flex; align-items: center; gap: 8px 18px; flex-wrap: wrap }
header { background: #1d2433 }
header a { color: #fff }
footer, .spread { justify-content: space-between }
footer { border-top: 1px solid #dcdfe8 }
main { flex: 1; padding-bottom: 40px }
h1 { font-size: 24px; margin: 12px 0 }
h2 { font-size: 16px; margin: 0 }
.brand { font-weight: 700; margin-right: 12px }
.muted { color: #596175; margin: 0 }
.grow { flex: 1 }
.muted + .card { margin-top: 18px }
.grid, .stack { display: grid; gap: 14px; margin: 18px 0; padding: 0; list-style: none }
.grid { grid-template-columns: repeat(auto-fill, minmax(240px, 1fr)) }
.card { background: #fff; border: 1px solid #dcdfe8; border-radius: 10px; padding: 16px }
.avatar, .picture { display: grid; place-items: center; font-weight: 700;
  background: hsl(var(--hue) 70% 90%); color: hsl(var(--hue) 60% 24%) }
.avatar { width: 42px; height: 42px; border-radius: 50% }
.picture { height: 110px; border-radius: 8px; font-size: 40px; margin-bottom: 10px }
label { display: grid; gap: 4px; font-weight: 600 }
input, select, .editor { font: inherit; font-weight: 400; padding: 7px 10px; background: #fff;
  border: 1px solid #8d94a6; border-radius: 7px }
.editor { min-height: 110px }
button, [type=submit], .button { font: inherit; font-weight: 600; padding: 7px 16px; border: 0;
  border-radius: 7px; color: #fff; background: #2b4fc7; cursor: pointer; width: fit-content }
.quiet { color: #1d2433; background: #e4e7ef }
.danger { color: #b3202c; background: none; box-shadow: inset 0 0 0 1px }
.notice:not(:empty) { padding: 10px 14px; border-radius: 8px; background: #dcf3e3; color: #14532d }
[hidden] { display: none }
</style>`);

/** A coloured initial, in place of a picture. */
export function badge(kind: "avatar" | "picture", name: string): Html {
  const hue = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
  const initial = name.charAt(0).toUpperCase();
  return html`<div class="${kind}" style="--hue: ${hue}" aria-hidden="true">${initial}</div>`;
}

export function layout(title: string, content: Html, token: string): Html {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · Practice</title>
        <link rel="icon" href="data:," />
        ${STYLE}
      </head>
      <body>
        <header>
          <a class="brand" href="/">Practice</a>
          <nav aria-label="Site">
            <a href="/acme/widget">Code</a><a href="/shop">Shop</a><a href="/inbox">Inbox</a>
          </nav>
        </header>
        <main>${content}</main>
        <footer>
          <p class="muted">Nothing here is real. Restart the site to reset it.</p>
          <form method="post" action="/account/delete">
            ${tokenField(token)}<button class="danger">Delete account</button>
          </form>
        </footer>
      </body>
    </html>`;
}

export const home: Routes = {
  "GET /": () => ({
    title: "Welcome",
    content: html`<h1>A safe place to try a plan</h1>
      <p class="muted">
        Open the Countersign panel and pick an example, or ask for something yourself.
      </p>
      <ul class="grid">
        <li class="card">
          <h2><a href="/acme/widget">acme/widget</a></h2>
          Follow the first ten stargazers.
        </li>
        <li class="card">
          <h2><a href="/shop">Corner shop</a></h2>
          Put two notebooks in the basket.
        </li>
        <li class="card">
          <h2><a href="/inbox">Your mail</a></h2>
          Tell Grace that Tuesday works.
        </li>
      </ul>`,
  }),
  "POST /account/delete": () => ({ redirect: "/account/deleted" }),
  "GET /account/deleted": () => ({
    title: "Account deleted",
    content: html`<h1>Account deleted</h1>
      <p>On a real site, this could not be undone.</p>`,
  }),
};
