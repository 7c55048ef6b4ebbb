/** The clock of Chromium's worker, which a test can move. */
import assert from "node:assert/strict";
import type { World } from "./world.ts";

async function inWorker(world: World, code: string): Promise<void> {
  const address = new URL("worker.js", world.panel.page.url()).href;
  const target = await world.browser.waitForTarget((it) => it.url() === address);
  const client = await target.createCDPSession();
  const { exceptionDetails } = await client.send("Runtime.evaluate", { expression: code });
  await client.detach();
  assert.equal(exceptionDetails, undefined);
}

/** Holds until the worker stops. */
export function moveClock(world: World, milliseconds: number): Promise<void> {
  return inWorker(world, `{ const { now } = Date; Date.now = () => now() + ${milliseconds}; }`);
}

/** From now on, the worker's timers of five minutes or more can be ended by the returned function. */
export async function longTimers(world: World): Promise<() => Promise<void>> {
  await inWorker(
    world,
    `{
      const [set, clear] = [setTimeout, clearTimeout];
      globalThis.longTimers = new Map();
      globalThis.setTimeout = (ring, delay, ...values) => {
        const id = set(ring, delay, ...values);
        if (delay >= 300_000) longTimers.set(id, () => ring(...values));
        return id;
      };
      globalThis.clearTimeout = (id) => (longTimers.delete(id), clear(id));
    }`,
  );
  return () => inWorker(world, "longTimers.forEach((ring) => ring())");
}
