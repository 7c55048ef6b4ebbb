/** Ordinary slips and mishaps cost the person nothing. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { agent, done, finish, follow, followPlan, follows, held, REQUEST } from "./scripts.ts";
import { usuallyInChromium, until, World } from "./world.ts";

usuallyInChromium("the second click of a double click does nothing", async (world) => {
  const first = held(done("read"));
  const moves = [first, ...follow(0, 1), done("follow"), finish];
  await world.useModel(agent([followPlan(world.site.origin, 1)], moves));
  const { panel } = world;
  await panel.ask(REQUEST);
  await panel.pressTwice("Ask for changes or reject", "Reject");
  await until(() => panel.page.evaluate(() => document.activeElement?.localName === "textarea"));
  await panel.pressTwice("Discard", "Approve");
  await panel.pressTwice("Approve", "Pause");
  first.release();
  await panel.reaches("Completed");
  assert.deepEqual(world.changes, follows(1));
  await panel.pressTwice("Clone", "Approve");
  assert.equal(await panel.text(".notice"), "");

  await panel.press("History");
  await panel.shows(/Clone 1: Follow the first[^]*Awaiting your approval[^]*Completed/, ".rows");
  await panel.press("Follow the first stargazers");
  await panel.press("Save as routine");
  await panel.press("Review routine");
  await panel.offers("Approve");
  await panel.press("History");
  await panel.shows(/Routine 1: Follow the first[^]*Clone 1: /, ".rows");
  await panel.inspect("history-derived");
});

test("nothing typed is lost to a model that is down, or to a change of plan", async (t) => {
  const questions = [{ text: "Which end of the list?" }];
  const world = await World.withModel(t, () => agent([{ kind: "ask", questions }]));
  const { panel } = world;
  await panel.ask(REQUEST);
  await panel.fill("Your answer", "The newest");
  await panel.press("New");
  await panel.fill("Your request", "Something else");
  await panel.press(REQUEST);
  assert.equal(await panel.value("Your answer"), "The newest");
  world.script = agent([followPlan(world.site.origin, 10)]);
  await panel.press("Send answers");

  await panel.press("Ask for changes or reject");
  await panel.fill("What should be different?", "Three is enough");
  world.script = () => ({ status: 401, body: "{}" });
  await panel.press("Ask for changes");
  await panel.reaches("Planning stopped");
  await panel.shows("Three is enough", ".request");
  await panel.inspect("feedback-kept");
  await panel.press("Back to the plan");
  await panel.offers("Approve");
  assert.equal(await panel.text(".trouble"), "");
  await panel.press("Ask for changes or reject");
  assert.equal(await panel.value("What should be different?"), "Three is enough");
  await panel.press("Discard");

  await panel.press("Read the list of stargazers");
  await panel.press("Comment on this step");
  await panel.fill("Your comment", "Skip the bots");
  // The panel of another window removes that step.
  await panel.page.evaluate(`(async () => {
    const ask = async (request) => (await chrome.runtime.sendMessage(request)).value;
    const session = (await ask("History"))[0].summary.id;
    const outline = await ask({ Outline: { session } });
    outline.steps.shift();
    await ask({ Do: { session, command: { EditOutline: outline }, tab: { id: 0, url: "" } } });
  })()`);
  assert.equal(await panel.value("Your comment on a step that is no longer"), "Skip the bots");
  await panel.inspect("comment-without-step");
  await panel.press("Discard");
  await panel.offers("Approve");

  await panel.press("New");
  await panel.ask("Count the stargazers");
  await panel.reaches("Planning stopped");
  await panel.press("New");
  await panel.fill("Your request", "Unsent");
  await panel.press("Count the stargazers");
  await panel.press("Edit request");
  assert.equal(await panel.value("Your request"), "Count the stargazers\n\nUnsent");
});

test("the form speaks of its own fields, and the home screen of what will happen", async (t) => {
  const { panel } = await World.start(t);
  const allow = [{ tool: "type_text", args: { text: { max: 100 } } }];
  await panel.paste({
    title: "Tip",
    sites: ["shop.example"],
    steps: [{ id: "1", action: "Tip", allow }],
  });
  await panel.press("Edit");
  await panel.press("Add a step");
  await panel.fill("Most “text” at a time", "");
  await panel.press("Save as a new revision");
  await panel.shows("Say what step 2 does, or remove it", ".notice");
  await panel.press("Remove", 1);
  await panel.press("Save as a new revision");
  await panel.shows(/Allows more[^]*0 to 100/, ".changes");

  await panel.press("Settings");
  await panel.press("Off");
  await panel.press("Save");
  await panel.reaches("Awaiting your approval");
  await panel.press("New");
  await panel.shows("starts at once, with no plan to review", ".promise");
});

test("Retry goes back to the run's page when its tab has left it", async (t) => {
  const giveUp = held(() => ({ calls: [{ tool: "fail", args: { reason: "Stuck" } }] }));
  const moves = [done("read"), ...follow(0, 1), giveUp, ...follow(1, 2), done("follow"), finish];
  const world = await World.withModel(t, (origin) => agent([followPlan(origin, 2)], moves));
  const panel = await world.approve(REQUEST);
  await until(() => giveUp.reached);
  giveUp.release();
  await panel.reaches("Failed");
  await world.tab.goto("about:blank");
  await panel.press("Retry");
  await panel.reaches("Completed");
  assert.deepEqual(world.changes, follows(2));
});
