/** The worker or the browser can stop at any moment, and what was stored may be damaged. */
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  agent,
  call,
  done,
  finish,
  follow,
  followPlan,
  follows,
  hang,
  REQUEST,
} from "./scripts.ts";
import { inBothBrowsers, until, World } from "./world.ts";

inBothBrowsers(
  "a stopped worker loses neither a card nor the run, and repeats nothing",
  async (world) => {
    const stuck = hang();
    const amend = call("request_amendment", { reason: "One more" });
    const moves = [
      done("read"),
      ...follow(0, 2),
      stuck,
      ...follow(2, 5),
      amend,
      done("follow"),
      finish,
    ];
    await world.useModel(agent([followPlan(world.site.origin, 4)], moves));
    const { panel } = world;
    await panel.ask(REQUEST);
    await panel.reaches("Awaiting your approval");
    await world.stopWorker();
    await panel.press("Approve");
    await until(() => stuck.reached);
    await world.stopWorker();
    await panel.shows("One more", ".waiting");
    assert.deepEqual(world.changes, follows(4));
    await world.stopWorker();
    await panel.press("Allow once");
    await panel.reaches("Completed");
    assert.deepEqual(world.changes, follows(5));
  },
);

test("a worker stopped among exact calls makes none of them twice", async (t) => {
  const world = await World.start(t);
  await world.panel.press("Follow ten stargazers");
  await world.panel.press("Approve");
  await until(() => world.changes.length >= 2);
  await world.stopWorker();
  await world.panel.shows(/Completed|Partly done/, ".status");
  // Stopped during a call, its row is unknown and the others go on.
  const lost = (await world.panel.text(".status")).includes("Partly done");
  assert.deepEqual(world.changes, [...new Set(world.changes)]);
  const missing = follows(10).filter((path) => !world.changes.includes(path));
  assert.ok(missing.length <= (lost ? 1 : 0), `never made: ${missing.join(", ")}`);
  if (lost) await world.panel.shows("Unknown: 1", ".report");
});

inBothBrowsers(
  "after a restart of the browser, the run is paused, and Resume opens its page again",
  async (world) => {
    const stuck = hang();
    const moves = [done("read"), ...follow(0, 1), stuck, ...follow(1, 3), done("follow"), finish];
    await world.useModel(agent([followPlan(world.site.origin, 2)], moves));
    await world.approve(REQUEST);
    await until(() => stuck.reached);
    const asked = world.model.requests.length;
    const panel = await world.restartBrowser();
    await panel.press("History");
    await panel.press("Follow the first stargazers");
    await panel.reaches("Paused");
    await panel.offers("Resume");
    assert.equal(world.model.requests.length, asked);
    await world.tab.goto("about:blank");
    await panel.press("Resume");
    await panel.reaches("Completed");
    assert.deepEqual(world.changes, follows(2));
  },
);

test("an edited journal and newer settings are refused, and left alone", async (t) => {
  const world = await World.withModel(t, (origin) => agent([followPlan(origin, 2)]));
  const { panel } = world;
  await panel.ask(REQUEST);
  await panel.reaches("Awaiting your approval");
  await world.rewrite("entries", '"max_calls":2', '"max_calls":20');
  const edited = await world.stored("entries");
  await world.stopWorker();
  await panel.shows(/cannot be trusted.*edited/);
  assert.doesNotMatch(await panel.text(), /Approve/);
  assert.deepEqual(await world.stored("entries"), edited);

  await world.rewrite("settings", '"format":1', '"format":2');
  await panel.press("Settings");
  await panel.shows(/format 2.*update Countersign/, ".notice");
  assert.match((await world.stored("settings")).join(), /"format":2/);
});
