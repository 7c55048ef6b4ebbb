/** Each example runs through the same card, approval and gate, with no model. */
import assert from "node:assert/strict";
import type { Change } from "../../examples/site/server.ts";
import { follows } from "./scripts.ts";
import { usuallyInChromium } from "./world.ts";

usuallyInChromium("the examples do what their cards say", async ({ panel, site, model }) => {
  async function run(title: string, record: string): Promise<Change[]> {
    await panel.press("New");
    await panel.press(title);
    await panel.reaches("Awaiting your approval");
    await panel.shows(record, "table");
    await panel.inspect(`example-${title.split(" ")[0]}`);
    assert.deepEqual(site.changes, []);
    await panel.press("Approve");
    await panel.reaches("Completed");
    return site.changes.splice(0);
  }

  const followed = await run("Follow ten stargazers", "dennis");
  assert.deepEqual(
    followed.map(({ path }) => path),
    follows(10),
  );
  await panel.shows("Observed: The page shows", ".report");

  const sent = await run("Reply to Grace", "Lunch next week");
  assert.equal(sent.length, 1);
  assert.match(JSON.stringify(sent[0]?.body), /grace@example.com.*Tuesday works for me/);

  const bought = await run("Put two notebooks in the basket", "Dotted notebook");
  assert.deepEqual(
    bought.map(({ body }) => body.quantity),
    ["2"],
  );
  assert.deepEqual(model.requests, []);
});
