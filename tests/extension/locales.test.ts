/** The code and the English messages name the same keys. The tests of crates/translations compare the languages. */
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import tools from "../../extension/tools.json" with { type: "json" };
import { agent, click, done, finish, follow, followPlan, follows, REQUEST } from "./scripts.ts";
import { World } from "./world.ts";

const ROOT = new URL("../../", import.meta.url);
/** The first argument of what takes a key, and any literal that is spelt like one. */
const KEY_USES =
  /(?:\b(?:t|t_with|section|listed\w*|changes|\w*button\w*|consent\w*|review|write|choose|file_picker|new|hint)\(\s*"(\w+)"|"([a-z]+(?:_[a-z]+)+)")/g;
/** The same in the worker and the scripts. */
const OTHER_KEY_USES = /\b(?:TranslatableError|message)\(\s*"(\w+)"|"((?:error|notify)_\w+)"/g;

const read = (path: string): string => readFileSync(new URL(path, ROOT), "utf8");

/** A message that has several forms is given as empty. */
function messages(language: string): Record<string, string> {
  const lines = read(`crates/translations/locales/${language}.ftl`).matchAll(/^(\w+) = ?(.*)$/gm);
  return Object.fromEntries([...lines].map(([, key = "", text = ""]) => [key, text]));
}

function sourceIn(folder: string): string {
  return readdirSync(new URL(folder, ROOT), { recursive: true, encoding: "utf8" })
    .filter((name) => /\.(rs|ts|js)$/.test(name))
    .map((name) => read(`${folder}/${name}`))
    .join("\n");
}

test("every key that the code names has English text, and none is left over", () => {
  const english = messages("en");
  const panel = sourceIn("crates/panel/src");
  const elsewhere = sourceIn("crates/background/src") + sourceIn("extension");
  const named = new Set([
    ...[...panel.matchAll(KEY_USES), ...elsewhere.matchAll(OTHER_KEY_USES)].map(
      ([, argument, literal]) => argument ?? literal ?? "",
    ),
    ...tools.map(({ name }) => `tool_${name}`),
  ]);
  assert.deepEqual(
    [...named].filter((key) => !(key in english)),
    [],
  );
  assert.deepEqual(
    Object.keys(english).filter((key) => !named.has(key) && !panel.includes(`"${key}"`)),
    [],
  );
});

test("the manifest has its text in each language of the panel", () => {
  for (const file of readdirSync(new URL("crates/translations/locales", ROOT))) {
    const language = file.replace(".ftl", "");
    const texts = JSON.parse(read(`extension/static/_locales/${language}/messages.json`));
    assert.deepEqual(Object.keys(texts), ["name", "description", "language"]);
    assert.equal(texts.language.message, language);
  }
});

test("in Arabic the panel runs from right to left, and the card is in Arabic too", async (t) => {
  const moves = [done("read"), ...follow(0, 2), ...click("Delete account"), done("follow"), finish];
  const world = await World.withModel(t, (origin) => agent([followPlan(origin, 2)], moves));
  // A browser offers only the languages whose packs are installed, so Arabic stands in for the default.
  const locales = join(world.folder, "extension", "_locales");
  cpSync(join(locales, "ar"), join(locales, "en"), { recursive: true });
  const panel = await world.restartBrowser();
  const say = (key: string) => messages("ar")[key] ?? assert.fail(key);
  assert.equal(await panel.page.$eval("html", (html) => `${html.lang} ${html.dir}`), "ar rtl");

  await panel.fill(say("request"), REQUEST);
  await panel.inspect("arabic-home");
  await panel.press(say("send"));
  await panel.shows(new RegExp(`${say("tool_click")}.{1,4}“Follow…”`), ".grants");
  await panel.shows("حتى مرتين", ".grants");
  await panel.offers(say("approve"));
  await panel.inspect("arabic-card");
  await panel.press(say("edit"));
  await panel.choose(say("runs"), say("repeat_weekly"));
  await panel.inspect("arabic-editor");
  await panel.press(say("discard"));
  await panel.press(say("approve"));
  await panel.shows(say("report_done"), ".report");
  await panel.inspect("arabic-report");
  assert.deepEqual(world.changes, follows(2));
  await panel.press(say("settings"));
  await panel.shows(say("language_note"));
  await panel.inspect("arabic-settings");
  await panel.fill(say("model_name"), " ");
  await panel.press(say("save"));
  await panel.shows(say("error_model_unnamed"), ".notice");
});
