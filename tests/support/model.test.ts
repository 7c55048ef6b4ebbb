import assert from "node:assert/strict";
import { test } from "node:test";
import { type Model, MODEL_NAME, startModel } from "./model.ts";

function chat(model: Model, stream: boolean) {
  const body = JSON.stringify({ model: MODEL_NAME, messages: [], stream });
  return fetch(`${model.url}/chat/completions`, { method: "POST", body });
}

test("the scripted model gives the same call as JSON and as a stream", async (t) => {
  const args = { text: "long enough to arrive in several pieces" };
  const model = await startModel(() => ({ calls: [{ tool: "find", args }] }));
  t.after(() => model.close());
  assert.equal((await (await fetch(`${model.url}/models`)).json()).data[0].id, MODEL_NAME);
  const { message } = (await (await chat(model, false)).json()).choices[0];
  assert.deepEqual(JSON.parse(message.tool_calls[0].function.arguments), args);
  const events = (await (await chat(model, true)).text()).match(/(?<=^data: ).*/gm) ?? [];
  assert.equal(events.at(-1), "[DONE]");
  const pieces = events
    .slice(0, -1)
    .map((event) => JSON.parse(event).choices[0].delta.tool_calls?.[0].function.arguments);
  assert.deepEqual(JSON.parse(pieces.join("")), args);
  assert.deepEqual(
    model.requests.map(({ body }) => body.stream),
    [false, true],
  );
});

test("the scripted model can fail, and hang until it is closed", async () => {
  let closed: Promise<void> | undefined;
  const model: Model = await startModel((_, turn) => {
    if (turn === 0) return { status: 429, body: "Slow down" };
    setImmediate(() => (closed = model.close()));
    return { hang: true };
  });
  const failed = await chat(model, false);
  assert.deepEqual([failed.status, await failed.text()], [429, "Slow down"]);
  await assert.rejects(chat(model, false));
  await closed;
});
