/** A key that `_locales` lacks would be drawn as nothing, or in English, with no error. */
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import tools from "../../extension/tools.json" with { type: "json" };
import { agent, click, done, finish, follow, followPlan, follows, REQUEST } from "./scripts.ts";
import { World } from "./world.ts";

const ROOT = new URL("../../", import.meta.url);
const LOCALES = "extension/static/_locales";
/** The first argument of what takes a key, and any literal that is spelt like one. */
const KEY_USES =
  /(?:\b(?:t|t_with|section|listed\w*|changes|\w*button\w*|consent\w*|review|write|choose|file_picker|new|hint)\(\s*"(\w+)"|"([a-z]+(?:_[a-z]+)+)")/g;

const read = (path: string): string => readFileSync(new URL(path, ROOT), "utf8");

function messages(language: string): Record<string, string> {
  const file = read(`${LOCALES}/${language}/messages.json`);
  const entries = Object.entries(JSON.parse(file) as Record<string, { message: string }>);
  return Object.fromEntries(entries.map(([key, { message }]) => [key, message]));
}

test("every key that the panel names has English text, and none is left over", () => {
  const english = messages("en");
  const files = readdirSync(new URL("crates/panel/src", ROOT), {
    recursive: true,
    encoding: "utf8",
  });
  const source = files
    .filter((name) => name.endsWith(".rs"))
    .map((name) => read(`crates/panel/src/${name}`))
    .join("\n");
  const named = [...source.matchAll(KEY_USES)].map(
    ([, argument, literal]) => argument ?? literal ?? "",
  );
  const verbs = tools.map(({ name }) => `tool_${name}`);
  assert.deepEqual(
    [...named, ...verbs].filter((key) => !(key in english)),
    [],
  );

  const usedElsewhere = /^(description|language|direction|no_tab|no_answer|notify_.*|web_.*)$/;
  const unused = Object.keys(english).filter(
    (key) => !source.includes(`"${key}"`) && !verbs.includes(key) && !usedElsewhere.test(key),
  );
  assert.deepEqual(unused, []);
});

test("every language has every key and every phrase of the card, with the same slots", () => {
  const phrases = [...read("crates/core/src/review/phrases.rs").matchAll(/^ +(\w+) = "(.*)",$/gm)];
  assert.ok(phrases.length > 100, "The phrases were not found");
  const card = Object.fromEntries(phrases.map(([, name, text = ""]) => [`card_${name}`, text]));
  const slots = (texts: Record<string, string>) =>
    Object.entries(texts)
      .map(([key, text]) => [key, ...(text.match(/\$\d|\{\d\}/g) ?? []).sort()].join(" "))
      .sort();
  const languages = readdirSync(new URL(LOCALES, ROOT)).filter((language) => language !== "en");
  assert.ok(languages.length >= 4);
  for (const language of languages) {
    assert.deepEqual(slots(messages(language)), slots({ ...messages("en"), ...card }), language);
    assert.equal(messages(language).language, language);
    assert.match(
      read(`${LOCALES}/${language}/messages.json`),
      /translated from English by a model/,
    );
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
});
