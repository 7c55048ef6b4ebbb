/** Storage, the clock and the model's server fail in mid-run. The run says so, and can go on. */
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Answer } from "../support/model.ts";
import { writeBytes } from "./ballast.ts";
import { longTimers, moveClock } from "./clock.ts";
import {
  agent,
  done,
  finish,
  follow,
  followPlan,
  follows,
  hang,
  held,
  type Move,
  REQUEST,
} from "./scripts.ts";
import { until, World } from "./world.ts";

const DAY = 24 * 60 * 60_000;
const ROOM = 4 << 20;

/** The move that finds the nth person's button, and the one that clicks it. */
function findAndClick(nth: number): [Move, Move] {
  return follow(nth, nth + 1) as [Move, Move];
}

test("with storage exhausted no call is made, and the run goes on once there is room", async (t) => {
  const [find, click] = findAndClick(1);
  const unrecorded = held(click);
  const moves = [done("read"), ...follow(0, 1), find, unrecorded];
  moves.push(...follow(1, 3), done("follow"), finish);
  // A quota stands in for a full disk, and this permission would lift it.
  const world = await World.start(t, "chromium", [], ["unlimitedStorage"]);
  const { panel } = world;
  const client = await panel.page.createCDPSession();
  const origin = await panel.page.evaluate(() => location.origin);
  const setQuota = (quotaSize?: number) =>
    client.send("Storage.overrideQuotaForOrigin", { origin, quotaSize });
  await setQuota(ROOM);
  await world.useModel(agent([followPlan(world.site.origin, 2)], moves));
  await world.approve(REQUEST);
  await until(() => unrecorded.reached);
  const journal = await world.stored("entries");

  await setQuota(1);
  // Chromium remembers how much room there was, until a write needs more.
  assert.equal(await panel.page.evaluate(writeBytes, ROOM), "QuotaExceededError");
  await panel.press("History");
  await panel.shows("Running", ".rows");
  unrecorded.release();
  await until(() =>
    panel.page.evaluate(async () => Object.keys(await chrome.notifications.getAll()).length === 1),
  );
  // The tab is the person's again.
  await until(() =>
    panel.page.evaluate(
      async () => (await chrome.declarativeNetRequest.getSessionRules()).length === 0,
    ),
  );
  await panel.press("New");
  await panel.shows("Paused", ".rows");
  await panel.press("Follow the first stargazers");
  await panel.shows(/could not store.*\(QuotaExceededError\).*disk space/, ".callout");
  await panel.inspect("storage-full");
  assert.deepEqual(world.changes, follows(1));
  await panel.press("New");
  await panel.ask(REQUEST);
  await panel.shows(/could not store.*\(QuotaExceededError\).*disk space/, ".notice");
  assert.equal(await panel.value("Your request"), REQUEST);

  await setQuota();
  assert.deepEqual(await world.stored("entries"), journal);
  await panel.press("History");
  await panel.press("Follow the first stargazers");
  await panel.reaches("Paused");
  await panel.press("Resume");
  await panel.reaches("Completed");
  assert.deepEqual(world.changes, follows(2));
});

test("a reply that breaks off or goes silent makes no call, and the run goes on", async (t) => {
  const [find, click] = findAndClick(1);
  const cut =
    (how: Answer["cut"]): Move =>
    async (request) => ({ ...(await click(request)), cut: how });
  // The browser may drop what came before the break, and an empty reply is asked for again.
  const broken: Move = (request) => {
    moves.unshift(broken);
    return cut("break")(request);
  };
  const [mute, silent] = [hang(), held(cut("silence"))];
  const moves = [done("read"), ...follow(0, 1), find, broken, mute, find, silent];
  moves.push(...follow(1, 2), done("follow"), finish);
  const world = await World.withModel(t, (origin) => agent([followPlan(origin, 2)], moves));
  const waitOut = await longTimers(world);
  const panel = await world.approve(REQUEST);
  await panel.shows(/Running[^]*model server.*Trying again in [248] seconds/);
  moves.shift();
  silent.release();
  for (const stuck of [mute, silent]) {
    assert.deepEqual(world.changes, follows(1));
    if (stuck === silent) await panel.press("Resume");
    await until(() => stuck.reached);
    await panel.reaches("Running");
    await until(() => waitOut().then(() => world.model.openRequests() === 0));
    await panel.shows(/Paused[^]*went silent.*not stuck/);
  }
  assert.deepEqual(world.changes, follows(1));
  await panel.press("Resume");
  await panel.reaches("Completed");
  assert.deepEqual(world.changes, follows(2));
});

test("a clock set back keeps the journal in order and the counts spent, and delays nothing", async (t) => {
  const busy = held(() => ({ status: 503, body: "Busy", headers: { "retry-after": "5" } }));
  const moves = [done("read"), ...follow(0, 1), busy, ...follow(1, 3), done("follow"), finish];
  const world = await World.withModel(t, (origin) => agent([followPlan(origin, 2)], moves));
  const panel = await world.approve(REQUEST);
  await until(() => busy.reached);
  busy.release();
  await until(() => world.model.openRequests() === 0);
  await panel.reaches("Running");
  await moveClock(world, -DAY);
  await panel.reaches("Completed");
  assert.deepEqual(world.changes, follows(2));
  const lines = await world.stored("entries");
  const times = lines.map((line) => (JSON.parse(line) as { entry: { at: number } }).entry.at);
  assert.deepEqual(
    times,
    times.toSorted((one, other) => one - other),
  );
});

test("a worker that stops before it answers the panel is explained, and can be asked again", async (t) => {
  const stuck = hang();
  const world = await World.withModel(t, () => stuck);
  const { panel } = world;
  await panel.press("Settings");
  await panel.press("Test connection");
  await until(() => stuck.reached);
  await world.stopWorker();
  await panel.shows(/restarted Countersign.*try again/, ".finding");
  world.script = () => ({ content: "OK" });
  await panel.press("Test connection");
  await panel.shows("The model answered", ".finding");
});
