/** Each failure says what to do, and the person's request is still there. */
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { serve } from "../support/loopback.ts";
import { MODEL_NAME } from "../support/model.ts";
import { atEnd } from "../support/pages.ts";
import { agent, done, finish, follow, followPlan, follows, REQUEST } from "./scripts.ts";
import { World } from "./world.ts";

test("with no model, the request stays in its box, even when the panel is closed", async (t) => {
  const world = await World.start(t);
  await world.panel.shows("scripted (Scripted server)");
  assert.doesNotMatch(await world.panel.text(), /Not a model server/);
  await world.panel.inspect("home");
  await world.panel.ask(REQUEST);
  await world.panel.shows(/needs a model.*Settings/, ".notice");
  await world.closePanel();
  assert.equal(await (await world.openPanel()).value("Your request"), REQUEST);
});

test("an unreachable model can be replaced, and the same request tried again", async (t) => {
  const world = await World.start(t);
  const { panel } = world;
  const broken = await serve((request) => request.socket.destroy());
  atEnd(t, broken.close);
  await panel.press("Settings");
  await panel.fill("Address", `${broken.origin}/v1`);
  await panel.press("Save");
  await panel.shows("needs a name", ".notice");
  await panel.fill("Model name", MODEL_NAME);
  await panel.press("Test connection");
  await panel.shows(broken.origin, ".finding .danger");
  await panel.fill("Context window", "8k");
  await panel.press("Save");
  await panel.shows("whole number of tokens", ".notice");
  await panel.fill("Context window", "16000");
  await panel.press("Save");

  await panel.ask(REQUEST);
  await panel.shows(broken.origin, ".trouble");
  assert.match(await panel.text(".trouble"), /check/i);
  assert.equal(await panel.text(".request"), REQUEST);
  await panel.inspect("unreachable");

  world.script = agent([followPlan(world.site.origin, 1)]);
  await panel.press("Open Settings");
  assert.equal(await panel.value("Context window"), "16000");
  await panel.choose("Provider", "Scripted server");
  await panel.press("List models");
  await panel.shows("Models found: 1");
  await panel.fill("Model name", MODEL_NAME);
  await panel.press("Test connection");
  await panel.shows("The model answered", ".finding");
  await panel.inspect("settings");
  await panel.press("Save");
  await panel.press("Try again");
  await panel.reaches("Awaiting your approval");
  assert.deepEqual(world.changes, []);
});

test("a reply that is not a plan runs nothing, and the request can be reworded", async (t) => {
  const world = await World.withModel(t, () => () => ({
    content: "Sure! I will get right on it.",
  }));
  await world.panel.ask(REQUEST);
  await world.panel.shows(/usable plan.*reword/, ".trouble");
  await world.closePanel();
  const panel = await world.openPanel();
  await panel.shows("usable plan", ".trouble");
  await panel.press("Edit request");
  assert.equal(await panel.value("Your request"), REQUEST);
  assert.deepEqual(world.changes, []);
});

test("a broken plan file is refused with its fault, and opens once mended", async (t) => {
  const world = await World.start(t);
  const { panel } = world;
  const file = join(world.folder, "plan.json");
  const plan = JSON.stringify(followPlan(world.site.origin, 1));
  await panel.fill("Your request", REQUEST);
  for (const [text, fault] of [
    [plan.replace('"max_calls":1', '"max_calls":"one"'), /Mend it[^]*max_calls/],
    [" ".repeat(2 ** 20) + plan, /larger than 1 MiB/],
  ] as const) {
    await writeFile(file, text);
    await panel.openFile(file);
    await panel.shows(fault, ".notice");
    assert.equal(await panel.value("Your request"), REQUEST);
  }
  await panel.inspect("broken-file");
  await panel.drop(plan);
  await panel.reaches("Awaiting your approval");
  await panel.shows("takes a model to carry out");
});

test("a model that fails during a run pauses it, and Resume goes on", async (t) => {
  const refuse = () => ({ status: 401, body: '{"error": {"message": "Expired"}}' });
  const moves = [done("read"), ...follow(0, 1), refuse, ...follow(1, 2), done("follow"), finish];
  const world = await World.withModel(t, (origin) => agent([followPlan(origin, 2)], moves));
  const panel = await world.approve(REQUEST);
  await panel.reaches("Paused");
  await panel.shows("key");
  await panel.offers("Resume");
  await panel.inspect("paused");
  assert.deepEqual(world.changes, follows(1));
  await panel.press("Resume");
  await panel.reaches("Completed");
  assert.deepEqual(world.changes, follows(2));
});
