/** Both browsers stop a worker after 30 idle seconds, even one that is waiting for an answer. */
import assert from "node:assert/strict";
import { describe } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  agent,
  done,
  finish,
  follow,
  followPlan,
  follows,
  held,
  REQUEST,
} from "../extension/scripts.ts";
import { inBothBrowsers, until } from "../extension/world.ts";

describe("with the panel closed", { concurrency: true }, () => {
  inBothBrowsers("a model that takes 90 seconds to its first byte is asked once", async (world) => {
    const slow = held(done("read"));
    const moves = [slow, ...follow(0, 1), done("follow"), finish];
    await world.useModel(agent([followPlan(world.site.origin, 1)], moves));
    await world.approve(REQUEST);
    await until(() => slow.reached);
    await world.closePanel();
    const asked = world.model.requests.length;
    await sleep(90_000);
    assert.equal(world.model.requests.length, asked, "The request was made again");
    assert.equal(world.model.openRequests(), 1, "The request was abandoned");
    slow.release();
    await until(() => moves.length === 0);
    assert.deepEqual(world.changes, follows(1));

    // So it was the work that kept the worker alive, and not the test's debugger.
    await until(async () => !(await world.profile.workerIsRunning()), 1000);
    await (await world.openPanel()).reaches("Completed");
  });
});
