/** What a person can do with a proposal before approving it. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { moveClock } from "./clock.ts";
import { download } from "./download.ts";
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
import { usuallyInChromium, until, World } from "./world.ts";

usuallyInChromium("an edit survives closing the panel, and is what is enforced", async (world) => {
  const moves = [done("read"), ...follow(0, 3), done("follow"), finish];
  await world.useModel(agent([followPlan(world.site.origin, 10)], moves));
  await world.panel.ask(REQUEST);
  await world.panel.press("Edit");
  await world.panel.fill("What it does", "Follow two people", 1);
  await world.panel.fill("Most times", "two");
  await world.panel.press("May click the link");
  await world.panel.inspect("editor");
  await world.closePanel();

  const panel = await world.openPanel();
  await panel.shows("Edit as Markdown", "button:disabled");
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

test("the form changes steps, sites, amounts and memory, and drops a schedule", async (t) => {
  const { panel } = await World.start(t);
  const pay = {
    tool: "type_text",
    args: { text: { max: 100, total: 250 } },
    context: { url: { site: "shop.example" } },
  };
  const steps = ["One", "Two", "Three"].map((action) => ({ id: action, action }));
  const schedule = { kind: "calendar", cron: "0 9 * * MON", zone: "Europe/Lisbon" };
  const sites = ["shop.example", "mail.example"];
  await panel.paste({ title: "Count", sites, steps, allow: [pay], schedule });
  await panel.press("Edit");
  await panel.press("Remove", 0);
  await panel.press("Add a step");
  await panel.fill("What it does", "Four", 2);
  await panel.press("Move up", 2);
  await panel.fill("Sites, one a line", "shop.example");
  await panel.fill("Only on", "https://shop.example/cart");
  await panel.fill("Most “text” at a time", "20");
  await panel.fill("Most “text” in total", "40");
  await panel.fill("Facts to keep", "the order number");
  await panel.fill("Keep a ledger of this action", "pay");
  await panel.fill("Items expected", "2");
  await panel.choose("Runs", "Once, on approval");
  await panel.inspect("editor-limits");
  await panel.press("Save as a new revision");
  await panel.offers("Approve");
  assert.equal(await panel.text(".steps summary"), "Two\nFour\nThree");
  const card = await panel.text("article.card");
  assert.match(card, /shop.example\/cart.*0 to 20, 40 in total/);
  assert.match(card, /ledger of 2 items: pay[^]*the order number[^]*Runs once/);
  assert.doesNotMatch(card, /mail.example/);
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

  await panel.press("Export");
  const name = "plan-follow-the-first-stargazers.json";
  assert.match(await download(world, "Download", name), /"max_calls": 9/);
});

usuallyInChromium(
  "answers and comments lead to a new proposal, never to approval",
  async (world) => {
    const questions = [
      { text: "Which end of the list?", options: ["Newest", "Oldest"], recommended: "Newest" },
    ];
    const plans = [10, 5, 3].map((count) => followPlan(world.site.origin, count));
    const moves = [done("read"), ...follow(0, 4), done("follow"), finish];
    await world.useModel(agent([{ kind: "ask", questions }, ...plans], moves));
    let { panel } = world;
    const lastPrompt = () => JSON.stringify(world.model.requests.at(-1)?.body.messages);
    await panel.ask(REQUEST);
    await panel.press("Oldest");
    await panel.inspect("questions");
    await panel.press("Send answers");
    await panel.reaches("Awaiting your approval");
    assert.match(lastPrompt(), /said: Oldest/);

    await panel.press("Follow each person in turn");
    await panel.press("Comment on this step");
    await panel.fill("Your comment", "Half as many");
    await world.closePanel();
    panel = await world.openPanel();
    assert.equal(await panel.value("Your comment"), "Half as many");
    assert.doesNotMatch(await panel.text(".actions"), /Approve/);
    await panel.inspect("comment");
    await panel.press("Ask for changes");
    await panel.shows("up to 5 times", ".changes");
    assert.match(lastPrompt(), /follow.{1,80}Half as many/i);

    await panel.press("Ask for changes or reject");
    await panel.fill("What should be different?", "Three is enough");
    await panel.press("Ask for changes");
    await panel.shows(/up to 5 times[^]*up to 3 times/, ".changes");
    assert.match(lastPrompt(), /Three is enough/);
    await panel.choose("Compare with", "Revision 1, by the planner");
    await panel.shows(/up to 10 times[^]*up to 3 times/, ".changes");
    await panel.inspect("compared");
    assert.deepEqual(world.changes, []);
    await panel.press("Approve");
    await panel.reaches("Completed");
    assert.deepEqual(world.changes, follows(3));
  },
);

test("a plan that is too old to approve can be edited into a new revision", async (t) => {
  const world = await World.start(t);
  const { panel } = world;
  await panel.paste(followPlan(world.site.origin, 10));
  await panel.offers("Approve");
  await moveClock(world, 31 * 24 * 60 * 60 * 1000);
  await panel.press("Approve");
  await panel.reaches("Too old to approve");
  await panel.inspect("stale");
  await panel.press("Edit");
  await panel.fill("Most times", "2");
  await panel.press("Save as a new revision");
  await panel.shows(/up to 10 times[^]*up to 2 times/, ".changes");
  await panel.offers("Approve");
  assert.deepEqual(world.changes, []);
});

test("a rejected plan keeps its record in the history, until it is deleted", async (t) => {
  const world = await World.start(t);
  const { panel } = world;
  await panel.press("Reply to Grace");
  await panel.offers("Approve");
  await panel.press("New");
  await panel.paste(followPlan(world.site.origin, 10));
  await panel.press("Ask for changes or reject");
  await panel.fill("What should be different?", "Too many");
  await panel.press("Reject");
  await panel.reaches("Rejected");
  await panel.press("Revisions (1)");
  await panel.press("Revision 1, by you");
  await panel.shows("up to 10 times", ".folds .card");
  await panel.press("Revision 1, by you");
  await panel.press("Journal");
  await panel.shows(/started[^]*rejected[^]*Too many/, ".journal");
  await panel.inspect("record");
  await panel.fill("Your follow-up", "Unsent words");

  await panel.press("History");
  await panel.shows(/Rejected[^]*Reply to Grace/, ".rows");
  await panel.press("Delete Follow the first stargazers");
  await panel.inspect("history");
  await panel.press("Keep");
  await panel.page.waitForSelector(".deletable > .icon:focus");
  await panel.fill("Search", "no such thing");
  await panel.shows("Nothing matches");
  await panel.fill("Search", "STARGAZERS follow");
  await panel.shows("Rejected", ".rows");
  assert.doesNotMatch(await panel.text(".rows"), /Grace/);
  await panel.press("Delete Follow the first stargazers");
  await panel.press("Delete");
  await panel.shows("Nothing matches");
  const left = (await world.stored("entries")).join();
  assert.match(left, /Grace/);
  assert.doesNotMatch(left, /Too many/);
  assert.doesNotMatch(await panel.page.evaluate(() => JSON.stringify(localStorage)), /Unsent/);
  assert.deepEqual(world.changes, []);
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

test("Stop ends a request that the planner has yet to answer", async (t) => {
  const stuck = hang();
  const world = await World.withModel(t, () => stuck);
  await world.panel.ask(REQUEST);
  await until(() => stuck.reached);
  await world.panel.shows("The model is working");
  await world.panel.inspect("planning");
  await world.panel.press("Stop");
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
  await panel.press("Edit");
  await panel.press("Step 100");
  await panel.press("Move up");
  await panel.inspect("long-editor");
  await panel.press("Save as a new revision");
  await panel.shows(/^Look at x{98}$/, ".steps > :last-child summary");
});
