/** Who may command the worker, what it may reach, and where secrets go. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { serve } from "../support/loopback.ts";
import type { Panel } from "./panel.ts";
import { agent, call, done, finish, followPlan, operate, REQUEST } from "./scripts.ts";
import { inBothBrowsers, World } from "./world.ts";

inBothBrowsers("the page script can neither send commands nor watch a session", async (world) => {
  await world.panel.press("Follow ten stargazers");
  await world.panel.offers("Approve");
  const [record = ""] = await world.stored("sessions");
  const session = (JSON.parse(record) as { data: { id: string } }).data.id;
  const revision = await world.panel.page.$eval(".small-print [title]", (it) =>
    it.getAttribute("title"),
  );

  const approve = { Do: { session, command: { Approve: { revision } }, tab: { id: 1, url: "" } } };
  // As text, since the test runner adds helpers to a nested function that the page would lack.
  const inPageScript = `async () => {
    const port = chrome.runtime.connect({ name: "${session}" });
    const watching = new Promise((resolve) => {
      port.onMessage.addListener(resolve);
      port.onDisconnect.addListener(() => resolve("disconnected"));
    });
    const approved = await chrome.runtime.sendMessage(${JSON.stringify(approve)});
    return [approved, await chrome.runtime.sendMessage("Settings"), await watching];
  }`;
  const answers = await world.panel.page.evaluate(`chrome.tabs
    .query({ active: true, currentWindow: true })
    .then(([tab]) => chrome.scripting.executeScript({ target: { tabId: tab.id }, func: ${inPageScript} }))
    .then(([frame]) => frame.result)`);
  const refusal = { error: "Only Countersign's own panel may send commands." };
  assert.deepEqual(answers, [refusal, refusal, "disconnected"]);
  assert.doesNotMatch((await world.stored("entries")).join(), /"approved"/);
});

/** The browser's own prompt cannot be clicked in a test, so this stands in for a person who says no. */
async function declineAccess(panel: Panel): Promise<() => Promise<unknown>> {
  await panel.page.evaluate(
    `chrome.permissions.request = async ({ origins }) => ((window.asked = origins), false)`,
  );
  return () => panel.page.evaluate("window.asked");
}

test("declined access approves nothing and saves nothing", async (t) => {
  const world = await World.start(t);
  const { panel } = world;
  const asked = await declineAccess(panel);
  await panel.paste({
    ...followPlan(world.site.origin, 1),
    sites: ["shop.example", "*.mail.example"],
  });
  await panel.press("Approve");
  await panel.shows("not allowed to reach the plan's sites", ".notice");
  assert.deepEqual(await asked(), [
    "https://*.mail.example/*",
    "https://shop.example/*",
    "https://www.shop.example/*",
  ]);
  await panel.reaches("Awaiting your approval");

  await panel.press("Settings");
  await panel.choose("Provider", "Hosted");
  await panel.fill("Model name", "large");
  await panel.press("Save");
  await panel.shows("not allowed to reach the model", ".notice");
  assert.deepEqual(await asked(), ["http://127.0.0.1/*"]);
  assert.deepEqual(await world.stored("settings"), []);
});

inBothBrowsers(
  "the key goes only to the model, and a typed password stays out of the journal",
  async (world, t) => {
    const form = await serve((_, response) => {
      response
        .writeHead(200, { "content-type": "text/html" })
        .end('<label>Passphrase <input type="password"></label>');
    });
    t.after(() => form.close());
    const allow = [{ tool: "type_text", context: { control: { equals: "Passphrase" } } }];
    const moves = [
      ...operate("type_text", "Passphrase", { text: "tulip-ladder" }),
      done("1"),
      finish,
    ];
    await world.useModel(
      agent([{ title: "Fill", steps: [{ id: "1", action: "Fill it in", allow }] }], moves),
    );
    const { panel } = world;
    await panel.press("Settings");
    await panel.fill("Key", "made-up-key");
    await panel.press("Save");
    await world.tab.goto(form.origin);
    await world.approve("Choose a passphrase");
    await panel.reaches("Completed");

    assert.equal(await world.tab.$eval("input", (input) => input.value), "tulip-ladder");
    assert.equal(world.model.requests[0]?.headers.authorization, "Bearer made-up-key");
    const record = [
      ...(await world.stored("entries")),
      ...(await world.stored("snapshots")),
    ].join();
    assert.doesNotMatch(record, /made-up-key|tulip-ladder/);
  },
);

test("even an unlimited grant opens only web pages, and reads only the plan's sites", async (t) => {
  const elsewhere = await serve((_, response) => void response.end("Private words"));
  t.after(() => elsewhere.close());
  const moves = [
    call("navigate", { url: "data:text/html,Hello" }),
    call("navigate", { url: elsewhere.origin }),
    call("read_page"),
    done("1"),
    finish,
  ];
  const plan = {
    title: "Roam",
    steps: [{ id: "1", action: "Roam", allow: [{ tool: "navigate", args: { url: "any" } }] }],
  };
  const world = await World.withModel(t, () => agent([plan], moves));
  const panel = await world.approve(REQUEST);
  await panel.reaches("Completed");
  const told = JSON.stringify(world.model.requests.at(-1)?.body);
  assert.match(told, /must be a whole address/);
  assert.doesNotMatch(told, /Private words/);
  assert.equal(world.tab.url(), `${elsewhere.origin}/`);
  await panel.shows("read the page", ".refused");
});
