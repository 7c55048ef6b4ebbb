/** Modes, follow-ups, attached files and the settings that shape a request. */
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { serve } from "../support/loopback.ts";
import { download } from "./download.ts";
import {
  agent,
  click,
  done,
  finish,
  follow,
  followPlan,
  follows,
  operate,
  REQUEST,
} from "./scripts.ts";
import { World } from "./world.ts";

test("Ask only reads, and /plan in a follow-up runs nothing until that is chosen", async (t) => {
  const answer = { kind: "answer", text: "The first is **ada**, from Lisbon." };
  const world = await World.withModel(t, () => agent([answer]));
  const { panel } = world;
  await panel.press("Ask");
  await panel.shows("It changes nothing");
  // A person who declines, in a browser that asks only during a click, as Firefox does.
  await panel.page.evaluate(`{
    const { request } = chrome.permissions;
    chrome.permissions.request = async ({ origins }) => {
      chrome.permissions.request = request;
      window.asked = [window.event?.type, ...origins];
      return false;
    };
  }`);
  await panel.ask("Who is first?");
  await panel.shows("You declined access to this site", ".notice");
  assert.deepEqual(await panel.page.evaluate("window.asked"), ["click", "http://127.0.0.1/*"]);
  await panel.press("Dismiss");
  await panel.reaches("Answered");
  await panel.shows("ada", ".reply strong");
  await panel.shows("10 tokens in (4 cached), 5 out. Requests: 1", "main > .usage");
  await panel.inspect("answered");
  await panel.fill("Your follow-up", "And second?");
  await panel.press("Send");
  await panel.shows("And second?", ".now");
  await panel.reaches("Answered");
  await panel.press("Edit request");
  await panel.shows("Who is first?", ".now");
  assert.equal(await panel.value("Your follow-up"), "And second?");

  const moves = [done("read"), ...follow(0, 1), done("follow"), finish];
  world.script = agent([followPlan(world.site.origin, 1)], moves);
  await panel.fill("Your follow-up", "/plan Follow her");
  await panel.press("Send");
  await panel.reaches("Plan only");
  assert.match(JSON.stringify(world.model.requests.at(-1)?.body), /Who is first\?.*from Lisbon/);
  await panel.shows(/Who is first\?[^]*from Lisbon/, ".earlier");
  assert.doesNotMatch(await panel.text(".actions"), /Approve/);
  await panel.inspect("plan-only");
  assert.match(await download(world, "Download plan", ".md"), /Follow each person in turn/);

  await panel.press("Run this plan…");
  await panel.offers("Approve");
  assert.deepEqual(world.changes, []);
  await panel.press("Approve");
  await panel.reaches("Completed");
  assert.deepEqual(world.changes, follows(1));
  await panel.press("Details");
  await panel.reaches("Answered");
  assert.equal(await panel.value("Your follow-up"), "");
});

test("an attached file reaches the site, and a site's note reaches the model", async (t) => {
  let received = "";
  const form = await serve((request, response) => {
    void text(request).then((body) => {
      received += body;
      response.writeHead(200, { "content-type": "text/html" });
      response.end(`<form method="post" enctype="multipart/form-data">
        <label>Receipt <input type="file" name="receipt"></label><button>Send</button></form>`);
    });
  });
  t.after(() => form.close());
  const allow = [
    {
      tool: "upload",
      args: { file: "any" },
      context: { control: { equals: "Receipt" }, fields: "any" },
    },
    { tool: "click", context: { control: { equals: "Send" }, fields: "any" } },
  ];
  const upload = operate("upload", "Receipt", { file: "taxi.txt" });
  const plan = { title: "Claim", steps: [{ id: "1", action: "Send the receipt", allow }] };
  const world = await World.withModel(t, () =>
    agent([plan], [...upload, ...click("Send"), done("1"), finish]),
  );
  const { panel } = world;
  await world.tab.goto(form.origin);

  await panel.press("Settings");
  for (const [at, site, note] of [
    [0, "other.example", "Meant for elsewhere"],
    [1, form.origin, "Claims close on Friday"],
  ] as const) {
    await panel.press("Add a note");
    await panel.fill("Site", site, at);
    await panel.fill("Note", note, at);
  }
  // The browser's own prompt cannot be clicked in a test.
  await panel.page.evaluate(
    `chrome.permissions.request = async ({ origins }) => !origins.includes("<all_urls>")`,
  );
  await panel.press("Let the agent take screenshots");
  await panel.press("Save");
  await panel.shows("switch screenshots off", ".notice");
  await panel.inspect("notes");
  await panel.press("Let the agent take screenshots");
  await panel.press("Save");

  const files = { "taxi.txt": "Fare: 12 €", "spare.txt": "Spare", "big.bin": "x".repeat(20 << 20) };
  for (const [name, content] of Object.entries(files)) {
    await writeFile(join(world.folder, name), content);
  }
  await panel.attach(...Object.keys(files).map((name) => join(world.folder, name)));
  await panel.shows(/big.bin.*20 MiB/, ".notice");
  await panel.inspect("attached");
  await panel.press("Remove spare.txt");
  await world.approve("Claim my taxi");
  await panel.reaches("Completed");
  assert.equal(await panel.text(".now .files"), "taxi.txt");
  assert.match(received, /filename="taxi.txt"[^]*Fare: 12 €/);
  const planning = JSON.stringify(world.model.requests[0]?.body);
  assert.match(planning, /Claims close on Friday/);
  assert.doesNotMatch(planning, /Meant for elsewhere|spare.txt/);
});

test("the keyboard alone sends, edits and approves, and a repeated Enter approves nothing", async (t) => {
  const moves = [done("read"), ...follow(0, 3), done("follow"), finish];
  const world = await World.withModel(t, (origin) => agent([followPlan(origin, 10)], moves));
  const { panel } = world;
  const { keyboard } = panel.page;
  const strayEnter = async () => {
    await panel.offers("Approve");
    await keyboard.press("Enter");
    await keyboard.press("Space");
    assert.doesNotMatch((await world.stored("entries")).join(), /"approved"/);
  };
  await panel.tabTo("Your request");
  await keyboard.type(`${REQUEST}\n`);
  await strayEnter();

  await panel.tabTo("Edit");
  await keyboard.press("Enter");
  await panel.offers("Save as a new revision");
  await panel.tabTo("Most times");
  await keyboard.type("2");
  await panel.tabTo("Save as a new revision");
  await keyboard.press("Enter");
  await panel.shows("up to 2 times", ".changes");
  await strayEnter();

  await panel.tabTo("Approve");
  await keyboard.press("Enter");
  await panel.reaches("Completed");
  assert.deepEqual(world.changes, follows(2));
});
