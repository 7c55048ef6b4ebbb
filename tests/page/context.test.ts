import assert from "node:assert/strict";
import { test } from "node:test";
import {
  observed,
  on,
  openFixture,
  openSite,
  outline,
  page,
  refIn,
  refusal,
  run,
  script,
} from "./harness.ts";

const signsOf = async (...call: Parameters<typeof on>) =>
  (await observed(on(...call))).context.signs ?? {};

test("observing describes a submit and a link, and changes nothing", async (t) => {
  const { origin, changes } = await openSite(t, "/acme/widget/stargazers");
  const [url, before] = [page.url(), await page.content()];
  const { record, ...follow } = (await observed(on("click", "button", "Follow ada"))).context;
  assert.equal(record?.[0]?.names[0], "ada");
  assert.deepEqual([follow.url, follow.control, follow.role], [url, "Follow ada", "button"]);
  assert.deepEqual(follow.signs?.request, { method: "POST", url: `${origin}/users/ada/follow` });
  const next = (await observed(on("click", "link", "Next"))).context;
  assert.equal(next.link, `${origin}/acme/widget/stargazers?page=2`);
  assert.deepEqual(next.signs, { element: "link", text: "Next", site_uses_tokens: true });
  assert.equal((await observed({ tool: "read_page" })).context.signs, undefined);
  assert.deepEqual((await observed({ tool: "scroll", args: { to: "top" } })).context.signs, {});
  assert.equal(await page.content(), before);
  assert.deepEqual(changes, []);
});

test("signs say what a control's markup opens or sends", async (t) => {
  const opening = ["aria-haspopup=menu", "aria-expanded=false", "popovertarget=p", "data-modal=#m"];
  await openFixture(
    t,
    `${opening.map((markup) => `<button ${markup}>${markup}</button>`).join("")}
    <button aria-pressed=false>Mute</button><a href=#>Fold</a><button hx-delete=/x>Drop</button>
    <a href=/b data-method=post>Star</a><div class=dropdown><span onclick="">Sort</span></div>`,
  );
  for (const name of opening) assert.ok((await signsOf("click", "button", name)).opens, name);
  assert.ok((await signsOf("click", "generic", "Sort")).opens);
  assert.deepEqual(await signsOf("click", "button", "Mute"), { element: "button", text: "Mute" });
  assert.equal((await signsOf("click", "link", "Fold")).element, "button");
  const [drop, star] = [
    await signsOf("click", "button", "Drop"),
    await signsOf("click", "link", "Star"),
  ];
  assert.deepEqual(drop.request, { method: "DELETE", url: `${page.url()}x` });
  assert.deepEqual(star.request, { method: "POST", url: `${page.url()}b` });
  const { context } = await observed({ tool: "navigate", args: { url: `${page.url()}b` } });
  assert.deepEqual(context.signs, { text: "Star" });
});

test("signs describe the form and the key that submits it", async (t) => {
  await openFixture(
    t,
    `<form action=/s><input type=search aria-label=Look><button formmethod=post>Keep</button></form>
    <form method=post><input type=hidden name=action><input type=email aria-label=To value=a@b.c></form>`,
  );
  assert.deepEqual(await signsOf("press_key", "searchbox", "Look", { key: "Enter" }), {
    element: "search-field",
    request: { method: "POST", url: `${page.url()}s` },
    form: { searches: true },
    key: "enter",
  });
  assert.deepEqual(await signsOf("submit", "textbox", "To"), {
    element: "text-field",
    request: { method: "POST", url: page.url() },
    form: { personal: true, hidden: ["action"] },
    beside_filled: true,
  });
  assert.equal((await signsOf("press_key", "button", "Keep", { key: "Space" })).key, "enter");
  const erasing = await signsOf("press_key", "textbox", "To", { key: "Backspace" });
  assert.deepEqual([erasing.key, erasing.request], ["character", undefined]);
});

test("a child or a label of a submit button counts as the button", async (t) => {
  const posts = await openFixture(
    t,
    `<form method=post id=f><button id=b aria-label=Save><span role=img aria-label=Disk>x</span></button></form>
    <label for=b><span role=img aria-label=Outside>y</span></label><input form=f name=n aria-label=Note value=hi>`,
  );
  for (const name of ["Disk", "Outside"]) {
    const { context } = await run(on("click", "img", name));
    assert.deepEqual(
      [context.control, context.signs?.request?.method, context.fields],
      ["Save", "POST", { Note: "hi" }],
    );
  }
  assert.deepEqual(posts, ["n=hi", "n=hi"]);
});

test("Enter submits a form, and reports its visible values", async (t) => {
  const posts = await openFixture(
    t,
    `<form method=post><input type=hidden name=t value=1><input name=a aria-label=To value=x>
    <input name=b aria-label=To value=y><label><input type=checkbox checked>Urgent</label>
    <label><input type=checkbox>Copy</label><button name=go value=1>OK</button></form>`,
  );
  const ref = refIn(await outline(), 'textbox "To"');
  const { context } = await run({ tool: "press_key", args: { ref, key: "Enter" } });
  assert.deepEqual(context.fields, { To: "x", "To (2)": "y", Urgent: "checked" });
  assert.deepEqual(posts, ["t=1&a=x&b=y&go=1"]);
});

test("a shortcut in a scripted form reports its fields", async (t) => {
  const { changes } = await openSite(t, "/inbox/1");
  await run(on("click", "button", "Reply"));
  await run(on("type_text", "textbox", "Message body", { text: "First" }));
  await run(on("type_text", "textbox", "Message body", { text: "One\nTwo" }));
  const { context } = await run({ tool: "press_key", args: { key: "Control+Enter" } });
  assert.equal(context.signs?.key, "shortcut");
  assert.equal(context.fields?.["Message body"], "One\nTwo");
  await page.waitForSelector("#compose", { hidden: true });
  assert.deepEqual(
    changes.map(({ body }) => body.body),
    ["One\nTwo"],
  );
});

test("nothing happens when a field changed or the element went after the verdict", async (t) => {
  const { changes } = await openSite(t, "/inbox/1");
  await run(on("click", "button", "Reply"));
  const call = await observed(on("click", "button", "Send"));
  await page.evaluate(`document.getElementById("to").value = "other@example.com"`);
  assert.deepEqual(await script("act", call), {
    outcome: "not-run",
    output: "Nothing was done. The page has changed since the verdict (fields, inputs).",
  });
  await page.evaluate(`document.getElementById("send").remove()`);
  assert.match((await script("act", call)).output, /^Nothing was done.*is gone/);
  assert.deepEqual(changes, []);
});

test("an exact call waits for its element, and needs exactly one", async (t) => {
  await openFixture(t, "<button>Twin</button><button>Twin</button><button hidden>Late</button>");
  const refusals = ["Twin", "Late"].map((name) => refusal(on("click", "button", name)));
  assert.match(
    (await Promise.all(refusals)).join("\n"),
    /^2 visible elements.*\nNo visible element/,
  );
  const pending = observed(on("click", "button", "Late"));
  await run({ tool: "wait_for" });
  await page.evaluate(`document.querySelector("[hidden]").hidden = false`);
  assert.match(String((await pending).args.ref), /^e\d+$/);
});

test("a context that the core has reordered and thinned out is still the same", async (t) => {
  await openFixture(t, "<input aria-label=Note><button>Go</button>");
  const call = await observed(on("click", "button", "Go"));
  const reordered = Object.fromEntries(Object.entries(call.context).reverse());
  const context = { ...reordered, secret: false, also: [] };
  assert.equal((await script("act", { ...call, context })).outcome, "succeeded");
  const other = { ...call.context, record: [{ names: ["Other"] }] };
  assert.equal((await script("act", { ...call, context: other })).outcome, "not-run");
});

test("what an action opened, left alone or was told is reported", async (t) => {
  await openFixture(
    t,
    `<button>Idle</button><button onclick="e.hidden = s.hidden = false">Try</button>
    <p class=error id=e hidden>No stock</p><p role=alert id=s hidden>Saved</p>
    <button onclick="d.show()">Ask</button><dialog id=d><input type=password></dialog>`,
  );
  const after = async (name: string) => (await run(on("click", "button", name))).traffic;
  assert.ok((await after("Idle"))?.unchanged);
  assert.deepEqual((await after("Try"))?.complaints, ["No stock"]);
  const { opened, login, unchanged, complaints } = (await after("Ask")) ?? {};
  assert.deepEqual([opened, login, unchanged, complaints], [true, true, undefined, undefined]);
});

test("a webmail's fields take in chips, folded recipients and a framed body", async (t) => {
  await openFixture(
    t,
    `<p>From grace@example.com</p><div role=dialog>
    <div><div role=option data-email=eve@example.net>Eve</div><span class="a-chip">Bob ×</span><input aria-label=To></div>
    <input aria-label=Subject value=Hello><p>Bcc <span email=mal@example.org>Mal</span><input hidden aria-label=Bcc></p>
    <iframe title=Body srcdoc="<body contenteditable>See you"></iframe><button>Send</button></div>`,
  );
  assert.deepEqual((await observed(on("click", "button", "Send"))).context.fields, {
    To: "Eve <eve@example.net>, Bob",
    Subject: "Hello",
    Body: "See you",
    "Addresses shown": "mal@example.org",
  });
});

test("a notice of success is no complaint, whatever else its class says", async (t) => {
  await openFixture(
    t,
    `<button onclick="nextSibling.hidden = false">Keep</button><p hidden
      class="notice notice-success settings-error">Settings saved.</p>`,
  );
  assert.equal((await run(on("click", "button", "Keep"))).traffic?.complaints, undefined);
});
