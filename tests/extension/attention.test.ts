/** A person who is looking elsewhere is told when a run needs them. */
import assert from "node:assert/strict";
import {
  agent,
  call,
  done,
  finish,
  follow,
  followPlan,
  follows,
  held,
  REQUEST,
} from "./scripts.ts";
import { usuallyInChromium, until } from "./world.ts";

usuallyInChromium("the badge and a notification last as long as a question does", async (world) => {
  const amend = held(call("request_amendment", { reason: "Grace is next" }));
  const moves = [done("read"), ...follow(0, 2), amend, done("follow"), finish];
  await world.useModel(agent([followPlan(world.site.origin, 1)], moves));
  const { panel } = world;
  const badgeIs = (text: string) =>
    until(async () => (await panel.page.evaluate("chrome.action.getBadgeText({})")) === text);
  const notifications = () =>
    panel.page.evaluate(async () => Object.keys(await chrome.notifications.getAll()).length);

  await panel.ask(REQUEST);
  await badgeIs("1");
  assert.equal(await notifications(), 0, "The card is in view");
  await panel.press("Approve");
  await badgeIs("");

  await until(() => amend.reached);
  await panel.press("History");
  await panel.offers("Follow the first stargazers");
  amend.release();
  await until(async () => (await notifications()) === 1);
  await world.stopWorker();
  await badgeIs("1");

  await panel.press("Follow the first stargazers");
  await panel.press("Allow once");
  await panel.reaches("Completed");
  await badgeIs("");
  await until(async () => (await notifications()) === 0);
  assert.deepEqual(world.changes, follows(2));
});
