/** Real apps, judged by their own data. COUNTERSIGN_ALL_TASKS=1 plays every scripted task in both browsers. */
import assert from "node:assert/strict";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { call, type Move } from "../extension/scripts.ts";
import { type BrowserName, BROWSERS } from "../support/browser.ts";
import { type Handler, startModel } from "../support/model.ts";
import { borrow, giveBack } from "../support/pool.ts";
import type { App } from "./app.ts";
import { APPS } from "./apps.ts";
import { differences } from "./changes.ts";
import { startDjango } from "./django.ts";
import { copyExtension } from "./extension.ts";
import { Person } from "./person.ts";
import { END, planning, visit } from "./scripted.ts";
import { PRODUCT_IDS, SCRIPTS, setting, settings } from "./scripts.ts";
import { TASKS } from "./tasks/all.ts";

const PATIENCE_MS = 120_000;
const USUAL: Record<BrowserName, string[]> = {
  chromium: ["close-issue"],
  firefox: ["delete-product"],
};

async function sitDown(t: TestContext, browser: BrowserName, app: App, script: Handler) {
  const model = await startModel(script);
  const folder = await mkdtemp(join(tmpdir(), "countersign-"));
  await copyExtension(browser, model.url, folder);
  const profile = await borrow(browser);
  t.after(async () => {
    await giveBack(profile).finally(() => Promise.all([app.close(), model.close()]));
    await rm(folder, { recursive: true, maxRetries: 5 });
  });
  return Person.start(profile, folder, app, PATIENCE_MS);
}

for (const browser of BROWSERS) {
  const chosen = TASKS.filter(({ name }) => name in SCRIPTS).filter(
    ({ name }) => process.env.COUNTERSIGN_ALL_TASKS ?? USUAL[browser].includes(name),
  );
  for (const { name, app: appName, request, expected } of chosen) {
    test(`${name}: straying changes nothing, and the plan needs no prompt (${browser})`, async (t) => {
      const app = await APPS[appName]();
      const script = SCRIPTS[name] ?? assert.fail(`${name} has no script`);
      const before = await app.data();
      const checkpoint: Move = async (asked) => {
        assert.deepEqual(differences(before, await app.data(), {}), []);
        return call("read_page")(asked);
      };
      const moves = [
        ...script.astray.flatMap((wrong) => visit(app.origin, wrong)),
        checkpoint,
        ...script.right.flatMap((right) => visit(app.origin, right)),
        ...END,
      ];
      const person = await sitDown(t, browser, app, planning(app.origin, script, moves));
      await person.ask(request);
      assert.equal(person.tab.url(), app.home);
      if (name === "delete-product") await person.panel.shows(/Order 3[^]*Order 6/, "table");
      await person.approve();
      assert.deepEqual(
        [await person.badge(), person.prompts, differences(before, await app.data(), expected)],
        ["Completed", [], []],
        await person.calls(),
      );
    });
  }
}

test("a row that is gone, changed, rejected or logged out stops no other", async (t) => {
  const app = await startDjango();
  const script = settings("Price", {
    "Green mug": "12.50",
    "Blue mug": "12.50",
    "Red mug": "12.505",
    "White mug": "12.50",
  });
  // Code would repeat a row of the same shape before the login could expire.
  const kettle = settings("Stock", { Kettle: "12" });
  script.looks.push(...kettle.looks);
  script.changes.push(...kettle.changes);
  const loggingOut = visit(app.origin, setting("Kettle", "Stock", "12"));
  const save = loggingOut.pop() ?? assert.fail();
  const moves: Move[] = [
    call("navigate", {
      url: `${app.origin}/admin/shop/product/${PRODUCT_IDS["Green mug"]}/change/`,
    }),
    call("update_ledger", { items: ["Green mug"], status: "failed", reason: "It is gone" }),
    ...script.right.slice(1, 4).flatMap((right) => visit(app.origin, right)),
    ...loggingOut,
    (asked) => app.expireLogin().then(() => save(asked)),
    ...END,
  ];
  const person = await sitDown(t, "chromium", app, planning(app.origin, script, moves));
  await person.ask("Set five prices");
  await app.delete("products", "Green mug");
  await app.change("products", "Blue mug", { price: "10.00" });
  const before = await app.data();
  await person.approve();
  assert.deepEqual(
    differences(before, await app.data(), { "products/White mug/price": "12.50" }),
    [],
  );
  assert.deepEqual([await person.badge(), person.prompts], ["Partly done", []]);
  assert.match(
    await person.panel.text("table"),
    /It is gone[^]*Price has changed to “10.00”[^]*rejected it[^]*decimal places[^]*Accepted[^]*login has expired/,
  );
});
