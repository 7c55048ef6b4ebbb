/** Too much of anything is refused with its limit, and what the person typed stays. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { servePages } from "../support/pages.ts";
import { followPlan } from "./scripts.ts";
import { World } from "./world.ts";

test("an oversized request, plan or note is refused, and nothing is stored", async (t) => {
  const world = await World.withModel(t, () => () => assert.fail("The model was called"));
  const { panel } = world;
  const settings = await world.stored("settings");
  const request = "Follow everyone ".repeat(5000);
  await panel.ask(request);
  await panel.shows(/64 KiB.*Shorten/, ".notice");
  assert.equal(await panel.value("Your request"), request);
  await panel.inspect("long-request");

  await panel.press("Paste a plan");
  const plan = followPlan(world.site.origin, 1);
  const steps = Array.from({ length: 501 }, (_, at) => ({ id: `${at}`, action: "Look" }));
  for (const [text, limit] of [
    [JSON.stringify(plan) + " ".repeat(1 << 20), /1 MiB/],
    [JSON.stringify({ ...plan, steps }), /1 to 500 steps, found 501/],
    [`{"title": "Deep", "steps": ${"[".repeat(5000)}${"]".repeat(5000)}}`, /deeper than 64 levels/],
  ] as const) {
    await panel.fill("Plan text", text);
    await panel.press("Review plan");
    await panel.shows(limit, ".notice");
    assert.equal(await panel.value("Plan text"), text);
  }

  await panel.press("Settings");
  await panel.press("Add a note");
  await panel.fill("Site", "shop.example");
  await panel.fill("Note", "x".repeat(2001));
  await panel.press("Save");
  await panel.shows(/shop.example.*2000 characters/, ".notice");
  assert.equal((await panel.value("Note")).length, 2001);
  assert.deepEqual(
    [await world.stored("sessions"), await world.stored("settings")],
    [[], settings],
  );
});

test("a page with too many elements is refused, and the run is retried on a shorter one", async (t) => {
  const form = "<form method=post><button>Order</button></form>";
  const site = await servePages(t, {
    "/": `${form}<div hidden>${"<i></i>".repeat(100_000)}</div>`,
    "/short": form,
  });
  const { panel, tab } = await World.start(t);
  await tab.goto(site.origin);
  const calls = [{ tool: "click", element: { role: "button", name: "Order" } }];
  await panel.paste({
    title: "Order",
    sites: [site.origin],
    steps: [{ id: "1", action: "Order", calls }],
  });
  await panel.press("Approve");
  await panel.shows(/more than 100,000 elements.*Open a shorter one/);
  await panel.inspect("huge-page");
  assert.deepEqual(site.posts(), []);
  await tab.goto(`${site.origin}/short`);
  await panel.press("Retry");
  await panel.reaches("Completed");
  assert.match(site.posts().join(), /^POST \/short ?$/);
});
