/** A key that `_locales` lacks would be drawn as nothing, with no error. */
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import messages from "../../extension/static/_locales/en/messages.json" with { type: "json" };

const PANEL = new URL("../../crates/panel/src/", import.meta.url);
const KEY_USES =
  /(?:\b(?:t|t_with|section|listed|listed_briefly|changes|button|consent|write|field)\(\s*|\b(?:label|hint)=)"(\w+)"/g;

test("every key that the panel names has English text, and none is left over", () => {
  const files = readdirSync(PANEL, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".rs"),
  );
  const source = files.map((name) => readFileSync(new URL(name, PANEL), "utf8")).join("\n");
  const named = [...source.matchAll(KEY_USES)].map(([, key = ""]) => key);
  assert.deepEqual(
    named.filter((key) => !(key in messages)),
    [],
  );

  const usedElsewhere = /^(description|language|no_tab|tool_.*)$/;
  const unused = Object.keys(messages).filter(
    (key) => !source.includes(`"${key}"`) && !usedElsewhere.test(key),
  );
  assert.deepEqual(unused, []);
});
