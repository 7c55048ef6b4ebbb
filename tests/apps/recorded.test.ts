/** Replays what a real model did in Django's admin, so that a change that would break its work fails. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { loadRecording } from "./replay/recording.ts";
import { replayTask } from "./replay/replay.ts";
import { tasksNamed } from "./tasks/all.ts";

const RECORDED = fileURLToPath(new URL("recorded", import.meta.url));
const OPTIONS = { browser: "chromium", patienceMs: 120_000 } as const;

for (const task of ["set-price", "price-mugs", "ship-orders"].flatMap(tasksNamed)) {
  test(`${task.name}: the recorded replies finish it with no prompt`, async () => {
    const turns = await loadRecording(RECORDED, task.name);
    const { differences, prompts, errors, badge, requests } = await replayTask(
      task,
      turns,
      OPTIONS,
    );
    assert.deepEqual(
      { differences, prompts, errors, badge },
      { differences: [], prompts: [], errors: [], badge: "Completed" },
    );
    // A further request means that the model was no longer told of a control.
    assert.ok(requests <= turns.length, `It took ${requests} requests, and not ${turns.length}`);
  });
}
