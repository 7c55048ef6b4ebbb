/** A card reaches its field and the person's eyes, and neither the model nor the store. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { servePages } from "../support/pages.ts";
import { agent, call, done, finish, operate } from "./scripts.ts";
import { until, World } from "./world.ts";

const CARD = "4242 4242 4242 4242 12/29";

test("a question about a card is asked afresh after the worker stops, and the card is not stored", async (t) => {
  const site = await servePages(t, {
    "/": "<p>IMEI 490154203237518, paid with 3782 822463 10005</p><input aria-label=Note>",
  });
  const grant = {
    tool: "type_text",
    args: { text: "ask" },
    context: { control: { named: "Note" } },
  };
  const steps = [{ id: "note", action: "Note the card", allow: [grant] }];
  const typing = operate("type_text", "Note", { text: CARD });
  let told = "";
  const script = agent(
    [{ title: "Note a card", sites: [site.origin], steps }],
    [call("read_page"), ...typing, ...typing, done("note"), finish],
  );
  const world = await World.withModel(t, () => (request, turn) => {
    told = JSON.stringify(request.messages);
    return script(request, turn);
  });
  await world.tab.goto(site.origin);
  const panel = await world.approve("Note the card");
  await panel.shows(CARD, ".waiting");
  assert.match(told, /IMEI 490154203237518, paid with \[masked\]/);
  const stored = [...(await world.stored("entries")), ...(await world.stored("snapshots"))];
  assert.doesNotMatch(stored.join(), /4242 |822463/);

  await world.stopWorker();
  await until(async () => /withdrawn.*confirm-value/s.test((await world.stored("entries")).join()));
  await panel.shows(CARD, ".waiting");
  await panel.press("Allow once");
  await panel.reaches("Completed");
  assert.equal(await world.tab.$eval("input", (field) => field.value), CARD);
});
