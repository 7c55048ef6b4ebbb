/** What an earlier version stored must still open. If this fails, mend the code and never the fixture. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { moveClock } from "./clock.ts";
import { readSample, replaceStoredData } from "./sample.ts";
import { agent, call, done, finish } from "./scripts.ts";
import { World } from "./world.ts";

test("everything stored in format 1 opens whole, and its paused run goes on", async (t) => {
  const world = await World.start(t);
  const sample = await readSample(world.model.url);
  await world.panel.page.evaluate(replaceStoredData, sample);
  await world.stopWorker();
  assert.equal((await world.stored("entries")).length, sample.tables.entries?.length);
  await world.closePanel();
  const panel = await world.openPanel();
  const open = async (title: string) => {
    await panel.press("History");
    await panel.press(title);
  };

  await panel.reaches("Completed");
  await moveClock(world, Date.parse(sample.now) - Date.now());
  await panel.shows(/All done[^]*Follow alan[^]*Changes made \(2\)[^]*ada\s+Done\s+grace\s+Done/);
  assert.equal(await panel.text(".now .files"), "taxi.txt");
  assert.equal(await panel.value("Your follow-up"), "Now unfollow them");
  await panel.press("Journal");
  await panel.shows(/approved[^]*completed/, ".journal");
  // A clone reads the files themselves, and stores them anew.
  await panel.press("Clone");
  await panel.reaches("Awaiting your approval");
  const files = await world.stored("attachments");
  assert.equal(
    files.filter((file) => file.includes(Buffer.from("Fare: 12 €").toString("base64"))).length,
    2,
  );

  await panel.press("Schedules");
  await panel.shows(/Count the stargazers[^]*03:17[^]*2100[^]*Completed/, ".scheduled");
  await panel.offers("Run now");

  await open("Edited in the form");
  assert.equal(await panel.value("Title"), "A new title");
  await open("Edited as text");
  assert.match(
    await panel.value("The plan as Markdown"),
    /Follow each person in turn[^]*A new line/,
  );
  await open("Commented on");
  assert.equal(await panel.value("What should be different?"), "Make it three");
  assert.equal(await panel.value("Your comment"), "Skip bots");

  await panel.press("New");
  assert.equal(await panel.value("Your request"), "An unsent request");
  assert.equal(await panel.text(".switch :has(> :checked)"), "Ask");
  // It is drawn once the worker has answered.
  await panel.page.waitForSelector("details textarea");
  assert.equal(await panel.page.$eval("details textarea", (box) => box.value), "# An unsent plan");

  await panel.press("Settings");
  for (const [label, value] of Object.entries({
    Address: world.model.url,
    Key: "sample-key",
    "Context window": "32000",
    Site: "shop.example",
    Note: "Claims close on Friday",
    "Days until": "45",
    "Idle minutes": "20",
  })) {
    assert.equal(await panel.value(label), value);
  }

  await open("Look people up");
  await panel.reaches("Paused");
  await panel.shows(/first city\s+Lisbon/, ".scratchpad");
  await panel.shows(/ada\s+Done\s+Lisbon\s+grace\s+Skipped\s+alan\s+Pending/, ".ledger");
  assert.equal(world.model.requests.length, 0);
  world.script = agent(
    [],
    [call("update_ledger", { items: ["alan"], status: "processed" }), done("1"), finish],
  );
  await panel.press("Resume");
  await panel.reaches("Partly done");
  const [resumed] = world.model.requests;
  assert.equal(resumed?.headers.authorization, "Bearer sample-key");
  assert.ok(
    resumed.body.messages.some(({ role }) => role === "tool"),
    "The conversation was lost",
  );
  assert.equal(await panel.text(".notice"), "");
});

test("a draft that cannot be read or saved is reported, and is not lost", async (t) => {
  const world = await World.start(t);
  const [box, damaged] = ["Your request", '"Half a dra'];
  await world.panel.page.evaluate((text) => localStorage.setItem("1:request", text), damaged);
  await world.closePanel();
  const panel = await world.openPanel();
  const stored = () => panel.page.evaluate(() => localStorage.getItem("1:request"));
  await panel.shows("A saved draft cannot be read. It is kept");
  assert.equal(await stored(), damaged);

  await panel.page.evaluate(() => {
    for (let size = 1 << 24; size > 0; size >>= 1) {
      try {
        localStorage.setItem("ballast", (localStorage.getItem("ballast") ?? "") + "x".repeat(size));
      } catch {
        // Too much for the room that is left, so half is tried.
      }
    }
  });
  const request = "More words than there is room for";
  await panel.fill(box, request);
  await panel.shows(/Your draft cannot be saved \(.*quota/);
  assert.equal(await panel.value(box), request);
  await panel.inspect("draft-unsaved");
});
