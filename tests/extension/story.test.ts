/** From a request to a gated run, judged by what the site received. */
import assert from "node:assert/strict";
import {
  agent,
  click,
  done,
  finish,
  follow,
  followPlan,
  follows,
  type Move,
  REQUEST,
} from "./scripts.ts";
import { inBothBrowsers, until } from "./world.ts";

inBothBrowsers(
  "nothing changes before approval, and then only what the plan allows",
  async (world) => {
    let goOn = (): void => undefined;
    const halfway = new Promise<void>((resolve) => (goOn = resolve));
    const [findNext, clickNext] = click("Next") as [Move, Move];
    const waitHalfway: Move = (request) => halfway.then(() => findNext(request));
    const moves = [
      done("read"),
      ...follow(0, 6),
      ...click("Delete account"),
      waitHalfway,
      clickNext,
      ...follow(6, 11),
      done("follow"),
      finish,
    ];
    await world.useModel(agent([followPlan(world.site.origin, 10)], moves));
    let { panel } = world;

    await panel.ask(REQUEST);
    await panel.reaches("Awaiting your approval");
    assert.match(
      JSON.stringify(world.model.requests[0]?.body),
      /Follow ada/,
      "The planner sees the page",
    );
    const card = await panel.text(".card");
    for (const part of [
      /starred acme\/widget/,
      /Follow each person/,
      /Follow.*up to 10 times/,
      /ledger of 10/,
      /Runs once/,
      /is notified/,
    ]) {
      assert.match(card, part);
    }
    await panel.press("Cancel");
    await panel.reaches("Cancelled");
    assert.deepEqual(world.changes, []);

    await panel.press("New request");
    await panel.ask(REQUEST);
    await panel.reaches("Awaiting your approval");
    await panel.offers("Approve");
    await panel.inspect("card");
    assert.deepEqual(world.changes, []);
    assert.equal(world.model.requests.length, 2, "Only the planner has been called");

    await panel.press("Approve");
    await panel.shows("Delete account", ".refused");
    await panel.shows("6 of 10 used");
    await panel.shows("Read the list", ".steps > .done");
    await panel.shows("Step 2 of 2: Follow each person", ".status");
    await panel.inspect("running");

    await world.closePanel();
    goOn();
    await until(() => moves.length === 0);
    panel = await world.openPanel();
    await panel.reaches("Completed");
    assert.deepEqual(world.changes, follows(10));
    await panel.shows(/Follow frances[^]*Delete account/, ".refused");
    await panel.shows("Calls refused: 2", ".report");
    await panel.shows(
      /Planner model: \d+ tokens in \(\d+ cached\), \d+ out. Requests: \d/,
      ".report",
    );
    await panel.inspect("completed");
  },
);
