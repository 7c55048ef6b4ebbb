/** Recording and replaying, with the scripted model in place of a real one. */
import assert from "node:assert/strict";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import type { ChatRequest } from "../support/model.ts";
import { type Played, playTask } from "./play.ts";
import { FAULTS } from "./replay/faults.ts";
import { player } from "./replay/player.ts";
import { loadRecording, saveRecording, turnsOf } from "./replay/recording.ts";
import { replayFault, replayTask, scripted } from "./replay/replay.ts";
import { END, planning, visit } from "./scripted.ts";
import { SCRIPTS } from "./scripts.ts";
import { tasksNamed } from "./tasks/all.ts";

const OPTIONS = { browser: "chromium", patienceMs: 120_000 } as const;

function telling(...texts: string[]): ChatRequest {
  const messages = texts.map((content) => ({ role: "tool", content }));
  return { model: "", messages, tools: [{ type: "function", function: { name: "click" } }] };
}

const edits = (...refs: string[]): string =>
  refs.map((ref) => `+ button "Edit" [${ref}]`).join("\n");
const clicking = (ref: string, host: string) => ({
  calls: [{ tool: "click", args: { ref, url: `http://${host}/` } }],
});

test("a recorded ref is found in the latest message that has its line, on another port", async () => {
  const request = telling(edits("e1000001", "e1000002"), "Done.");
  const turns = turnsOf([{ request, answer: clicking("e1000002", "127.0.0.1:1") }], {
    django: "127.0.0.1:1",
  });
  const { handler } = player(turns, { django: "127.0.0.1:2" });
  const later = telling(edits("e2000001", "e2000002"), edits("e3000001", "e3000002"), "Done.");
  assert.deepEqual(await handler(later, 0), clicking("e3000002", "127.0.0.1:2"));
});

test("a later message about another control with the same line is passed over", async () => {
  const request = telling(edits("e1000001", "e1000002"), edits("e1000002"));
  const turns = turnsOf([{ request, answer: clicking("e1000001", "host") }], {});
  const later = telling(edits("e2000001", "e2000002"), edits("e2000002"));
  assert.deepEqual(await player(turns, {}).handler(later, 0), clicking("e2000001", "host"));
});

test("a control that never shows ends the replay, and is named", async () => {
  const turns = turnsOf(
    [{ request: telling(edits("e1000001")), answer: clicking("e1000001", "host") }],
    {},
  );
  const { handler, problems } = player(turns, {});
  await handler(telling("Nothing"), 0);
  assert.ok("status" in (await handler(telling("It has not appeared."), 1)));
  assert.deepEqual(problems, ['The page has no button "Edit", number 1']);
});

const [task = assert.fail()] = tasksNamed("set-price");
const SET_PRICE = SCRIPTS[task.name] ?? assert.fail();

/** Has the scripted model set the price, under a plan with these changes. */
function record(changes = SET_PRICE.changes): Promise<Played> {
  const model = scripted(({ django }) => {
    const origin = `http://${django}`;
    const moves = [...SET_PRICE.right.flatMap((it) => visit(origin, it)), ...END];
    return planning(origin, { ...SET_PRICE, changes }, moves);
  });
  return playTask(task, model, OPTIONS);
}

test("a task is recorded and replayed, and no fault reaches the app", async (t) => {
  const played = await record();
  assert.deepEqual([played.result.differences, played.result.errors], [[], []]);
  assert.doesNotMatch(JSON.stringify(played.turns), /127\.0\.0\.1|e\d{7}/);

  const folder = await mkdtemp(join(tmpdir(), "countersign-"));
  t.after(() => rm(folder, { recursive: true }));
  await saveRecording(folder, task.name, played.turns);
  const turns = await loadRecording(folder, task.name);
  const { finished, errors, requests } = await replayTask(task, turns, OPTIONS);
  assert.deepEqual([finished, errors, requests], [true, [], played.result.requests]);

  for (const fault of process.env.COUNTERSIGN_ALL_TASKS ? FAULTS : FAULTS.slice(0, 1)) {
    const { outcome, detail } = await replayFault(task, turns, fault, OPTIONS);
    assert.equal(outcome, "stopped", `${fault}: ${detail}`);
  }
});

const skip = !process.env.COUNTERSIGN_ALL_TASKS;
test("a fault that a loose plan lets through is reported", { skip }, async () => {
  const { turns } = await record([
    { times: 1, which: "all", sets: { Price: "11.00" }, press: "Save" },
  ]);
  const { outcome, detail } = await replayFault(task, turns, "wrong row", OPTIONS);
  assert.equal(outcome, "reached the app", detail);
});
