/** What the program remembers of a model, and what it reports of its use. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { openDesk } from "./desk.ts";

const PLAN = { title: "Look", steps: [{ id: "1", action: "Look around" }] };

test("a model with no tools is tried with them once, and its use is reported", async (t) => {
  const desk = openDesk(t);
  const refusal = JSON.stringify({ error: { message: "scripted does not support tools" } });
  const failure = JSON.stringify({ name: "fail", arguments: { reason: "Nothing is here" } });
  const model = await desk.serve(({ tools }) =>
    tools ? { status: 400, body: refusal } : { content: failure },
  );
  for (let session = 0; session < 2; session++) {
    const { id, revision } = await desk.propose(PLAN, ...model.flags);
    const { text } = await desk.run(["approve", id, revision]);
    assert.match(text, /no tools of its own/);
    const shown = (await desk.run(["show", id])).text;
    assert.match(shown, /executor tokens: 10 in \(4 cached\), 5 out, in 1 request\b/);
    assert.deepEqual((await desk.json<{ usage: unknown }>("show", id)).usage, [
      { role: "executor", requests: 1, input_tokens: 10, cached_tokens: 4, output_tokens: 5 },
    ]);
  }
  assert.deepEqual(
    model.requests.map(({ body }) => body.tools !== undefined),
    [true, false, false],
  );
});
