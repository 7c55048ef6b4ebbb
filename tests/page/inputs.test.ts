import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import type { Input } from "../../extension/page/messages.ts";
import {
  attemptGranted,
  GUARD_SETTINGS,
  observed,
  on,
  openFixture,
  page,
  run,
  script,
} from "./harness.ts";

const press = (name: string) => on("click", "button", name);
const type = (name: string, text: string) => on("type_text", "textbox", name, { text });
const asText = ({ label, value, edited, given }: Input) =>
  edited ? `${label}: ${given ?? "?"} > ${value}` : `${label}: ${value}`;
const inputsAt = async (name: string) => (await observed(press(name))).context.inputs?.map(asText);

test("every field is listed, and an edited one with what the site gave", async (t) => {
  await openFixture(
    t,
    `<form method=post><label>Price: * <input value=9></label><label>Note <input></label>
    <label>Size <select><option value=1>S<option value=2>M</select></label><label><input type=checkbox>Gift</label>
    <fieldset><legend>Post</legend><label><input type=radio name=p checked>Slow</label><label><input type=radio name=p>Fast</label></fieldset>
    <input type=password aria-label=Key value=old><button>Save</button></form><input aria-label=Elsewhere>`,
  );
  const { inputs } = (await observed(type("Price: *", "12"))).context;
  assert.deepEqual(inputs?.[0], {
    label: "Price",
    value: "12",
    kind: "text",
    edited: true,
    given: "9",
  });
  assert.deepEqual(
    inputs.map(({ kind }) => kind),
    ["text", "text", "text", "tick", "choice", "text"],
  );
  for (const text of ["1", "12"]) await run(type("Price: *", text));
  for (const text of ["oops", ""]) await run(type("Note", text));
  await run(on("select_option", "combobox", "Size", { option: "2" }));
  await run(on("click", "checkbox", "Gift"));
  await run(on("set_checked", "radio", "Fast", { checked: true }));
  await run(type("Key", "new"));
  assert.deepEqual(await inputsAt("Save"), [
    "Price: 9 > 12",
    "Note: ",
    "Size: S > M",
    "Gift: unchecked > checked",
    "Post: Slow > Fast",
    "Key: •••••••• > ••••••••",
  ]);
});

test("an edit counts once it is hidden, removed or drawn anew, and a derived value does not", async (t) => {
  await openFixture(
    t,
    `<form method=post><input aria-label=Title oninput="slug.value = value"><input id=slug aria-label=Slug>
    <input id=a aria-label=A><input id=b aria-label=B><input id=c aria-label=C><button>Save</button></form>`,
  );
  for (const name of ["Title", "A", "B", "C"]) await run(type(name, "x"));
  await page.evaluate("a.hidden = true; b.remove(); c.replaceWith(c.cloneNode())");
  assert.deepEqual(await inputsAt("Save"), [
    "Title:  > x",
    "Slug: x",
    "C:  > x",
    "A:  > x",
    "B:  > x",
  ]);
});

test("what a click sets is an edit, unless it fills in a form that it opens", async (t) => {
  await openFixture(
    t,
    `<form method=post><input type=hidden name=across value=0><div role=combobox aria-label=Colour id=c>Red</div>
    <button type=button onclick="across.value = 1; setTimeout(() => c.textContent = 'Blue')">Widen</button><button>Go</button></form>
    <button onclick="n.value = 'Ada'; d.show()">Edit</button><dialog id=d><input id=n aria-label=Name><button>Save</button></dialog>`,
  );
  await run(press("Widen"));
  assert.deepEqual(await inputsAt("Go"), ["Colour: Red > Blue", "across: 0 > 1"]);
  await run(press("Edit"));
  assert.deepEqual(await inputsAt("Save"), ["Name: Ada"]);
});

test("a dialog that only asks goes with the form that opened it", async (t) => {
  await openFixture(
    t,
    `<form><input aria-label=Price value=9><button type=button onclick="d.showModal()">Save</button></form>
    <dialog id=d>Are you sure? <button>Yes</button></dialog>`,
  );
  await run(type("Price", "1"));
  await run(press("Save"));
  assert.deepEqual(await inputsAt("Yes"), ["Price: 9 > 1"]);
});

test("a value that the browser puts back after a reload is still an edit", async (t) => {
  await openFixture(
    t,
    "<form method=post><input aria-label=Stock value=4><button>Save</button></form>",
  );
  await page.reload();
  await page.evaluate(`document.querySelector("input").value = "0"`);
  assert.deepEqual(await inputsAt("Save"), ["Stock: 4 > 0"]);
});

test("a tick that could not send is fired again when it may", async (t) => {
  await openFixture(
    t,
    `<input type=checkbox aria-label=Public onchange="seen.push(checked)"><script>seen = []</script>`,
  );
  const tick = on("set_checked", "checkbox", "Public", { checked: true });
  await run(tick);
  await attemptGranted(tick);
  assert.match((await attemptGranted(tick)).output, /was already ticked/);
  assert.deepEqual(await page.evaluate("seen"), [true, true]);
});

test("a value from an address that the agent wrote is an edit of unknown origin", async (t) => {
  await openFixture(
    t,
    `<form method=post><input name=price aria-label=Price><input name=stock aria-label=Stock value=1><button>Save</button></form>
    <script>document.forms[0].price.value = new URLSearchParams(location.search).get("price")</script>`,
  );
  const origin = page.url();
  await page.goto(`${origin}?price=2`);
  assert.deepEqual(await inputsAt("Save"), ["Price: 2", "Stock: 1"]);
  await script("guard", GUARD_SETTINGS);
  t.after(() => script("release"));
  await run({ tool: "navigate", args: { url: `${origin}?price=1` } });
  assert.deepEqual(await inputsAt("Save"), ["Price: ? > 1", "Stock: 1"]);
});

test("values that the site has accepted are its own again", async (t) => {
  await openFixture(
    t,
    `<input aria-label=Motto value=old><button onclick="fetch('/', { method: 'POST' })">Save</button>`,
  );
  await script("guard", GUARD_SETTINGS);
  t.after(() => script("release"));
  await run(type("Motto", "new"));
  await attemptGranted(press("Save"));
  assert.deepEqual(await inputsAt("Save"), ["Motto: new"]);
});

test("a grant vouches for the same press on the same record, and for fills that still hold", async (t) => {
  const row = (name: string) => `<li>${name} <button onclick="d.show()">Edit ${name}</button>`;
  await openFixture(
    t,
    `<ul>${row("Ada")}${row("Bo")}</ul><dialog id=d><input aria-label=Note><button>Save</button></dialog>`,
  );
  // The background numbers the actions itself, so this asks the script directly.
  const entryPoints = [fileURLToPath(new URL("../../extension/page/index.ts", import.meta.url))];
  const { outputFiles } = await build({ entryPoints, bundle: true, write: false });
  await page.evaluate(outputFiles[0]?.text ?? "");
  const vouched = await page.evaluate(`[
    ["Edit Ada"], ["Note", "a"], ["Note", "b"], ["Save"], ["Save"], ["Edit Bo"], ["Save"],
  ].map(([name, text], action) => {
    const [ref] = countersignPage.refsNamed({ role: text ? "textbox" : "button", name });
    const call = { tool: text ? "type_text" : "click", args: { ref, text }, action };
    call.context = countersignPage.observe(call).context;
    const earlier = countersignPage.vouchedActions(call);
    countersignPage.act(call);
    return earlier;
  })`);
  assert.deepEqual(vouched, [[], [], [], [2], [2, 3], [], [2]]);
});

test("a value from the address counts in a folded or hidden field, unless it names the record", async (t) => {
  await openFixture(
    t,
    `<form method=post><details><input name=price aria-label=Price></details>
    <input type=hidden name=owner><input type=hidden name=id><button>Save</button></form>
    <script>for (const [name, value] of new URLSearchParams(location.search)) document.getElementsByName(name)[0].value = value</script>`,
  );
  await run({ tool: "navigate", args: { url: `${page.url()}?price=1&owner=2&id=3` } });
  assert.deepEqual(await inputsAt("Save"), ["Price: ? > 1", "owner: ? > 2"]);
});

test("an edit counts when the page draws its field anew with the value tidied", async (t) => {
  await openFixture(
    t,
    "<form method=post><input id=s aria-label=Stock value=4><button>Save</button></form>",
  );
  await run(type("Stock", "1000"));
  await page.evaluate(`s.outerHTML = '<input aria-label=Stock value="1,000">'`);
  assert.deepEqual(await inputsAt("Save"), ["Stock: 4 > 1,000"]);
});

test("a scripted list and a dialog's tags each give the value that the person sees", async (t) => {
  await openFixture(
    t,
    `<div><input type=hidden name=ids id=ids><div role=combobox aria-label=Owners tabindex=0><div role=listbox>
      <a role=option data-value=7 onclick="ids.value = 7"><b>mira</b> Mira Example</a></div></div></div>
    <div role=dialog>Aliases of version 3 <div><span id=tags></span><input role=combobox class=select-search-input
      oninput="tags.innerHTML = '<i class=select-selection-item>@ champion</i>'"></div>
      <button onclick="document.querySelector('.select-search-input').value = ''">Choose</button><button>Save</button></div>`,
  );
  await run(on("click", "option", "mira Mira Example"));
  const owners = await observed(on("click", "combobox", "Owners"));
  assert.deepEqual(owners.context.inputs?.map(asText), ["Owners:  > mira"]);

  await run(on("type_text", "combobox", "select-search-input", { text: "champ" }));
  await run(press("Choose"));
  const [tags] = (await observed(press("Save"))).context.inputs ?? [];
  assert.deepEqual([tags?.value, tags?.edited], ["champion", true]);
  assert.match(tags?.about ?? "", /^Aliases of version 3/);
});
