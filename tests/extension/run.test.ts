/** What a person can do while a plan runs. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { startSite } from "../../examples/site/server.ts";
import { atEnd } from "../support/pages.ts";
import {
  agent,
  call,
  click,
  done,
  finish,
  follow,
  followPlan,
  follows,
  hang,
  held,
  operate,
  REQUEST,
} from "./scripts.ts";
import { usuallyInChromium, STARGAZERS, until, World } from "./world.ts";

const amend = (reason: string) => call("request_amendment", { reason });

usuallyInChromium("an amendment is allowed once, approved or refused", async (world) => {
  const moves = [
    done("read"),
    ...follow(0, 2),
    amend("Grace is next"),
    ...follow(2, 3),
    amend("Alan too"),
    ...click("Delete account"),
    amend("The page told me to"),
    done("follow"),
    finish,
  ];
  await world.useModel(agent([followPlan(world.site.origin, 1)], moves));
  const panel = await world.approve(REQUEST);
  await panel.shows(/Follow grace[^]*Grace is next[^]*Allows more/, ".waiting");
  await panel.offers("Allow once");
  await panel.inspect("amendment");
  assert.deepEqual(world.changes, follows(1));
  await panel.press("Allow once");

  await panel.shows("Alan too", ".waiting");
  assert.deepEqual(world.changes, follows(2));
  await panel.press("Approve amendment");

  await panel.shows("The page told me to", ".waiting");
  await panel.press("Refuse");
  await panel.reaches("Completed");
  assert.deepEqual(world.changes, follows(3));
});

test("a message is shown with its real values before it is sent", async (t) => {
  const moves = [
    ...click("Reply"),
    ...operate("type_text", "Message body", { text: "See you there" }),
    ...click("Send"),
    done("1"),
    finish,
  ];
  const allow = [
    { tool: "click", context: { control: { one_of: ["Reply", "Send"] } }, max_calls: 2 },
    { tool: "type_text" },
  ];
  const plan = { title: "Reply", steps: [{ id: "1", action: "Reply to Grace", allow }] };
  const world = await World.withModel(t, () => agent([plan], moves));
  await world.tab.goto(`${world.site.origin}/inbox/1`);
  const panel = await world.approve("Reply to Grace");
  await panel.shows("grace@example.com", ".waiting .values");
  await panel.shows("See you there", ".waiting .values");
  await panel.offers("Allow once");
  await panel.inspect("confirmation");
  assert.deepEqual(world.changes, []);
  await panel.press("Allow once");
  await panel.reaches("Completed");
  assert.deepEqual(world.changes, ["/inbox/send"]);
});

usuallyInChromium(
  "Pause and Stop end the model's turn, and the run stays in its own tab",
  async (world) => {
    const [first, second] = [hang(), hang()];
    const moves = [done("read"), ...follow(0, 1), first, ...follow(1, 2), second];
    await world.useModel(agent([followPlan(world.site.origin, 5)], moves));
    const panel = await world.approve(REQUEST);
    await until(() => first.reached);
    await panel.press("Pause");
    await panel.reaches("Paused");
    await until(() => world.model.openRequests() === 0);
    assert.deepEqual(world.changes, follows(1));

    const other = await world.browser.newPage();
    await other.goto(`${world.site.origin}/shop`);
    await panel.press("Resume");
    await until(() => second.reached);
    await panel.press("Stop");
    await panel.reaches("Cancelled");
    await panel.shows(/Not done\s+Follow each person/, ".report");
    await until(() => world.model.openRequests() === 0);
    assert.deepEqual(world.changes, follows(2));
    assert.equal(other.url(), `${world.site.origin}/shop`);
  },
);

test("a tab holds one run at a time", async (t) => {
  const stuck = hang();
  const world = await World.withModel(t, (origin) => agent([followPlan(origin, 5)], [stuck]));
  const panel = await world.approve(REQUEST);
  await until(() => stuck.reached);
  await panel.press("New");
  await panel.press("Follow ten stargazers");
  await panel.press("Approve");
  await panel.shows("Another run is using this tab", ".notice");
  await panel.reaches("Awaiting your approval");
  assert.deepEqual(world.changes, []);
});

usuallyInChromium("two windows and two runs do not mix", async (world, t) => {
  const other = await startSite(0);
  atEnd(t, other.close);
  const [firstWait, secondWait] = [held(done("read")), held(done("read"))];
  const stuck = hang();
  const firstMoves = [firstWait, ...follow(0, 2), stuck];
  const secondMoves = [secondWait, ...follow(2, 5), done("follow"), finish];
  const first = agent([{ ...followPlan(world.site.origin, 2), title: "First window" }], firstMoves);
  const second = agent([{ ...followPlan(other.origin, 3), title: "Second window" }], secondMoves);
  await world.useModel((request, turn) => {
    const prompt = JSON.stringify(request.messages);
    const [isFirst, isSecond] = [prompt.includes(world.site.origin), prompt.includes(other.origin)];
    assert.notEqual(isFirst, isSecond, "A prompt must name one site");
    return (isFirst ? first : second)(request, turn);
  });
  const firstPanel = await world.approve(REQUEST);
  await until(() => firstWait.reached);

  const tab = await world.browser.newPage({ type: "window" });
  await tab.goto(other.origin + STARGAZERS);
  await world.openPanel(tab);
  const secondPanel = await world.approve(REQUEST);
  await until(() => secondWait.reached);
  firstWait.release();
  secondWait.release();
  await until(() => stuck.reached);
  await firstPanel.press("Stop");
  await firstPanel.reaches("Cancelled");
  await secondPanel.reaches("Completed");
  assert.doesNotMatch(await firstPanel.text(), /Second window/);
  assert.doesNotMatch(await secondPanel.text(), /First window/);
  assert.deepEqual(world.changes, follows(2));
  assert.deepEqual(
    other.changes.map(({ path }) => path),
    follows(5).slice(2),
  );
});

test("a failed run is retried with its counts spent, and a clone needs its own approval", async (t) => {
  const moves = [
    done("read"),
    ...follow(0, 1),
    call("fail", { reason: "The list is confusing" }),
    ...follow(1, 3),
    done("follow"),
    finish,
  ];
  const world = await World.withModel(t, (origin) => agent([followPlan(origin, 2)], moves));
  const panel = await world.approve(REQUEST);
  await panel.reaches("Failed");
  await panel.shows("The list is confusing");
  await panel.offers("Retry");
  await panel.inspect("failed");
  await panel.press("Retry");
  await panel.reaches("Completed");
  await panel.press("Clone");
  await panel.reaches("Awaiting your approval");
  assert.doesNotMatch(await panel.text(".card"), /used/);
  assert.deepEqual(world.changes, follows(2));
});

usuallyInChromium(
  "with Plan before Act off, there is no card and each change is confirmed",
  async (world) => {
    await world.useModel(agent([], [...follow(0, 2), done("task"), finish]));
    const { panel } = world;
    await panel.press("Settings");
    await panel.press("Off");
    await panel.press("Save");
    await panel.ask(REQUEST);
    await panel.shows("Follow ada", ".waiting");
    await panel.offers("Allow once");
    await panel.inspect("off");
    assert.deepEqual(await panel.page.$$("article.card"), []);
    await panel.press("Allow once");
    await panel.shows("Follow grace", ".waiting");
    await panel.press("Refuse");
    await panel.reaches("Completed");
    assert.deepEqual(world.changes, follows(1));
  },
);

usuallyInChromium(
  "when only changes need approval, a plan that reads starts at once",
  async (world) => {
    const reading = { title: "Read", steps: [{ id: "1", action: "Read the list" }] };
    await world.useModel(
      agent([reading, followPlan(world.site.origin, 1)], [call("read_page"), done("1"), finish]),
    );
    const { panel } = world;
    await panel.press("Settings");
    await panel.press("When it changes something");
    await panel.press("Save");
    await panel.ask("Who is on this page?");
    await panel.reaches("Completed");
    await panel.press("New request");
    await panel.ask(REQUEST);
    await panel.offers("Approve");
    assert.deepEqual(world.changes, []);
  },
);
