/** Rich and code editors, each from its own package, judged by what the editor itself then holds. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { EDITORS } from "./editor-pages.ts";
import { attempt, observed, on, openFixture, outline, page, run } from "./harness.ts";
import { openLibraryPage } from "./library-site.ts";

const LONG = Array.from({ length: 80 }, (_, at) => `Line ${at}`).join("\n");
const TEXTS = ['First line\n\nSecond "line" with <b> and é', "One line", LONG, ""];

const filledLines = (text: unknown) => String(text).trim().split(/\n+/);

for (const [name, editor] of Object.entries(EDITORS)) {
  test(`${name} is read and typed in`, async (t) => {
    await openLibraryPage(t, editor);
    const shown = await outline(name === "TinyMCE" ? { frame: "1" } : {});
    const ref = /^textbox.* \[(e\d+)\] value="old text"$/m.exec(shown)?.[1];
    assert.ok(ref, shown);
    for (const text of TEXTS) {
      await run({ tool: "type_text", args: { ref, text } });
      assert.deepEqual(filledLines(await page.evaluate("text()")), filledLines(text));
    }
  });
}

test("the form around an editor has its text as an edit, just as it was typed", async (t) => {
  const text = "One\n\nTwo";
  await openLibraryPage(t, EDITORS.TinyMCE ?? assert.fail());
  const ref = /^textbox.* \[(e\d+)\]/m.exec(await outline({ frame: "1" }))?.[1];
  await run({ tool: "type_text", args: { ref, text } });
  const { inputs } = (await observed(on("click", "button", "Save"))).context;
  assert.deepEqual(
    inputs?.map(({ value, given, edited }) => ({ value, given, edited })),
    [{ value: text, given: "old text", edited: true }],
  );
});

test("a key that is pressed in an editor's frame makes an edit too", async (t) => {
  await openLibraryPage(t, EDITORS.TinyMCE ?? assert.fail());
  const ref = /^textbox.* \[(e\d+)\]/m.exec(await outline({ frame: "1" }))?.[1];
  await observed(on("click", "button", "Save"));
  await run({ tool: "press_key", args: { ref, key: "x" } });
  const { inputs } = (await observed(on("click", "button", "Save"))).context;
  assert.equal(inputs?.[0]?.edited, true);
});

test("a value that the page does not keep is a failure", async (t) => {
  await openFixture(
    t,
    `<input aria-label=Code oninput="setTimeout(() => (value = value.slice(0, 3)), 20)">
    <input aria-label=Key type=password oninput="value = 'other'">
    <div contenteditable aria-label=Post onbeforeinput="return false">old text</div>
    <select aria-label=Size onchange="selectedIndex = 0"><option>S<option>M</select>
    <input aria-label=Public type=checkbox onclick="return false">`,
  );
  for (const [call, holds] of [
    [on("type_text", "textbox", "Code", { text: "ABCDE" }), '"ABC"'],
    [on("type_text", "textbox", "Key", { text: "hunter2x" }), "another value"],
    [on("type_text", "textbox", "Post", { text: "new" }), '"old text"'],
    [on("select_option", "combobox", "Size", { option: "M" }), '"S"'],
    [on("set_checked", "checkbox", "Public", { checked: true }), '"unchecked"'],
  ] as const) {
    const { outcome, output } = await attempt(call);
    assert.deepEqual([outcome, output.split("now holds ")[1]], ["failed", `${holds}.`]);
  }
});
