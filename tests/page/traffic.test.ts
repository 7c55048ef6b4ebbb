/** The guard: what leaves the browser with and without a grant, and what is reported of it. */
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { TOKEN_PARTS } from "../../extension/page/messages.ts";
import { until } from "../support/until.ts";
import {
  attempt,
  attemptGranted,
  browser,
  confineTo,
  GUARD_SETTINGS,
  on,
  page,
  script,
} from "./harness.ts";
import { serveSite } from "./traffic-site.ts";

const button = (name: string, code: string) => `<p><button onclick="${code}">${name}</button></p>`;
const form = (name: string, action: string) =>
  `<form method=post action=${action}><button name=sent value=${name}>${name}</button></form>`;
const press = (name: string) => attempt(on("click", "button", name));
const pressGranted = (name: string) => attemptGranted(on("click", "button", name));
const navigate = (url: string) => attempt({ tool: "navigate", args: { url } });
const changesOf = ({ traffic }: Awaited<ReturnType<typeof press>>) =>
  traffic?.sent.filter(({ change }) => change) ?? [];

/** Guards a page that is already open, once `ready` has been awaited in it. */
async function guardedSite(t: TestContext, body: string, ready = "") {
  const site = await serveSite(t, body);
  await navigate(site.origin);
  await page.evaluate(ready);
  await script("guard", GUARD_SETTINGS);
  t.after(async () => {
    // A new document ends the wait for the late sends of the old one.
    await navigate(site.origin);
    await script("release");
  });
  return site;
}

const WAYS = {
  fetch: "post('fetch')",
  xhr: "x = new XMLHttpRequest(); x.open('POST', '/write'); x.send('xhr')",
  beacon: "navigator.sendBeacon('/write', 'beacon')",
  socket: "socket.send('socket')",
  worker: "worker.postMessage('worker')",
  token: "fetch('/write?csrf=token')",
  image: "new Image().src = '/picture?csrf=image'",
  timer: "setTimeout(post, 600, 'timer')",
};

test("each way to send is held without a grant, and arrives once with one", async (t) => {
  const buttons = Object.entries(WAYS).map(([name, code]) => button(name, code));
  const site = await guardedSite(
    t,
    buttons.join("") + form("form", "/moved"),
    `(async () => {
      socket = new WebSocket("ws://" + location.host);
      await new Promise((resolve) => (socket.onopen = resolve));
      navigator.serviceWorker.register("/worker.js");
      worker = (await navigator.serviceWorker.ready).active;
    })()`,
  );
  const names = [...Object.keys(WAYS), "form"];
  for (const name of names) {
    const { traffic } = await press(name);
    assert.deepEqual(traffic?.sent, [], name);
    const isReported = traffic.held.some((held) => held.by_this_call);
    assert.equal(isReported, name !== "timer", name);
  }
  await sleep(600);
  assert.deepEqual(site.received, []);
  for (const name of names) {
    const ended = changesOf(await pressGranted(name)).map((exchange) => exchange.ended);
    assert.deepEqual(ended, [name === "socket" ? "unanswered" : "answered"], name);
  }
  assert.deepEqual(site.received, [...Object.keys(WAYS), "sent=form"]);

  // The service worker now passes on the page's own requests.
  const [relayed, ...others] = changesOf(await pressGranted("fetch"));
  assert.deepEqual([relayed?.status, others], [200, []]);
});

test("what the server answered is reported", async (t) => {
  const site = await guardedSite(
    t,
    button("Fine", "post('fine')") +
      button("Error", "post('error', '/status/500')") +
      button("Cut", "post('cut', '/cut')") +
      form("Moved", "/moved") +
      form("Forbidden", "/status/403") +
      form("Expired", "/login") +
      form("Lost", "/cut"),
  );
  const outcome = async (name: string) => {
    const ran = await pressGranted(name);
    const [exchange, ...others] = changesOf(ran);
    assert.deepEqual(others, [], name);
    return { ...ran.traffic, ...exchange, output: ran.output };
  };
  const fine = await outcome("Fine");
  assert.deepEqual([fine.status, fine.reply, fine.unchanged], [200, '{"saved":true}', true]);
  assert.match((await outcome("Error")).output, /HTTP 500\.$/);
  assert.equal((await outcome("Cut")).ended, "broken");
  assert.equal((await outcome("Moved")).redirected_to, `${site.origin}/`);
  assert.equal((await outcome("Forbidden")).status, 403);
  assert.match((await outcome("Expired")).output, /asks for a login\.$/);
  assert.deepEqual((await attempt({ tool: "go_back" })).traffic?.held, []);
  assert.match((await navigate(`${site.origin}/status/404`)).output, /HTTP 404\.$/);
  const forms = ["Moved", "Forbidden", "Expired"].map((name) => `sent=${name}`);
  assert.deepEqual(site.received, ["fine", "error", "cut", ...forms]);
  assert.equal((await outcome("Lost")).ended, "broken");
});

test("a form that the browser itself repeats on a cut connection is one change with no answer", async (t) => {
  const site = await guardedSite(t, form("Lost", "/cut"));
  await navigate(`${site.origin}/?reuse`);
  await page.evaluate(
    "Promise.all([1, 2, 3].map((n) => fetch('/?reuse=' + n).then((it) => it.text())))",
  );
  const ended = changesOf(await pressGranted("Lost")).map((exchange) => exchange.ended);
  assert.deepEqual(ended, ["broken"]);
  assert.ok(site.received.length > 1, "It was sent once, so docs/security.md can drop its caveat");
});

test("a picture is held for any of the core's form tokens, except a plain nonce", async (t) => {
  const load = (name: string) => button(name, `new Image().src = '/?x_${name}=1&seen=${name}'`);
  const names = [...TOKEN_PARTS.filter((part) => part !== "nonce"), "wpnonce", "nonce"];
  const site = await guardedSite(t, names.map(load).join(""));
  for (const name of names) await press(name);
  await until(() => site.received.length > 0);
  assert.deepEqual(site.received, ["nonce"]);
});

test("a retry stays held through a reload, another grant and the release", async (t) => {
  const site = await guardedSite(
    t,
    `<script>
      flush = () => localStorage.queued && post(JSON.stringify([localStorage.queued])).catch(() => {});
      setInterval(flush, 100);
    </script>` +
      button("Ada", "post('Ada').catch(() => localStorage.queued = 'Ada')") +
      button("Bo", "flush(); post('Bo')"),
  );
  await press("Ada");
  await navigate(site.origin);
  await pressGranted("Bo");
  await script("release");
  await navigate(site.origin);
  await sleep(400);
  assert.deepEqual(site.received, ["Bo"]);
});

test("a late send stays held under the next grant, and after the release", async (t) => {
  const site = await guardedSite(
    t,
    `<script>setInterval(() => window.due && post(due).catch(() => {}), 100)</script>` +
      button("Untraced", "setTimeout(() => window.due = 'untraced', 1000)") +
      button("Slow", "setTimeout(post, 3200, 'slow'); setTimeout(post, 4500, 'slower')") +
      button("Pin", "setTimeout(post, 500, 'pinned')"),
  );
  await press("Untraced");
  await press("Slow");
  const pinned = await pressGranted("Pin");
  assert.ok(pinned.traffic?.held.every((held) => !held.by_this_call));
  await script("release");
  await sleep(1000);
  assert.deepEqual(site.received, ["pinned"]);
});

test("a change is sent once under a grant, unless it got a 401", async (t) => {
  const site = await guardedSite(
    t,
    button("Twice", "post('twice', '/status/500').then(() => post('twice', '/status/500'))") +
      button("Again", "post('twice', '/status/500'); post('other')") +
      button("Renew", "post('renew', '/status/401').then(() => post('renew', '/status/401'))"),
  );
  await pressGranted("Twice");
  await pressGranted("Again");
  await pressGranted("Renew");
  assert.deepEqual(site.received, ["twice", "other", "renew", "renew"]);
});

test("a grant for Save lets out the autosave of its form's fields", async (t) => {
  const site = await guardedSite(
    t,
    `<form onsubmit="return false">
      <input aria-label=Motto oninput="clearTimeout(window.t); t = setTimeout(post, 1200, this.value)">
      <button>Save</button></form>`,
  );
  await attempt(on("type_text", "textbox", "Motto", { text: "Onward" }));
  await pressGranted("Save");
  assert.deepEqual(site.received, ["Onward"]);
});

test("queries, marked reads, heartbeats and the person's own changes pass", async (t) => {
  const site = await serveSite(
    t,
    `<script>setInterval(() => post('beat=' + Date.now()), 200)</script>` +
      button("Query", "post(JSON.stringify({ query: 'query { note }' }))") +
      button("Search", "post('search', '/search')") +
      `<button id=own onclick="post('own')">Own</button>` +
      form("Form", "/moved"),
  );
  const beats = () => site.received.filter((body) => body.startsWith("beat")).length;
  const nextBeat = (before = beats()) => until(async () => beats() > before + 1);
  await navigate(site.origin);
  await script("watch", GUARD_SETTINGS);
  await nextBeat();
  const reads = [{ method: "POST", url: `${site.origin}/search` }];
  await script("guard", { ...GUARD_SETTINGS, reads });
  t.after(() => script("release"));
  for (const name of ["Query", "Search"]) assert.deepEqual((await press(name)).traffic?.held, []);
  await nextBeat();
  await page.click("#own");
  await until(async () => site.received.includes("own"));
  await page.click("form button");
  await until(async () => site.received.includes("sent=Form"));
  assert.deepEqual(
    site.received.filter((body) => !body.startsWith("beat")),
    ['{"query":"query { note }"}', "search", "own", "sent=Form"],
  );
});

test("a tab that the run opens is guarded, and the person's other tabs are not", async (t) => {
  const site = await guardedSite(
    t,
    `<a href=/ target=_blank>Again</a>${button("Pin", "post('pinned')")}`,
  );
  const other = await browser.newPage();
  t.after(() => other.close());
  await other.goto(site.origin);
  await other.evaluate("post('other').then(() => {})");
  await page.bringToFront();
  await confineTo(t, site.origin);
  assert.match((await attempt(on("click", "link", "Again"))).output, /new tab/);
  assert.equal((await press("Pin")).traffic?.held.length, 1);
  assert.deepEqual(site.received, ["other"]);
});

test("a page's question before leaving stops the agent only over the person's typing", async (t) => {
  const asking =
    "<script>onbeforeunload = () => (sessionStorage.asked = 'yes', undefined)</script>";
  const site = await guardedSite(t, `${asking}<label>Note <input></label>`);
  const leaveAfter = async (typing: () => Promise<unknown>) => {
    await navigate(site.origin);
    await page.evaluate("sessionStorage.clear()");
    await attempt({ ...on("type_text", "textbox", "Note"), args: { text: "draft" } });
    await typing();
    await navigate(`${site.origin}/?next`);
    return page.evaluate("sessionStorage.asked === 'yes'");
  };
  assert.equal(await leaveAfter(() => Promise.resolve()), false);
  assert.equal(await leaveAfter(() => page.type("input", "mine")), true);
});
