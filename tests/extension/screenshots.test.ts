import assert from "node:assert/strict";
import { test } from "node:test";
import type { ChatRequest } from "../support/model.ts";
import { oneStepPlan } from "./reader.ts";
import { agent, call, done, finish } from "./scripts.ts";
import { World } from "./world.ts";

const PICTURE = /data:image\/jpeg;base64,[\w+/=]+/;

function offersScreenshots({ tools = [] }: ChatRequest): boolean {
  return tools.some((tool) => tool.function.name === "screenshot");
}

test("a screenshot reaches the model only while Settings allow it, and is not kept", async (t) => {
  // The browser's own prompt for this access cannot be clicked in a test.
  const world = await World.start(t, "chromium", ["<all_urls>"]);
  const { panel, model } = world;
  const plan = oneStepPlan("Look at the page", [world.site.origin], []);
  const looking = () => agent([plan], [call("screenshot"), done("1"), finish]);
  await world.useModel(looking());

  for (const on of [true, false]) {
    await panel.press("Settings");
    await panel.press("Let the agent take screenshots");
    await panel.press("Save");
    await panel.press("New");
    [world.script, model.requests.length] = [looking(), 0];
    await world.approve("What does this page look like?");
    await panel.reaches("Completed");
    assert.equal(
      model.requests.some(({ body }) => offersScreenshots(body)),
      on,
    );
    const picture = PICTURE.exec(JSON.stringify(model.requests))?.[0];
    assert.equal(picture !== undefined, on);
    if (!picture) continue;
    const size = await world.tab.evaluate(async (picture) => {
      const { width, height } = await createImageBitmap(await (await fetch(picture)).blob());
      return { shape: width / height, wanted: innerWidth / innerHeight };
    }, picture);
    assert.ok(Math.abs(size.shape - size.wanted) < 0.02, "The picture is not of the tab");
    const stored = [await world.stored("entries"), await world.stored("snapshots")];
    assert.doesNotMatch(stored.join(), PICTURE);
  }
});
