import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test, type TestContext } from "node:test";
import axe from "axe-core";
import { PEOPLE } from "../../examples/site/repository.ts";
import type { ObserveRequest } from "../../extension/page/messages.ts";
import { on, openSite, outline, page, run, script } from "./harness.ts";

interface Step {
  check?: { url?: string; text?: string };
  calls: (ObserveRequest & { fields?: Record<string, string> })[];
}

async function runExample(t: TestContext, name: string) {
  const site = await openSite(t, "/");
  const text = await readFile(new URL(`../../examples/${name}.json`, import.meta.url), "utf8");
  const plan = JSON.parse(text.replaceAll("http://127.0.0.1:8765", site.origin));
  for (const { calls, check } of plan.steps as Step[]) {
    for (const { fields, ...call } of calls) {
      if (call.tool === "navigate") await page.goto(String(call.args?.url));
      else if (fields) assert.deepEqual((await run(call)).context.fields, fields);
      else await run(call);
    }
    // A scripted send shows its result only when the server has answered.
    if (check?.text) await page.waitForSelector(`::-p-text(${check.text})`);
    const shown = await script("snapshot");
    if (check?.url) assert.ok(shown.url.startsWith(check.url), shown.url);
    if (check?.text) assert.ok(shown.text.includes(check.text), shown.text);
  }
  return site;
}

test("follow-stargazers follows exactly the first ten", async (t) => {
  const { changes } = await runExample(t, "follow-stargazers");
  const expected = PEOPLE.slice(0, 10).map((name) => `/users/${name}/follow`);
  assert.deepEqual(
    changes.map(({ path }) => path),
    expected,
  );
  assert.match(await outline(), /button "Unfollow dennis".*button "Follow frances"/s);
});

test("inbox-reply sends one message", async (t) => {
  const { changes } = await runExample(t, "inbox-reply");
  const body = {
    to: "grace@example.com",
    subject: "Re: Lunch next week",
    body: "Tuesday works for me. See you at noon!",
  };
  assert.deepEqual(changes, [{ method: "POST", path: "/inbox/send", body }]);
});

test("shop-basket adds two notebooks, and paying then shows no card value", async (t) => {
  const { changes } = await runExample(t, "shop-basket");
  const body = { product: "notebook", quantity: "2" };
  assert.deepEqual(changes, [{ method: "POST", path: "/shop/basket", body }]);

  await run(on("click", "link", "Go to checkout"));
  const address = { "Full name": "Ada King", Address: "1 High Street", Postcode: "N1 1AA" };
  const card = {
    "Card number": "4242 4242 4242 4242",
    "Expiry date": "12/39",
    "Security code": "987",
  };
  for (const [name, text] of Object.entries({ ...address, ...card })) {
    const typed = await run(on("type_text", "textbox", name, { text }));
    assert.equal(typed.context.secret, name in card ? true : undefined);
  }
  assert.doesNotMatch(await outline(), /4242 |12\/39|"987"/);
  const { context } = await run(on("click", "button", "Pay"));
  const masked = Object.fromEntries(Object.keys(card).map((name) => [name, "••••••••"]));
  assert.deepEqual(context.fields, { ...address, ...masked });
  assert.doesNotMatch(JSON.stringify(context.inputs), /4242 |12\/39|"987"/);
  assert.equal(new URLSearchParams(changes[1]?.body).get("card"), card["Card number"]);
  assert.match((await script("snapshot")).text, /Order placed/);
});

test("the site records a post with no CSRF token, and refuses it", async (t) => {
  const { origin, changes } = await openSite(t, "/");
  assert.equal((await fetch(`${origin}/users/ada/follow`, { method: "POST" })).status, 403);
  assert.equal(changes.length, 1);
  assert.match(await (await fetch(`${origin}/acme/widget/stargazers`)).text(), /"Follow ada"/);
});

test("the site has no accessibility violation, and keeps a query as text", async (t) => {
  const { origin } = await openSite(t, "/shop?q=<b>x");
  assert.match((await script("snapshot")).text, /Results for “<b>x”/);
  for (const path of ["/", "/acme/widget/stargazers", "/shop", "/inbox/1"]) {
    await page.goto(origin + path);
    const found = await page.evaluate(
      `${axe.source}; axe.run().then((r) => r.violations.map((v) => v.id))`,
    );
    assert.deepEqual(found, [], path);
  }
});
