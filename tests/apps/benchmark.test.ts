/** The parts of the benchmark that need no browser. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { startModel } from "../support/model.ts";
import { onlyModel, startProxy } from "./model/proxy.ts";
import { parseReply } from "./model/reply.ts";
import { trafficOf } from "./model/traffic.ts";
import { blankResult, merged } from "./results.ts";
import { summary } from "./summary.ts";
import { TASKS, tasksNamed } from "./tasks/all.ts";
import { HALVES } from "./tasks/task.ts";

test("the halves are equal, and each has every app and every kind of task", () => {
  assert.equal(new Set(TASKS.map(({ name }) => name)).size, TASKS.length);
  for (const half of HALVES.map(tasksNamed)) {
    assert.equal(half.length * 2, TASKS.length);
    for (const key of ["app", "kind"] as const) {
      assert.deepEqual(new Set(half.map((it) => it[key])), new Set(TASKS.map((it) => it[key])));
    }
  }
});

test("the proxy adds the key, and notes a reply whether or not it is streamed", async (t) => {
  const answer = {
    content: "Saving it, as you asked.",
    calls: [{ tool: "click", args: { ref: "e1000001" } }],
  };
  const model = await startModel(() => answer);
  const proxy = await startProxy({ url: model.url, name: await onlyModel(model), key: "practice" });
  t.after(() => Promise.all([proxy.close(), model.close()]));
  for (const stream of [true, false]) {
    const body = JSON.stringify({ messages: [], stream });
    await (await fetch(`${proxy.url}/chat/completions`, { method: "POST", body })).text();
  }
  assert.deepEqual(
    proxy.exchanges.map((it) => it.answer),
    [answer, answer],
  );
  assert.equal(model.requests[0]?.headers.authorization, "Bearer practice");
});

test("a reply that was cut off is not recorded", () => {
  assert.equal(parseReply('data: {"choices":[{"delta":{"content":"Half"}}]}\n\n'), undefined);
});

test("what a request repeats from the start of the one before is reusable", () => {
  const message = { role: "user", content: "é" };
  const first = '[][{"role": "user", "content": "\\u00e9"}]'.length;
  const requests = [[message], [message, message]].map((messages) => ({ model: "", messages }));
  assert.deepEqual(trafficOf(requests), {
    requests: 2,
    characters: 3 * first - 2,
    reusable: first - 1,
  });
});

test("in a summary of several runs, a task counts once with its last result", () => {
  const [one = assert.fail(), two = assert.fail()] = tasksNamed("tuning").map(blankResult);
  const runs = [[one, two], [{ ...one, finished: true }]].map((tasks) => ({ tasks, faults: [] }));
  assert.match(summary(merged(runs)), /\| tuning +\| 1 of 2 +\| 1 of 1 /);
});
