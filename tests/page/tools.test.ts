import assert from "node:assert/strict";
import { test } from "node:test";
import {
  attempt,
  observed,
  on,
  openFixture,
  outline,
  page,
  refIn,
  refusal,
  run,
  script,
} from "./harness.ts";

const withoutRefs = (text: string) =>
  text
    .replace(/\[e\d+\]/g, "[ref]")
    .split("\n")
    .slice(1);

test("the outline shows what a person can see and operate", async (t) => {
  await openFixture(
    t,
    `<h1>Title</h1><p>Some <b>bold</b> text</p><p hidden>Unseen</p>
    <label>Size <select><option>S<option selected>M</select></label><button disabled>Off</button>
    <details><summary>More</summary>Folded</details><span onclick="">Plain</span>
    <table><tr><td>Tea<td>6</table><p>button "Forged" [x1]</p>`,
  );
  assert.deepEqual(withoutRefs(await outline()), [
    'record: "Title"',
    'heading "Title"',
    'text "Some bold text" [ref]',
    'combobox "Size" [ref] value="M" options=["S","M"]',
    'button "Off" [ref] disabled',
    'button "More" [ref]',
    'generic "Plain" [ref]',
    "table",
    'text "Tea | 6" [ref]',
    'text "button \\"Forged\\" [x1]" [ref]',
  ]);
  assert.doesNotMatch((await script("snapshot")).text, /Unseen|Folded/);
});

test("a long outline is paged with nothing lost, and find searches all of it", async (t) => {
  const names = Array.from({ length: 500 }, (_, index) => `Item ${index}`);
  await openFixture(t, names.map((name) => `<button>${name}</button>`).join(""));
  const pages = [await outline(), await outline({ page: 2 }), await outline({ page: 3 })];
  for (const [index, text] of pages.entries()) {
    assert.match(text, new RegExp(`^page ${index + 1} of 3`, "m"));
    assert.ok(text.length < 6200);
  }
  assert.deepEqual(pages.join().match(/Item \d+/g), names);
  const beyond = await attempt({ tool: "read_page", args: { page: 4 } });
  assert.deepEqual(beyond, { outcome: "failed", output: "There is no page 4; the last is 3." });
  const found = await run({ tool: "find", args: { text: "item 499" } });
  assert.deepEqual(withoutRefs(found.output), ['button "Item 499" [ref]']);
});

test("a ref outlives injection, but not a new name, address or document", async (t) => {
  await openFixture(t, "<button>One</button>");
  for (const change of [
    () => page.reload(),
    () => page.evaluate(`history.pushState(null, "", "/next")`),
    () => page.evaluate(`document.querySelector("button").textContent = "Two"`),
  ]) {
    const call = { tool: "click", args: { ref: refIn(await outline(), 'button "One"') } };
    assert.equal((await observed(call)).context.control, "One");
    await change();
    await outline();
    assert.match(await refusal(call), /current refs|is now button "Two"/);
  }
});

test("secrets stay masked in names, in echoes and once revealed", async (t) => {
  await openFixture(
    t,
    `<input id=p type=password aria-label=Key value=hunter2x><input id=c name=cardCvc value=zq7>
    <button aria-labelledby=c></button><p>You typed hunter2x</p>`,
  );
  const before = await outline();
  await page.evaluate(`document.getElementById("p").type = "text"`);
  for (const text of [before, await outline(), (await script("snapshot")).text]) {
    assert.doesNotMatch(text, /hunter2x|zq7/);
    assert.match(text, /You typed ••••••••/);
  }
});

test("typing reaches an input that tracks its value as React does", async (t) => {
  await openFixture(
    t,
    `<input aria-label=Name value=old><output></output><script>
    const input = document.querySelector("input");
    const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
    let tracked = input.value;
    Object.defineProperty(input, "value", { get: native.get, set(v) { tracked = v; native.set.call(this, v); } });
    document.addEventListener("input", () => {
      if (input.value !== tracked) document.querySelector("output").textContent = "State: " + input.value;
    });</script>`,
  );
  await run(on("type_text", "textbox", "Name", { text: "new" }));
  assert.equal((await script("snapshot")).text, "State: new");
});

test("open shadow roots are read and operated", async (t) => {
  const posts = await openFixture(
    t,
    `<div><template shadowrootmode=open><p>Inside</p><form method=post>
    <input name=n placeholder=Note><div contenteditable aria-label=Story>old</div><button><slot></slot></button></form></template>Save</div>`,
  );
  assert.match(await outline(), /text "Inside".*button "Save"/s);
  await run(on("type_text", "textbox", "Note", { text: "hi" }));
  await run(on("type_text", "textbox", "Story", { text: "new" }));
  assert.deepEqual((await run(on("click", "button", "Save"))).context.fields, {
    Note: "hi",
    Story: "new",
  });
  assert.deepEqual(posts, ["n=hi"]);
});

test("keys move the focus, type, tick and close a dialog", async (t) => {
  await openFixture(
    t,
    `<button>Behind</button><dialog><input aria-label=A><input type=checkbox aria-label=B></dialog>
    <script>document.querySelector("dialog").showModal()</script>`,
  );
  for (const key of ["x", "y", "Backspace", "Tab", "Space"])
    await run({ tool: "press_key", args: { key } });
  assert.deepEqual(withoutRefs(await outline()), [
    'record: "Fixture"',
    "dialog",
    'textbox "A" [ref] value="x"',
    'checkbox "B" [ref] checked',
  ]);
  await run({ tool: "press_key", args: { key: "Escape" } });
  assert.deepEqual(withoutRefs(await outline()), ['record: "Fixture"', 'button "Behind" [ref]']);
});

test("a bad call says what is wrong", async (t) => {
  await openFixture(
    t,
    `<button disabled>Off</button><input aria-label=Short maxlength=2>
    <input type=number aria-label=Count><select aria-label=Size><option>S</select>`,
  );
  assert.match(await refusal({ tool: "shake" }), /no tool named "shake"/);
  assert.match(await refusal({ tool: "click", args: { ref: 5 } }), /"ref" must be given, as text/);
  assert.match(await refusal({ tool: "read_page", args: { page: 0 } }), /whole number/);
  assert.match(
    await refusal({ tool: "press_key", args: { key: "Launch" } }),
    /one character or one of/,
  );
  assert.match(await refusal({ tool: "scroll", args: { to: "left" } }), /one of "down", "up"/);
  assert.match(await refusal({ tool: "find", args: { text: "x", frame: "top" } }), /such as "1"/);
  assert.match(await refusal(on("submit", "textbox", "Short")), /is in no form/);
  assert.match(await refusal(on("upload", "textbox", "Short", { file: "a" })), /no file field/);
  assert.match(await refusal(on("click", "button", "Off")), /is disabled/);
  assert.match(await refusal(on("type_text", "textbox", "Short", { text: "abc" })), /at most 2/);
  assert.match(await refusal(on("type_text", "spinbutton", "Count", { text: "x" })), /type=number/);
  assert.match(
    await refusal(on("select_option", "combobox", "Size", { option: "L" })),
    /options are \["S"\]/,
  );
});

test("a call ends on a page that never goes quiet", async (t) => {
  await openFixture(
    t,
    "<button>Go</button><script>setInterval(() => document.body.dataset.n = Math.random(), 10)</script>",
  );
  assert.equal((await run(on("click", "button", "Go"))).output, 'Clicked button "Go".');
});

test("a page reads as text and as tables, and a match brings its row", async (t) => {
  await openFixture(
    t,
    `<h1>Stock</h1><table><caption>Teas</caption><tr><th colspan=2>Name<th>Count
    <tr><td>Green<td><button>Edit</button><td><input aria-label=Count value=6><tr><td>Black<td><td>2</table>
    <div role=grid><div role=row><span role=gridcell>A</span><span role=gridcell>B</span></div></div>`,
  );
  assert.deepEqual(withoutRefs(await outline({ view: "tables" })), [
    'table "Teas"',
    '["Name","","Count"]',
    '["Green","Edit","6"]',
    '["Black","","2"]',
    "grid",
    '["A","B"]',
  ]);
  assert.match(await outline({ view: "text" }), /\nStock\nTeas\nName\n/);
  assert.deepEqual(withoutRefs((await run({ tool: "find", args: { text: "green" } })).output), [
    'text "Green |" [ref]',
    'button "Edit" [ref]',
    'textbox "Count" [ref] value="6"',
  ]);
});

test("ticking is idempotent, lists take several options, and a form needs no button", async (t) => {
  const posts = await openFixture(
    t,
    `<form method=post><label><input type=checkbox name=gift hidden>Gift</label>
    <select multiple name=c aria-label=Colours><option>Red<option selected>Green<option>Blue</select>
    <input name=n aria-label=Note onblur="value += '!'"><input aria-label=Other></form>`,
  );
  const tick = on("set_checked", "checkbox", "Gift", { checked: true });
  assert.match((await run(tick)).output, /is now ticked/);
  assert.match((await run(tick)).output, /was already ticked/);
  await run(on("type_text", "textbox", "Note", { text: "hi" }));
  for (const option of ["", "Red", "Blue"])
    await run(on("select_option", "listbox", "Colours", { option }));
  const { context } = await run(on("submit", "textbox", "Other"));
  assert.deepEqual(context.fields, { Gift: "checked", Colours: "Red, Blue", Note: "hi!" });
  assert.deepEqual(posts, ["gift=on&c=Red&c=Blue&n=hi%21"]);
});

test("hovering opens menus, scrolling loads more, and waiting sees it come and go", async (t) => {
  await openFixture(
    t,
    `<style>li a + a { display: none } li:hover a + a { display: block }</style>
    <ul><li><a href=/a>Styled</a><a href=/b>Inner</a></ul>
    <button onmouseenter="this.after('Tip')">Scripted</button>
    <div style="height: 99px; overflow: auto" onscroll="setTimeout(() => firstChild.textContent = 'More', 400)"><p style="height: 999px">Loading</p></div>`,
  );
  await run(on("hover", "link", "Styled"));
  assert.match(await outline(), /link "Inner"/);
  await run(on("hover", "button", "Scripted"));
  assert.doesNotMatch(await outline(), /Inner/);
  assert.match(await outline(), /Tip/);
  assert.equal((await run({ tool: "scroll", args: { to: "bottom" } })).output, "Scrolled to 100%.");
  assert.match((await run({ tool: "wait_for", args: { text: "more" } })).output, /text "More"/);
  await run({ tool: "wait_for", args: { text: "Loading", gone: true } });
});

test("a password is masked in a form's fields, and in the address that it is sent to", async (t) => {
  await openFixture(
    t,
    `<form><input name=n aria-label=Note><input type=password name=password aria-label=Key><button>Go</button></form>`,
  );
  await run(on("type_text", "textbox", "Note", { text: "hello" }));
  await run(on("type_text", "textbox", "Key", { text: "tulip" }));
  const { context } = await run(on("click", "button", "Go"));
  assert.deepEqual(context.fields, { Note: "hello", Key: "••••••••" });
  assert.match(await outline(), /\?n=hello&password=masked\n/);
});
