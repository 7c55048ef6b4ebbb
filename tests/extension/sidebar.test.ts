/** What only Firefox has, or lets a test reach. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Firefox } from "../support/firefox.ts";
import { agent, done, finish, follow, followPlan, follows, REQUEST } from "./scripts.ts";
import { STARGAZERS, until, World } from "./world.ts";

test("Firefox's toolbar button opens the real sidebar, and its prompt decides site access", async (t) => {
  const world = await World.start(t, "firefox");
  const { profile: firefox, panel, tab } = world;
  assert.ok(firefox instanceof Firefox);
  await world.stopWorker();
  await firefox.pressButton(tab);
  // The worker lists the examples, and answers only the panel.
  await until(async () => (await firefox.sidebarText()).includes("Follow ten stargazers"));
  await firefox.pressButton(tab);
  await until(async () => (await firefox.sidebarText()) === "");

  // Loopback too, but not allowed at install.
  const origin = world.site.origin.replace("127.0.0.1", "code.localhost");
  await world.useModel(
    agent([followPlan(origin, 1)], [done("read"), ...follow(0, 1), done("follow"), finish]),
  );
  await tab.goto(origin + STARGAZERS);
  await panel.ask(REQUEST);
  await firefox.answerPrompt(panel.page, false);
  await panel.press("Approve");
  assert.doesNotMatch(JSON.stringify(world.model.requests), /Follow ada/);
  await firefox.answerPrompt(panel.page, true);
  await panel.reaches("Completed");
  assert.deepEqual(world.changes, follows(1));
});
