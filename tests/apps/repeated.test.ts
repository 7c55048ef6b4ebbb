/** The model makes one row in Django's admin, and code the others. COUNTERSIGN_ALL_TASKS=1 also plays 1 and 50 rows. */
import assert from "node:assert/strict";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "puppeteer-core";
import { reply } from "../extension/scripts.ts";
import { type ChatRequest, type Handler, startModel } from "../support/model.ts";
import { borrow, giveBack } from "../support/pool.ts";
import { differences } from "./changes.ts";
import { startDjango } from "./django.ts";
import { copyExtension } from "./extension.ts";
import { Person } from "./person.ts";

const PRODUCTS = "/admin/shop/product/";
const PAGE_ROWS = 20;
const PATIENCE_MS = 300_000;
/** Two looks, the plan, and the first row. */
const REQUESTS = 4;

const priceAt = (at: number): string => `${100 + at}.50`;

function matchIn({ messages }: ChatRequest, pattern: RegExp): string {
  const text = messages.at(-1)?.content ?? "";
  return pattern.exec(text)?.[1] ?? assert.fail(`No ${pattern} in: ${text}`);
}

/** It reads the list as tables, which give no addresses, and opens only the first record. */
function model(origin: string, names: string[], listPages: number): Handler {
  const open = (path: string) => ({ tool: "navigate", args: { url: origin + path } });
  const list = Array.from({ length: listPages }, (_, at) => [
    open(`${PRODUCTS}?p=${listPages - at}`),
    { tool: "read_page", args: { view: "tables" } },
  ]).flat();
  const changes = names.map((record, at) => ({
    record,
    sets: { Price: priceAt(at) },
    press: "Save",
  }));
  const steps = [{ action: "Set the prices", changes, done_when: "" }];
  const turns: Handler[] = [
    () => reply({ kind: "look", calls: [...list, { tool: "find", args: { text: names[0] } }] }),
    (asked) => reply({ kind: "look", calls: [open(matchIn(asked, /href="([^"]*\d\/change\/)/))] }),
    () => reply({ kind: "act", when: "now", title: "Reprice", steps }),
    (asked) => {
      const text = priceAt(0);
      const typing = {
        tool: "type_text",
        args: { ref: matchIn(asked, /"Price:" \[(e\d+)/), text },
      };
      return {
        calls: [typing, { tool: "click", args: { ref: matchIn(asked, /"Save" \[(e\d+)/) } }],
      };
    },
  ];
  return (asked, turn) =>
    turns[turn]?.(asked, turn) ??
    assert.fail(`A further request: ${asked.messages.at(-1)?.content}`);
}

/** Through the admin's own form, as the person who is logged in. */
function addProducts(tab: Page, names: string[]): Promise<void> {
  return tab.evaluate(
    async (address, names) => {
      const csrfmiddlewaretoken = /csrftoken=(\w+)/.exec(document.cookie)?.[1] ?? "";
      for (const name of names) {
        const fields = { csrfmiddlewaretoken, name, price: "5.00", stock: "1", category: "home" };
        await fetch(address, { method: "POST", body: new URLSearchParams(fields) });
      }
    },
    `${PRODUCTS}add/`,
    names,
  );
}

for (const count of process.env.COUNTERSIGN_ALL_TASKS ? [1, 3, 50] : [3]) {
  test(`${count} of the prices take ${REQUESTS} model requests`, async (t) => {
    const app = await startDjango();
    const seeded = Object.keys((await app.data()).products ?? {}).toSorted();
    const added = Array.from(
      { length: Math.max(0, count - seeded.length) },
      (_, at) => `Vase ${at}`,
    );
    const all = [...seeded, ...added];
    // They are spread over every page of the list.
    const names = all.filter((_, at) => at % Math.floor(all.length / count) === 0);
    const server = await startModel(model(app.origin, names, Math.ceil(all.length / PAGE_ROWS)));
    const folder = await mkdtemp(join(tmpdir(), "countersign-"));
    await copyExtension("chromium", server.url, folder);
    const profile = await borrow("chromium");
    t.after(async () => {
      await giveBack(profile).finally(() => Promise.all([app.close(), server.close()]));
      await rm(folder, { recursive: true, maxRetries: 5 });
    });
    const person = await Person.start(profile, folder, app, PATIENCE_MS);
    await addProducts(person.tab, added);
    const before = await app.data();

    await person.ask("Set the prices from my list");
    const card = await person.panel.text("table");
    for (const name of names.slice(0, PAGE_ROWS)) {
      assert.match(
        card,
        new RegExp(`${name}\\s+“Save”\\s+Price\\s+${before.products?.[name]?.price}`),
      );
    }
    await person.approve();

    const expected = names.map((name, at) => [`products/${name}/price`, priceAt(at)]);
    assert.deepEqual(
      [
        await person.badge(),
        person.prompts,
        differences(before, await app.data(), Object.fromEntries(expected)),
      ],
      ["Completed", [], []],
      await person.calls(),
    );
    assert.deepEqual([names.length, server.requests.length], [count, REQUESTS]);
    const sent = server.requests.map(({ body }) => JSON.stringify(body).length);
    t.diagnostic(`Characters sent: ${sent.reduce((sum, length) => sum + length)}`);
  });
}
