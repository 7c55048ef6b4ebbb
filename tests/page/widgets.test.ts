/** Dialogs, windows, drags and the other ways in which real pages are operated. */
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { servePages } from "../support/pages.ts";
import { until } from "../support/until.ts";
import {
  attempt,
  attemptGranted,
  browserName,
  confineTo,
  GUARD_SETTINGS,
  host,
  observed,
  on,
  openFixture,
  outline,
  page,
  refIn,
  run,
  script,
} from "./harness.ts";
import { openLibraryPage } from "./library-site.ts";
import { serveSite } from "./traffic-site.ts";

const navigate = (url: string) => attempt({ tool: "navigate", args: { url } });
const withoutRefs = (text: string) => text.replace(/ \[e\d+\]/g, "").split("\n");

async function guard(t: TestContext, origin: string) {
  await navigate(origin);
  await script("guard", GUARD_SETTINGS);
  t.after(async () => {
    await navigate(origin);
    await script("release");
  });
}

async function use(tool: string, line: string, args = {}) {
  return run({ tool, args: { ref: refIn(await outline(), line), ...args } });
}

test("no dialog stops a run, and only a granted change says yes", async (t) => {
  const site = await serveSite(
    t,
    `<button onclick="confirm('Sure?') && fetch('/?seen=removed')">Remove</button>
    <button onclick="alert('Saved'); fetch('/?seen=' + prompt('Why?', 'No reason'))">Keep</button>
    <script>if (location.search) alert("Welcome back")</script>`,
  );
  await guard(t, site.origin);
  const remove = on("click", "button", "Remove");
  assert.deepEqual((await attempt(remove)).traffic?.dialogs, [{ kind: "declined", text: "Sure?" }]);
  assert.deepEqual(site.received, []);
  assert.match((await attemptGranted(remove)).output, /told yes: "Sure\?"/);
  assert.match((await run(on("click", "button", "Keep"))).output, /"Saved".*cancelled: "Why\?"/);
  assert.deepEqual(site.received, ["removed", "null"]);
  assert.match((await navigate(`${site.origin}/?again`)).output, /said: "Welcome back"/);
});

test("a second question is declined, and a dialog cannot repeat a password", async (t) => {
  const site = await serveSite(
    t,
    `<button onclick="confirm('Sure?') && post(confirm('Its orders too?'))">Remove</button>
    <input id=key type=password value=hunter2x><button onclick="alert(key.value)">Check</button>`,
  );
  await guard(t, site.origin);
  await attemptGranted(on("click", "button", "Remove"));
  assert.deepEqual(site.received, ["false"]);
  assert.match((await run(on("click", "button", "Check"))).output, /said: "••••••••"/);
});

test("a dialog that the person opens in a run's tab is theirs", async (t) => {
  const site = await serveSite(t, `<button onclick="confirm('Sure?') && post('mine')">Go</button>`);
  await guard(t, site.origin);
  const shown = new Promise((resolve) => {
    page.once("dialog", (dialog) => void dialog.dismiss().then(() => resolve(dialog.message())));
  });
  await page.click("button");
  assert.equal(await shown, "Sure?");
});

test("a window that the browser blocks opens as a tab of the run, unless it is a change", async (t) => {
  const site = await serveSite(
    t,
    `<button onclick="window.open('/?csrf=sent')">Tidy</button>
    <button onclick="window.open('/?seen=invoice', '_blank', 'noopener')">Invoice</button>`,
  );
  await confineTo(t, site.origin);
  await guard(t, site.origin);
  assert.equal((await attempt(on("click", "button", "Tidy"))).traffic?.held.length, 1);
  assert.match((await run(on("click", "button", "Invoice"))).output, /now in a new tab/);
  assert.deepEqual(site.received, ["invoice"]);
  await run({ tool: "go_back" });
});

test("plain text takes a click, a double click and a right click", async (t) => {
  await openFixture(
    t,
    `<p>Open the archive</p><h2>${"Long ".repeat(20)}title</h2><script>seen = [];
    for (const type of ["click", "dblclick", "contextmenu"])
      addEventListener(type, (event) => seen.push(type + " " + event.target.localName))</script>`,
  );
  const { context } = await use("click", 'text "Open the archive"');
  assert.equal(context.control, "Open the archive");
  await use("right_click", 'text "Open the archive"');
  const ref = /\[(e\d+)\]/.exec((await run({ tool: "find", args: { text: "title" } })).output)?.[1];
  await run({ tool: "double_click", args: { ref } });
  const clicks = ["click p", "contextmenu p", "click h2", "dblclick h2"];
  assert.deepEqual(await page.evaluate("seen"), clicks);
});

test("arrow keys move a slider", async (t) => {
  await openFixture(t, "<input aria-label=Volume type=range value=50 step=5 oninput='seen=value'>");
  const seen = [];
  for (const key of ["ArrowRight", "ArrowDown", "End"]) {
    await run(on("press_key", "slider", "Volume", { key }));
    seen.push(await page.evaluate("seen"));
  }
  assert.deepEqual(seen, ["55", "50", "100"]);
});

test("a date is chosen in flatpickr's calendar", async (t) => {
  await openLibraryPage(t, {
    html: "<link rel=stylesheet href=/lib/flatpickr/dist/flatpickr.css><input id=e aria-label=Due>",
    module: `import flatpickr from "flatpickr"; window.ready = flatpickr(e, { defaultDate: "2027-03-01" });`,
  });
  await use("click", 'textbox "Due"');
  await use("click", 'generic "March 17, 2027"');
  assert.equal(await page.evaluate("e.value"), "2027-03-17");
});

for (const forceFallback of [false, true]) {
  test(`Sortable takes a drag by ${forceFallback ? "the pointer" : "the browser"}`, async (t) => {
    await openLibraryPage(t, {
      html: "<ul id=e><li>Wash<li>Dry<li>Fold</ul><style>li { padding: 10px }</style>",
      module: `import Sortable from "sortablejs"; window.ready = Sortable.create(e, { forceFallback: ${forceFallback} });`,
    });
    const onto = refIn(await outline(), 'text "Fold"');
    const { context } = await use("drag", 'text "Wash"', { onto });
    assert.deepEqual(context.fields, { "Dropped on": "Fold" });
    assert.equal(await page.evaluate("e.textContent"), "DryFoldWash");
  });
}

test("what a drag carries reaches the place where it is dropped", async (t) => {
  await openFixture(
    t,
    `<p draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'card 7')">Card</p>
    <p ondragover="return false" ondrop="seen = event.dataTransfer.getData('text/plain')">Done</p>`,
  );
  await use("drag", 'text "Card"', { onto: refIn(await outline(), 'text "Done"') });
  assert.equal(await page.evaluate("seen"), "card 7");
});

test("an action's result lists what changed, and a new page without the menus that it repeats", async (t) => {
  const menu = "<nav><a href=/>Home</a><a href=/next>Next</a></nav>";
  const site = await servePages(t, {
    "/": `${menu}<p>Closed</p><button onclick="previousSibling.outerHTML = '<a href=/a>Open</a>'">More</button>`,
    "/next": `${menu}<h1>Mugs</h1><button>Add</button>`,
  });
  await navigate(site.origin);
  const described = async (...call: Parameters<typeof on>) => {
    const { output } = await script("act", { ...(await observed(on(...call))), describes: true });
    return output;
  };
  assert.deepEqual(withoutRefs(await described("click", "button", "More")), [
    'Clicked button "More".',
    "New or changed:",
    'link "Open"',
    "Gone:",
    'text "Closed"',
  ]);
  const next = await described("click", "link", "Next");
  assert.deepEqual(withoutRefs(next).slice(1), [
    `"Fixture" at ${site.origin}/next`,
    'record: "Mugs"',
    'heading "Mugs"',
    'button "Add"',
    "(The menus are as before. find gives their refs.)",
  ]);
  await run({ tool: "click", args: { ref: refIn(next, 'button "Add"') } });
});

test("a login page and a CAPTCHA are told from pages that only have such a field", async (t) => {
  const captcha = "<input name=captcha aria-label=Letters>";
  const links = "<a href=/>Link</a>".repeat(10);
  const site = await servePages(t, {
    "/": "Home",
    "/login": "<input aria-label=User><input type=password>",
    "/settings": "<input><input><input type=password>",
    "/gate": captcha,
    "/post": `${links}<form><input aria-label=Comment>${captcha}</form>`,
  });
  const stops = async (ran: ReturnType<typeof attempt>) => {
    const { traffic } = await ran;
    return [traffic?.login_page && "login", traffic?.captcha && "captcha"].filter(Boolean).join();
  };
  const found = [];
  for (const path of ["/login", "/settings", "/gate", "/post"]) {
    await navigate(site.origin);
    found.push(await stops(navigate(site.origin + path)));
  }
  found.push(await stops(attempt(on("type_text", "textbox", "Comment", { text: "Hello" }))));
  assert.deepEqual(found, ["login", "", "captcha", "", "captcha"]);
});

test("a site that its own service worker serves is kept out like any other", async (t) => {
  const outside = await serveSite(t, "Private words");
  await page.goto(outside.origin);
  await page.evaluate(`navigator.serviceWorker.register("/offline.js")
    .then(() => navigator.serviceWorker.ready).then(() => true)`);
  const site = await servePages(t, {
    "/": `<button onclick="location = '${outside.origin}/'">Onward</button>`,
  });
  await navigate(site.origin);
  await confineTo(t, site.origin);
  assert.match((await run(on("click", "button", "Onward"))).output, /outside the plan's sites/);
  assert.match(await outline(), /Onward/);
});

test("a tab that the browser has discarded is woken", async (t) => {
  const site = await servePages(t, { "/": "<button>Awake</button>" });
  const opened = (await host.call("openTab", site.origin)) as number;
  const tab = (await host.call("discard", opened)) as number;
  t.after(() => host.call("closeTab", tab));
  assert.equal(await host.call("wakeTab", opened), tab);
  const seen = (await host.call("observe", tab, on("click", "button", "Awake"))) as object;
  assert.ok("context" in seen, JSON.stringify(seen));
});

test("a tab that Chromium has frozen is woken", { skip: browserName !== "chromium" }, async (t) => {
  const site = await servePages(t, { "/": "<button>Awake</button>" });
  const tab = (await host.call("openTab", site.origin)) as number;
  t.after(() => host.call("closeTab", tab));
  await host.call("freeze", tab);
  await until(async () => ((await host.call("tabs", { frozen: true })) as unknown[]).length > 0);
  assert.equal(await host.call("wakeTab", tab), tab);
  const seen = (await host.call("observe", tab, on("click", "button", "Awake"))) as object;
  assert.ok("context" in seen, JSON.stringify(seen));
});

test("a list in a hidden tab loads more as it scrolls, and the person's tab is shown again", async (t) => {
  const site = await servePages(t, {
    "/": `<p style="height: 5000px">First</p><p id=end>End</p><script>new IntersectionObserver(([{ isIntersecting }]) => {
      if (isIntersecting) end.textContent = "More rows" }).observe(end)</script>`,
  });
  const shown = await host.call("tabs", { active: true });
  const tab = (await host.call("openTab", site.origin)) as number;
  t.after(() => host.call("closeTab", tab));
  async function make(request: object): Promise<string> {
    const seen = (await host.call("observe", tab, request)) as object;
    return ((await host.call("act", tab, { ...request, ...seen })) as { output: string }).output;
  }
  await make({ tool: "scroll", args: { to: "bottom" } });
  assert.match(await make({ tool: "read_page" }), /More rows/);
  const idsOf = (tabs: unknown) => (tabs as { id: number }[]).map(({ id }) => id);
  assert.deepEqual(idsOf(await host.call("tabs", { active: true })), idsOf(shown));
});

test("a route in the fragment is a link, and navigating to it loads the page afresh", async (t) => {
  const site = await serveSite(
    t,
    `<a href="#/runs">Runs</a><script>onhashchange = () => post("moved");
    if (location.hash) onload = () => post("loaded " + location.hash)</script>`,
  );
  await guard(t, site.origin);
  assert.equal((await observed(on("click", "link", "Runs"))).context.signs?.element, "link");
  assert.deepEqual((await navigate(`${site.origin}/#/runs`)).traffic?.held, []);
  await until(() => site.received.length > 0);
  assert.deepEqual(site.received, ["loaded #/runs"]);
});
