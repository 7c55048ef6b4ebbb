/** The panel's part in memory, routines and schedules. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { download } from "./download.ts";
import { agent, call, done, finish, follow, follows, hang, held, REQUEST } from "./scripts.ts";
import { until, World } from "./world.ts";

const FOLLOW = { tool: "click", max_calls: 2, context: { control: { starts_with: "Follow" } } };

test("the ledger is live on every page, a check is vouched for, and the outcome is partial", async (t) => {
  const items = Array.from({ length: 60 }, (_, at) => `person ${at + 1}`);
  const plan = {
    title: "Look people up",
    steps: [{ id: "1", action: "Note each city", check: { text: "Words that never show" } }],
    memory: {
      scratchpad: ["first city"],
      ledger: { action: "look up", expected: 60, items, fields: ["city"] },
    },
  };
  const [first, second] = [hang(), hang()];
  const moves = [
    call("remember", { name: "first city", value: "Lisbon" }),
    call("update_ledger", {
      items: items.slice(0, 55),
      status: "processed",
      fields: { city: "=1+1" },
    }),
    first,
    call("update_ledger", { items: items.slice(55), status: "skipped" }),
    second,
    done("1"),
    finish,
  ];
  const world = await World.withModel(t, () => agent([plan], moves));
  const { panel } = world;
  await panel.ask("Look up everyone");
  await panel.press("Model and memory for this run");
  await panel.press("Only the plan and its findings");
  await panel.inspect("start-options");
  await panel.press("Approve");
  await until(() => first.reached);
  const [planning, running] = world.model.requests.map(({ body }) => JSON.stringify(body));
  assert.match(planning ?? "", /Follow ada/);
  assert.doesNotMatch(running ?? "Follow ada", /Follow ada/, "A fresh start leaves out the page");

  await panel.shows(/first city\s+Lisbon/, ".scratchpad");
  await panel.shows(/55 of 60 settled[^]*person 50\s+Done\s+=1\+1/, ".ledger");
  await panel.press("Next");
  await panel.shows(/person 60\s+Pending[^]*51–60 of 60/, ".ledger");
  await panel.inspect("ledger");
  await panel.press("Pause");
  await panel.press("Resume");
  await panel.shows(/person 60\s+Skipped/, ".ledger");
  await until(() => second.reached);

  await panel.press("Pause");
  await panel.offers("Resume");
  await panel.offers("I have checked this myself");
  await panel.inspect("vouch");
  await panel.press("I have checked this myself");
  await panel.shows("Confirmed by", ".report");
  await panel.press("Resume");
  await panel.reaches("Partly done");
  await panel.inspect("partial");
  const csv = await download(world, "Export as CSV", ".csv");
  assert.match(csv, /"person 1","processed","0","'=1\+1"[^]*"person 60","skipped"/);
  assert.deepEqual(world.changes, []);
});

test("a run is saved as a routine, given a schedule, run, paused and revoked", async (t) => {
  const plan = { title: "Follow two", steps: [{ id: "1", action: "Follow", allow: [FOLLOW] }] };
  const world = await World.withModel(t, () => agent([plan], [...follow(0, 2), done("1"), finish]));
  const panel = await world.approve(REQUEST);
  await panel.press("Save as routine");
  await panel.press("Hand that step to the model");
  await panel.inspect("routine");
  await panel.press("Review routine");
  await panel.shows(/Follow ada[^]*Follow grace[^]*if the page has changed/, ".steps");
  await panel.press("History");
  await panel.shows("Completed", ".rows");
  await panel.press("Follow two");
  await panel.press("Save as routine");
  await panel.press("Review routine");
  await panel.offers("Approve");
  assert.doesNotMatch(await panel.text(".steps"), /if the page has changed/);

  await panel.press("Edit");
  await panel.choose("Runs", "Once, at a set time");
  await panel.fill("Date and time", "2001-01-01T09:00");
  await panel.shows("later time", ".preview");
  await panel.choose("Runs", "On a weekday of the month");
  await panel.press("Last");
  await panel.choose("Day of the week", "Fri");
  await panel.press("Repeat during the day");
  await panel.fill("To", "12:00");
  await panel.shows(/last Fri of each month, every 1 hour from 09:00 to 12:00/, ".preview");
  await panel.inspect("schedule-window");
  await panel.press("Repeat during the day");
  await panel.choose("Runs", "On days of the week");
  await panel.press("Sun");
  await panel.fill("Time of day", "03:17");
  await panel.fill("Time zone", "Asia/Tokyo");
  await panel.press("More options");
  await panel.fill("Most runs", "8");
  await panel.shows(/Sun at 03:17[^]*Asia\/Tokyo[^]*At most 8 runs/, ".preview");
  await panel.inspect("schedule-editor");
  await panel.press("Save as a new revision");
  await panel.shows(/When\s+Every.*Sun at 03:17[^]*unless you revoke/, "article.card");
  await panel.inspect("schedule-card");
  await panel.press("Approve");
  await panel.reaches("Scheduled");
  await panel.shows(/Next run\s+\w+ \d+[^]*Approval ends/, ".standing");
  assert.deepEqual(world.changes, follows(2));

  for (const name of ["ada", "grace"]) {
    await Promise.all([
      world.tab.waitForNavigation(),
      world.tab.click(`[aria-label="Unfollow ${name}"]`),
    ]);
  }
  const [changes, asked] = [world.changes.length, world.model.requests.length];
  await panel.press("Run now");
  await panel.shows(/Completed[^]*Started by you/, ".results");
  assert.deepEqual(world.changes.slice(changes), follows(2));
  assert.equal(world.model.requests.length, asked);
  await panel.inspect("scheduled");

  await panel.press("Schedules");
  await panel.shows(/Follow two[^]*Sun at 03:17[^]*Completed/, ".scheduled");
  await panel.press("Pause");
  await panel.shows(/Paused[^]*None planned/, ".scheduled");
  await panel.press("Resume");
  await panel.offers("Run now");
  await panel.inspect("schedules");
  await panel.press("Revoke");
  await panel.inspect("revoke");
  await panel.press("Revoke approval");
  await panel.shows("Nothing is scheduled");
});

test("stopping one run keeps its schedule", async (t) => {
  const stuck = hang();
  const world = await World.withModel(t, () => agent([], [...follow(0, 1), stuck]));
  const { panel } = world;
  await panel.paste({
    title: "Follow newcomers",
    sites: [world.site.origin],
    steps: [{ id: "1", action: "Follow", allow: [FOLLOW] }],
    schedule: { kind: "calendar", cron: "17 3 1 * *", zone: "Asia/Tokyo" },
  });
  await panel.press("Approve");
  await panel.press("Run now");
  await until(() => stuck.reached);
  await panel.offers("Stop this run");
  await panel.inspect("scheduled-running");
  await panel.press("Stop this run");
  await panel.reaches("Scheduled");
  await panel.shows("Stopped", ".results");
  await until(() => world.model.openRequests() === 0);
  assert.deepEqual(world.changes, follows(1));
});

test("a monitor runs under its draft, is amended for one run, and stays in view until it is seen", async (t) => {
  const met = held(call("condition_met"));
  const amend = call("request_amendment", { reason: "Ada is new" });
  const noted = call("update_ledger", { items: ["first run"], status: "processed" });
  const moves = [...follow(0, 1), amend, noted, done("1"), finish, met, done("1"), finish];
  const world = await World.withModel(t, () => agent([], moves));
  const { panel } = world;
  const badgeIs = (text: string) =>
    until(async () => (await panel.page.evaluate("chrome.action.getBadgeText({})")) === text);
  await panel.paste({
    title: "Watch the stars",
    sites: [world.site.origin],
    steps: [{ id: "1", action: "Count them" }],
    memory: { carry: { stars: "number" }, ledger: { action: "count" } },
    schedule: { kind: "calendar", cron: "17 3 1 * *", zone: "Asia/Tokyo", watch_for: "a new star" },
  });
  await panel.shows("Hands to the next run: stars, a number");
  await panel.press("Approve");
  await panel.reaches("Scheduled");
  await panel.press("Edit");
  await panel.fill("Title", "Watch the forks");
  await panel.press("Save as a new revision");
  await panel.shows("Revision 1 stays approved");
  await panel.inspect("schedule-draft");

  await panel.press("Schedules");
  await panel.press("Run now");
  await panel.press("Watch the stars");
  await panel.offers("Approve for all later runs");
  await panel.inspect("schedule-amendment");
  await panel.press("Approve for this run");
  await panel.shows(/Revision 1 stays approved[^]*Watch the forks/);
  await panel.press("Keep the approved plan");
  await panel.reaches("Scheduled");
  await panel.press("Run now");
  await until(() => met.reached);
  await panel.press("History");
  met.release();
  await badgeIs("1");
  await world.stopWorker();
  await panel.press("New");
  await panel.shows(/News from your monitors\s+Watch the stars[^]*Condition met/);
  await panel.inspect("monitor-news");
  await panel.press("Watch the stars");
  await badgeIs("");

  await panel.press("Report", 1);
  await panel.shows(/Run 1[^]*Approved for this run only[^]*first run/);
  await panel.inspect("past-run");
  assert.match(await download(world, "Export as CSV", ".csv"), /"ada",.*"done"/);
  await panel.press("Later run");
  await panel.shows(/Run 2[^]*Condition met/);
  assert.deepEqual(world.changes, follows(1));
});
