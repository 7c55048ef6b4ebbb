/** What a person can do with a proposal before approving it. */
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  agent,
  done,
  finish,
  follow,
  followPlan,
  follows,
  hang,
  reply,
  REQUEST,
} from "./scripts.ts";
import { until, World } from "./world.ts";

test("an edit survives closing the panel, and the edited plan is the one enforced", async (t) => {
  const moves = [done("read"), ...follow(0, 3), done("follow"), finish];
  const world = await World.withModel(t, (origin) => agent([followPlan(origin, 10)], moves));
  await world.panel.ask(REQUEST);
  await world.panel.press("Edit");
  await world.panel.fill("What it does", "Follow two people", 1);
  await world.panel.fill("Most times", "two");
  await world.panel.press("May click the link");
  await world.panel.inspect("editor");
  await world.closePanel();

  const panel = await world.openPanel();
  await panel.press("Save as a new revision");
  await panel.shows("whole number", ".notice");
  await panel.fill("Most times", "2");
  await panel.press("Save as a new revision");
  await panel.shows(/up to 10 times[^]*up to 2 times/, ".changes");
  assert.doesNotMatch(await panel.text(".changes"), /Allows more/);
  assert.doesNotMatch(await panel.text(".card"), /Next/);
  await panel.inspect("edited");
  await panel.press("Approve");
  await panel.reaches("Completed");
  assert.deepEqual(world.changes, follows(2));
  await panel.shows("Follow two people", ".report");
});

test("steps are added, moved and removed, and a schedule is dropped", async (t) => {
  const { panel, site } = await World.start(t);
  const steps = ["One", "Two", "Three"].map((action) => ({ id: action, action }));
  const schedule = { kind: "calendar", cron: "0 9 * * MON", zone: "Europe/Lisbon" };
  await panel.paste({ title: "Count", sites: [site.origin], steps, schedule });
  await panel.shows("remove the schedule", ".card");
  await panel.inspect("obstacle");
  await panel.press("Edit");
  await panel.press("Remove", 0);
  await panel.press("Add a step");
  await panel.fill("What it does", "Four", 2);
  await panel.press("Move up", 2);
  await panel.press("Keep this schedule");
  await panel.press("Save as a new revision");
  await panel.offers("Approve");
  assert.equal(await panel.text(".steps summary"), "Two\nFour\nThree");
});

test("editing as Markdown marks what was widened, and the result can be exported", async (t) => {
  const world = await World.start(t);
  const { panel } = world;
  await panel.paste(followPlan(world.site.origin, 7));
  await panel.press("Edit");
  await panel.press("Edit as Markdown");
  const text = await panel.value("The plan as Markdown");
  await panel.inspect("markdown");
  await panel.fill("The plan as Markdown", text.replace(/(max_calls"?: ?)7/, "$19"));
  await panel.press("Save as a new revision");
  await panel.shows(/Allows more[^]*up to 9 times/, ".changes");

  const client = await world.browser.target().createCDPSession();
  await client.send("Browser.setDownloadBehavior", {
    behavior: "allow",
    downloadPath: world.folder,
  });
  await panel.press("Export");
  await panel.press("Download");
  const name = "plan-follow-the-first-stargazers.json";
  await until(() => readdirSync(world.folder).includes(name));
  assert.match(readFileSync(join(world.folder, name), "utf8"), /"max_calls": 9/);
});

test("answers and feedback lead to a new proposal, never to approval", async (t) => {
  const questions = [
    { text: "Which end of the list?", options: ["Newest", "Oldest"], recommended: "Newest" },
  ];
  const world = await World.withModel(t, (origin) =>
    agent([{ kind: "ask", questions }, followPlan(origin, 10), followPlan(origin, 3)]),
  );
  const { panel } = world;
  const lastPrompt = () => JSON.stringify(world.model.requests.at(-1)?.body.messages);
  await panel.ask(REQUEST);
  await panel.press("Oldest");
  await panel.inspect("questions");
  await panel.press("Send answers");
  await panel.reaches("Awaiting your approval");
  assert.match(lastPrompt(), /said: Oldest/);

  await panel.press("Ask for changes or reject");
  await panel.fill("What should be different?", "Three is enough");
  assert.doesNotMatch(await panel.text(".actions"), /Approve/);
  await panel.inspect("feedback");
  await panel.press("Ask for changes");
  await panel.shows("up to 3 times", ".changes");
  assert.match(lastPrompt(), /Three is enough/);
  await panel.press("Ask for changes or reject");
  await panel.press("Reject");
  await panel.reaches("Rejected");
  assert.deepEqual(world.changes, []);

  await panel.press("History");
  await panel.shows("Rejected", ".row");
  await panel.inspect("history");
  await panel.press("Follow the first stargazers");
  await panel.press("Revisions (2)");
  await panel.press("Revision 1, by the planner");
  await panel.shows("up to 10 times", ".folds .card");
  await panel.press("Revision 1, by the planner");
  await panel.press("Journal");
  await panel.shows(/started[^]*Three is enough[^]*rejected/, ".journal");
  await panel.inspect("record");
});

test("an opened plan is scoped and critiqued, and the advice is drawn as inert text", async (t) => {
  const scoping = { steps: [{ id: "1", uses: [{ tool: "click", target: "Follow", times: 2 }] }] };
  const world = await World.withModel(t, (origin) => (_, turn) => {
    const advice = `- **Narrow** it <img src="${origin}/a"> ![b](${origin}/b)\n- [c](javascript:void(0))`;
    return turn === 0 ? reply(scoping) : { content: advice };
  });
  const { panel } = world;
  await panel.paste({
    title: "Follow",
    sites: [world.site.origin],
    steps: [{ id: "1", action: "Follow two people" }],
  });
  await panel.press("Scope");
  await panel.shows(/Allows more[^]*Follow/, ".changes");
  await panel.press("Critique");
  await panel.shows("Narrow", ".markdown li strong");
  assert.match(await panel.text(".markdown"), /<img src=/);
  assert.equal((await panel.page.$$("main :is(img, a, script)")).length, 0);
  await panel.offers("Approve");
  await panel.inspect("critique");
  assert.deepEqual(world.changes, []);
});

test("a click just as the card appears or changes does not approve it", async (t) => {
  const world = await World.withModel(t, (origin) => agent([followPlan(origin, 2)]));
  const { panel } = world;
  // Clicks Approve as soon as each new revision is on the card.
  await panel.page.evaluate(() => {
    new MutationObserver(() => {
      const revision = document.querySelector(".small-print")?.textContent;
      const approve = [...document.querySelectorAll("button")].find(
        (it) => it.textContent === "Approve",
      );
      if (!approve || !revision || revision === document.body.dataset.clicked) return;
      document.body.dataset.clicked = revision;
      approve.click();
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  const clicked = () => panel.page.evaluate(() => document.body.dataset.clicked);
  await panel.paste({
    title: "Follow",
    sites: [world.site.origin],
    steps: [{ id: "1", action: "Follow" }],
  });
  await panel.offers("Approve");
  const first = await clicked();
  world.script = agent([
    { steps: [{ id: "1", uses: [{ tool: "click", target: "Follow", times: 2 }] }] },
  ]);
  await panel.press("Scope");
  await panel.shows("Allows more");
  await panel.offers("Approve");
  assert.ok(first);
  assert.notEqual(await clicked(), first);
  assert.doesNotMatch((await world.stored("entries")).join(), /"approved"/);
});

test("Cancel ends a request that the planner has yet to answer", async (t) => {
  const stuck = hang();
  const world = await World.withModel(t, () => stuck);
  await world.panel.ask(REQUEST);
  await until(() => stuck.reached);
  await world.panel.shows("The model is working");
  await world.panel.inspect("planning");
  await world.panel.press("Cancel");
  await world.panel.reaches("Cancelled");
  await until(() => world.model.openRequests() === 0);
  assert.equal(world.model.requests.length, 1);
});

test("a plan of a hundred steps fits the panel, with Approve in reach", async (t) => {
  const { panel, site } = await World.start(t);
  const steps = Array.from({ length: 100 }, (_, at) => ({
    id: `${at}`,
    action: `Look at ${"x".repeat(at)}`,
  }));
  await panel.paste({ title: "Many steps", sites: [site.origin], steps });
  await panel.offers("Approve");
  assert.equal((await panel.page.$$(".steps > li")).length, 100);
  assert.ok(await (await panel.page.$(".actions .primary"))?.isIntersectingViewport());
  await panel.inspect("long");
});
