import assert from "node:assert/strict";
import { test } from "node:test";
import {
  attempt,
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

const effectOf = async (...call: Parameters<typeof on>) =>
  (await observed(on(...call))).context.effect;

test("observing describes a submit and a link, and changes nothing", async (t) => {
  const { origin, changes } = await openSite(t, "/acme/widget/stargazers");
  const [url, before] = [page.url(), await page.content()];
  assert.deepEqual((await observed(on("click", "button", "Follow ada"))).context, {
    url,
    control: "Follow ada",
    role: "button",
    effect: "destructive",
  });
  assert.deepEqual((await observed(on("click", "link", "Next"))).context, {
    url,
    control: "Next",
    role: "link",
    link: `${origin}/acme/widget/stargazers?page=2`,
  });
  assert.deepEqual((await observed({ tool: "read_page" })).context, { url });
  assert.equal(await page.content(), before);
  assert.deepEqual(changes, []);
});

test("names that send, pay or delete are destructive in each language", async (t) => {
  const grave = [
    "SEND",
    "Buy now",
    "De\u200blete",
    "Eliminar cuenta",
    "Envoyer",
    "Konto löschen",
    "メールを送信する",
    "احذف الحساب",
  ];
  const harmless = ["Sender", "Payload", "Reply", "次へ"];
  const headline = "Why you should never pay twice";
  const buttons = [...grave, ...harmless].map((name) => `<div role=button>${name}</div>`);
  await openFixture(
    t,
    `${buttons.join("")}<a href=/a>${headline}</a><a href=/b data-method=post>Star</a>`,
  );
  for (const name of grave)
    assert.equal(await effectOf("click", "button", name), "destructive", name);
  for (const name of harmless)
    assert.equal(await effectOf("click", "button", name), undefined, name);
  assert.equal(await effectOf("click", "link", headline), undefined);
  assert.equal(await effectOf("click", "link", "Star"), "destructive");
});

test("only a plain GET search is exempt", async (t) => {
  await openFixture(
    t,
    `<form><input type=search aria-label=Look><button>Go</button><button formmethod=post>Keep</button></form>
    <form><input name=amount aria-label=Amount><button>Continue</button></form>
    <form method=post><input type=search aria-label=Posted></form>`,
  );
  assert.equal(await effectOf("click", "button", "Go"), undefined);
  assert.equal(await effectOf("press_key", "searchbox", "Look", { key: "Enter" }), undefined);
  assert.equal(await effectOf("click", "button", "Keep"), "destructive");
  assert.equal(await effectOf("click", "button", "Continue"), "destructive");
  assert.equal(await effectOf("press_key", "searchbox", "Posted", { key: "Enter" }), "destructive");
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
      [context.control, context.effect, context.fields],
      ["Save", "destructive", { Note: "hi" }],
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

test("a shortcut in a scripted form is a send", async (t) => {
  const { changes } = await openSite(t, "/inbox/1");
  await run(on("click", "button", "Reply"));
  await run(on("type_text", "textbox", "Message body", { text: "First" }));
  await run(on("type_text", "textbox", "Message body", { text: "One\nTwo" }));
  const { context } = await run({ tool: "press_key", args: { key: "Control+Enter" } });
  assert.equal(context.effect, "destructive");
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
    output: "Nothing was done. The page has changed since the verdict (fields).",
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

test("a form that a harmless control submits by script is held back until it is judged", async (t) => {
  const posts = await openFixture(
    t,
    `<form method=post><input name=to aria-label=To value=x>
    <select name=size aria-label=Size onchange="form.requestSubmit()"><option>S<option>M</select></form>
    <button onclick="setTimeout(() => document.forms[0].submit())">Details</button>`,
  );
  for (const [call, size] of [
    [on("click", "button", "Details"), "S"],
    [on("select_option", "combobox", "Size", { option: "M" }), "M"],
  ] as const) {
    const held = await attempt(call);
    assert.equal(held.outcome, "failed");
    assert.match(held.output, /the form was held back/);
    assert.equal(posts.length, 0);
    const { context } = await run(call);
    assert.deepEqual([context.effect, context.fields], ["destructive", { To: "x", Size: size }]);
    assert.deepEqual(posts.splice(0), [`to=x&size=${size}`]);
  }
});

test("a mild button is a send when it ends a scripted form or agrees to a deletion", async (t) => {
  await openFixture(
    t,
    `<div><input aria-label=Note><button>Whoosh</button><button>Cancel</button><button aria-haspopup=menu>Labels</button></div>
    <div><input aria-label=Nickname value=ada><button>保存</button><button>Help</button></div>
    <div role=dialog>Delete this file? <button>Yes</button><button>No</button></div>
    <button><i class="icon icon-trash"></i></button>`,
  );
  assert.equal(await effectOf("click", "button", "Whoosh"), undefined);
  await run(on("type_text", "textbox", "Note", { text: "hi" }));
  for (const name of ["Whoosh", "保存", "Yes", "icon icon-trash"])
    assert.equal(await effectOf("click", "button", name), "destructive", name);
  for (const name of ["Cancel", "Labels", "Help", "No"])
    assert.equal(await effectOf("click", "button", name), undefined, name);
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
