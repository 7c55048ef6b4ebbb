/** Each example runs through the same card, approval and gate, with no model. */
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { follows } from "./scripts.ts";
import { World } from "./world.ts";

async function run(t: TestContext, title: string): Promise<World> {
  const world = await World.start(t);
  await world.panel.press(title);
  await world.panel.reaches("Awaiting your approval");
  await world.panel.inspect(`example-${title.split(" ")[0]}`);
  assert.deepEqual(world.changes, []);
  await world.panel.press("Approve");
  await world.panel.reaches("Completed");
  assert.deepEqual(world.model.requests, []);
  return world;
}

test("following ten stargazers", async (t) => {
  const world = await run(t, "Follow ten stargazers");
  assert.deepEqual(world.changes, follows(10));
  await world.panel.shows("Observed: The page shows", ".report");
});

test("replying to a message", async (t) => {
  const { site } = await run(t, "Reply to Grace");
  assert.equal(site.changes.length, 1);
  assert.match(JSON.stringify(site.changes[0]?.body), /grace@example.com.*Tuesday works for me/);
});

test("filling a basket", async (t) => {
  const { site } = await run(t, "Put two notebooks in the basket");
  assert.deepEqual(
    site.changes.map(({ body }) => body.quantity),
    ["2"],
  );
});
