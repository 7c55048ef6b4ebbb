import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 120_000;

export async function until(holds: () => unknown, everyMs = 25): Promise<void> {
  const started = performance.now();
  while (!(await holds())) {
    assert.ok(performance.now() - started < PATIENCE_MS, `This never came true: ${String(holds)}`);
    await sleep(everyMs);
  }
}
