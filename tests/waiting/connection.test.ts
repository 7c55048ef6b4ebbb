/** A server that accepts a request and never answers it. */
import { test } from "node:test";
import { World } from "../extension/world.ts";

test("a test of the connection times out, and says so", async (t) => {
  const { panel } = await World.withModel(t, () => () => ({ hang: true }));
  await panel.press("Settings");
  await panel.press("Test connection");
  await panel.shows("timed out: the model did not answer within 20 seconds", ".finding .danger");
});
