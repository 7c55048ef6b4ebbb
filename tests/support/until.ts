import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

export async function until(holds: () => unknown): Promise<void> {
  for (let tries = 0; !(await holds()); tries += 1) {
    assert.ok(tries < 6000, `This never came true: ${String(holds)}`);
    await sleep(25);
  }
}
