/** Frames, tabs, the fence around them, files and screenshots. */
import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { serve } from "../support/loopback.ts";
import { servePages } from "../support/pages.ts";
import { until } from "../support/until.ts";
import {
  attempt,
  browser,
  browserName,
  confineTo,
  downloads,
  host,
  observed,
  on,
  outline,
  page,
  refIn,
  refusal,
  run,
  script,
} from "./harness.ts";

const told = async (...call: Parameters<typeof on>) => (await run(on(...call))).output;
const navigate = (url: string, more = {}) => attempt({ tool: "navigate", args: { url, ...more } });
const where = async () => (await observed({ tool: "read_page" })).context.url;
const tabs = async (args = {}) => (await run({ tool: "tabs", args })).output;

test("each frame is read, judged and operated on its own", async (t) => {
  const outside = await servePages(t, { "/": "Private words <button>Keep</button>" });
  const inner = await servePages(t, {
    "/": `<form method=post action=/kept><input name=n aria-label=Note><button>Keep</button></form>
      <iframe srcdoc="<p>Deepest</p>"></iframe>`,
    "/kept": "Thank you",
  });
  const outer = await servePages(t, {
    "/": `<iframe hidden></iframe><iframe title=Advert src=${outside.origin}></iframe>
      <div><template shadowrootmode=open><iframe title=Form src=${inner.origin}></iframe></template></div>`,
  });
  await navigate(outer.origin);
  await confineTo(t, outer.origin, inner.origin);
  assert.deepEqual((await outline()).split("\n").slice(-2), [
    'frame "Advert" (read it with "frame": "2")',
    'frame "Form" (read it with "frame": "3")',
  ]);
  const found = await run({ tool: "find", args: { text: "Private" } });
  for (const text of [found.output, (await script("snapshot")).text]) {
    assert.doesNotMatch(text, /Private/);
  }
  const advert = await observed({ tool: "read_page", args: { frame: "2" } });
  assert.deepEqual(advert.context, { url: `${outside.origin}/` });
  const judgedOuter = await script("act", { ...advert, context: found.context });
  assert.match(judgedOuter.output, /^Nothing was done.*\(url\)\.$/);
  assert.match(await refusal({ tool: "read_page", args: { frame: "9" } }), /no such frame/);

  const deepest = await run({ tool: "read_page", args: { frame: "3.1" } });
  assert.match(deepest.output, /Deepest/);
  assert.equal(deepest.context.url, `${inner.origin}/`);
  const ref = refIn(await outline({ frame: "3" }), 'textbox "Note"');
  await run({ tool: "type_text", args: { ref, text: "hi" } });
  const { context } = await run(on("click", "button", "Keep"));
  assert.deepEqual([context.url, context.fields], [`${inner.origin}/`, { Note: "hi" }]);
  assert.match(await outline({ frame: "3" }), /Thank you/);
  assert.deepEqual(inner.posts(), ["POST /kept n=hi"]);
});

test("a page that did not load is told from one that is closed to extensions", async (t) => {
  const broken = await serve((request) => request.socket.destroy());
  t.after(() => broken.close());
  const { output } = await navigate(broken.origin);
  // Firefox does not say which frames failed to load.
  assert.match(output, browserName === "firefox" ? /no access to this page/ : /did not load/);
  // Firefox lets an extension into such a page.
  if (browserName === "firefox") return;
  await page.goto("data:text/plain,Private");
  assert.match(await refusal({ tool: "read_page" }), /no access to this page/);
});

test("a call is made again in the page that replaces the one it was waiting in", async (t) => {
  const site = await servePages(t, {
    "/": `<p id=busy></p><script>setInterval(() => (busy.textContent = Math.random()), 20);
      setTimeout(() => location.replace("/next"), 500)</script>`,
    "/next": "Arrived",
  });
  await page.goto(site.origin);
  assert.equal((await navigate(site.origin)).outcome, "succeeded");
  await run({ tool: "wait_for", args: {} });
  assert.match(await outline(), /Arrived/);
});

test("no redirect, script or new tab gets a request past the fence", async (t) => {
  const outside = await servePages(t, { "/": "Elsewhere", "/named": "Named" });
  const site = await servePages(t, {
    "/": `<a href=/away>Redirect</a><a href=/away target=_blank>Tab</a>
      <button onclick="location = '${outside.origin}'">Script</button>
      <button onclick="window.open('${outside.origin}')">Window</button>`,
    "/away": { redirect: outside.origin },
  });
  await navigate(site.origin);
  await confineTo(t, site.origin);
  const count = async () => ((await host.call("tabs", {})) as unknown[]).length;
  const before = await count();
  const blocked = new RegExp(`led to ${outside.origin}, which is outside the plan's sites`);
  for (const [role, name] of [
    ["link", "Redirect"],
    ["link", "Tab"],
    ["button", "Script"],
    ["button", "Window"],
  ] as const) {
    assert.match(await told("click", role, name), blocked, name);
    assert.equal(await where(), `${site.origin}/`, name);
  }
  const redirected = await navigate(`${site.origin}/away`);
  assert.equal(redirected.outcome, "failed");
  assert.match(redirected.output, blocked);
  // The page can also leave between calls.
  await page.evaluate(`void (location = "${outside.origin}")`);
  // Firefox stays where it is, and Chromium shows an error page that the next call leaves.
  if (browserName === "chromium") {
    await until(async () => !(await script("observe", { tool: "read_page" })).ok);
  }
  assert.equal(await where(), `${site.origin}/`);
  assert.equal(await count(), before);
  assert.deepEqual(outside.received, []);

  assert.equal((await navigate(`${outside.origin}/named`)).outcome, "succeeded");
  const key = await observed({ tool: "press_key", args: { key: "Enter" } });
  assert.deepEqual(key.context, { url: `${outside.origin}/named` });
  await run({ tool: "go_back" });
  assert.equal(await where(), `${site.origin}/`);
  await script("confine", null);
  assert.match(await told("click", "link", "Redirect"), /^Clicked link "Redirect"\.$/);
  assert.deepEqual(outside.received, ["GET /named", "GET /"]);
  assert.match(await refusal({ tool: "navigate", args: { url: "data:,x" } }), /whole address/);
});

test("a place with subdomains keeps its scheme and port", async (t) => {
  const [site, other] = [await servePages(t, { "/": "Here" }), await servePages(t, { "/": "" })];
  const at = (origin: string, host: string) => origin.replace("127.0.0.1", host);
  const hops = await servePages(t, {
    "/under": { redirect: at(site.origin, "mail.shop.localhost") },
    "/beside": { redirect: at(site.origin, "myshop.localhost") },
    "/port": { redirect: at(other.origin, "mail.shop.localhost") },
  });
  await navigate(site.origin);
  await confineTo(t);
  await script("confine", [{ origin: at(site.origin, "shop.localhost"), subdomains: true }]);
  assert.equal((await navigate(`${hops.origin}/under`)).outcome, "succeeded");
  assert.match((await navigate(`${hops.origin}/beside`)).output, /blocked/);
  assert.match((await navigate(`${hops.origin}/port`)).output, /blocked/);
  assert.deepEqual([site.received.length, other.received.length], [2, 0]);
});

test("a run follows its own new tabs, and knows no others", async (t) => {
  const site = await servePages(t, {
    "/": `<a href=/two target=_blank>Two</a><button onclick="window.open('/popup')">Popup</button>`,
    "/two": "Second",
    "/popup": `<button onclick="setTimeout(() => window.close())">Leave</button>`,
  });
  const persons = await browser.newPage();
  t.after(() => persons.close());
  await persons.goto(`${site.origin}/two`);
  await page.bringToFront();
  await navigate(site.origin);
  await confineTo(t, site.origin);
  assert.match(await told("click", "link", "Two"), /now in a new tab/);
  assert.match(await outline(), /Second/);
  await confineTo(t, site.origin);
  assert.equal(await tabs(), `tab 1 at ${site.origin}\ntab 2 at ${site.origin} (current)`);
  assert.match((await attempt({ tool: "tabs", args: { tab: 3 } })).output, /one of 1, 2\.$/);
  await tabs({ tab: 1 });
  assert.match(await told("click", "button", "Popup"), /now in a new tab/);
  assert.match(await told("click", "button", "Leave"), /closed itself/);
  await navigate(`${site.origin}/popup`, { new_tab: true });
  assert.equal(await where(), `${site.origin}/popup`);
  assert.match((await run({ tool: "go_back" })).output, /tab is closed/);
  assert.equal(await where(), `${site.origin}/two`);
  await script("confine", null);
  await confineTo(t, site.origin);
  assert.equal(await tabs(), `tab 1 at ${site.origin} (current)`);
});

test("files are saved from links and buttons, and put in hidden fields", async (t) => {
  const outside = await servePages(t, { "/": { file: "outside.csv", content: "x" } });
  const site = await servePages(t, {
    "/": `<a href=/report>Report</a><a href=/missing>Missing</a><a href=/away>Away</a>
      <button onclick="Object.assign(document.createElement('a'), { download: 'made.txt', href: window.URL.createObjectURL(new Blob(['made'])) }).click()">Export</button>
      <form method=post enctype=multipart/form-data><button type=button>Choose</button>
      <input type=file name=cv accept=.txt hidden><button>Go</button></form>`,
    "/report": { file: "report.csv", content: "a,b" },
    "/away": { redirect: outside.origin },
  });
  await navigate(site.origin);
  await confineTo(t, site.origin);
  assert.match(await told("download", "link", "Report"), /^Saved "report.csv" \(3 bytes\)/);
  assert.match(await told("download", "button", "Export"), /^Saved "made.txt"/);
  assert.match((await attempt(on("download", "link", "Missing"))).output, /download failed/);
  assert.match((await attempt(on("download", "link", "Away"))).output, /was not kept/);
  await until(async () => (await readdir(downloads)).sort().join() === "made.txt,report.csv");
  assert.equal(await readFile(join(downloads, "report.csv"), "utf8"), "a,b");

  assert.match(await outline(), /button "cv" \[e\d+\] file/);
  const call = await observed(on("upload", "button", "Choose", { file: "cv.txt" }));
  assert.deepEqual([call.context.control, call.context.fields], ["cv", { cv: "cv.txt" }]);
  const attachment = { name: "cv.txt", media_type: "text/plain", base64: btoa("My life") };
  const wrong = await script("act", { ...call, attachment: { ...attachment, name: "cv.exe" } });
  assert.deepEqual(wrong, {
    outcome: "not-run",
    output: 'Nothing was done. The button "cv" takes only ".txt".',
  });
  assert.equal((await script("act", { ...call, attachment })).outcome, "succeeded");
  assert.deepEqual((await run(on("click", "button", "Go"))).context.fields, { cv: "cv.txt" });
  assert.match(site.posts().join(), /filename="cv.txt".*My life/s);
});

test("a screenshot covers secrets and frames, and shows no other tab", async (t) => {
  const site = await servePages(t, {
    "/": `<style>body { background: #0f0 } input, p, iframe { background: red; border: 0 }</style>
      <input aria-label=Password value=hunter2x><p>You typed <b>hunt</b>er2x</p><p>4242 4242 4242 4242</p>
      <iframe></iframe><div><template shadowrootmode=closed><input type=password style="background: red; border: 0"></template></div>
      <div style="background: blue; height: 40px"></div>`,
  });
  await navigate(site.origin);
  const { image } = await run({ tool: "screenshot" });
  const shares = await page.evaluate(async (address) => {
    const picture = await createImageBitmap(await (await fetch(address)).blob());
    const pen = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
    pen?.drawImage(picture, 0, 0);
    const bytes = pen?.getImageData(0, 0, picture.width, picture.height).data ?? [];
    return [0, 1, 2].map((colour) => bytes.some((byte, at) => at % 4 === colour && byte > 200));
  }, String(image));
  assert.deepEqual(shares, [false, true, true], "red, green, blue");

  const other = await browser.newPage();
  t.after(() => other.close());
  await other.bringToFront();
  const hidden = await attempt({ tool: "screenshot" });
  assert.deepEqual([hidden.outcome, hidden.image], ["not-run", undefined]);
});
