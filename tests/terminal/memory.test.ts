/** The scratchpad and the ledger, what a run starts with, and routines. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { type Call, calls, done, FINISH, openDesk, planned } from "./desk.ts";

const NOTES = {
  kind: "act",
  title: "Write notes",
  steps: [{ action: "Write the notes", uses: [{ tool: "write_file", target: "notes/*.md" }] }],
};

test("a row is acted on once, a skipped one makes the run partial, and its CSV stays text", async (t) => {
  const desk = openDesk(t);
  const note = (row: string): Call => [
    "shell",
    { command: `tee -a ${row}.txt <<< hello`, ledger_row: row },
  ];
  const model = await desk.model(
    calls(note("ada"), note("ada"), ["remember", { name: "tone", value: "dry" }]),
    calls(
      ["update_ledger", { items: ["ada"], status: "processed" }],
      ["update_ledger", { items: ["=1+1"], status: "skipped" }],
      done(),
      FINISH,
    ),
  );
  const allow = [{ tool: "shell", args: { command: "any" }, max_calls: 2 }];
  const plan = {
    title: "Greet each",
    steps: [{ id: "1", action: "Greet each person", allow }],
    memory: { scratchpad: ["tone"], ledger: { action: "greet", expected: 2 } },
  };
  const { id, revision } = await desk.propose(plan, ...model.flags);
  const { status, text } = await desk.run(["approve", id, revision]);
  assert.equal(status, 3);
  assert.match(text, /ledger 2 of 2.*: partial.*Scratchpad - tone: dry.*processed ada.*skipped =1/);
  const { tools, messages } = model.requests[0]?.body ?? assert.fail();
  assert.ok(JSON.stringify([tools, messages[0]]).length <= 8000);
  assert.deepEqual(desk.files(), { "ada.txt": "hello\n" });
  assert.equal(
    (await desk.run(["ledger", id])).stdout,
    '\uFEFF"item","status","calls"\r\n"ada","processed","1"\r\n"\'=1+1","skipped","0"\r\n',
  );
});

test("at approval the person chooses the model and what it starts with", async (t) => {
  const desk = openDesk(t);
  desk.write("README.md", `${"Be brief.\n".repeat(200)}MIDDLE\n${"Be kind.\n".repeat(200)}`);
  const model = await desk.serve(({ tools }) =>
    tools
      ? calls(["write_file", { path: "notes/a.md", content: "" }], done(), FINISH)
      : planned(NOTES),
  );
  const lastRequest = () => JSON.stringify(model.requests.at(-1)?.body);
  desk.settings(`[model]\nurl = "${model.url}"\nname = "big"\ncontext_window = 16000\n`);

  const terminal = desk.terminal("run", "Write notes");
  assert.match(await terminal.reply("options"), /Model big at .* conversation compacted/);
  await terminal.reply("fresh", "fresh? ");
  await terminal.reply("small", "for big: ");
  assert.match(await terminal.reply("approve"), /Model small at .* conversation fresh/);
  assert.equal((await terminal.ended()).status, 0);
  assert.equal(model.requests.at(-1)?.body.model, "small");
  assert.doesNotMatch(lastRequest(), /Be brief/);

  for (const [conversation, expected] of [
    ["kept", /Be brief.*MIDDLE.*Be kind/],
    ["compacted", /^(?!.*MIDDLE).*Be brief.*Be kind/],
  ] as const) {
    const { id, revision } = await desk.json("plan", "Write notes");
    await desk.run(["approve", id, revision, "--conversation", conversation]);
    assert.match(lastRequest(), expected);
    assert.match(lastRequest(), /max_(completion_)?tokens":2000\b/);
  }
});

test("a routine repeats a run with no model, and stops or hands over where it no longer fits", async (t) => {
  const desk = openDesk(t);
  const edit = (old: string): Call => ["edit_file", { path: "state.txt", old, new: "on" }];
  const model = await desk.model(
    calls(edit("off"), done(), FINISH),
    calls(edit("idle"), done(), FINISH),
  );
  const allow = [{ tool: "edit_file", args: { path: { equals: "state.txt" } } }];
  const plan = { title: "Switch on", steps: [{ id: "1", action: "Switch it on", allow }] };
  const first = await desk.propose(plan, ...model.flags);
  assert.match((await desk.run(["routine", first.id])).text, /from a run that finished/);
  desk.write("state.txt", "off");
  await desk.run(["approve", first.id, first.revision]);

  const routine = await desk.json("routine", first.id);
  assert.equal(routine.phase, "proposed");
  desk.write("state.txt", "off");
  assert.equal((await desk.run(["approve", routine.id, routine.revision])).status, 0);
  assert.deepEqual([desk.files()["state.txt"], model.requests.length], ["on", 1]);

  desk.write("state.txt", "idle");
  const stopped = await desk.json("clone", routine.id, "--approve", routine.revision);
  assert.deepEqual([stopped.phase, model.requests.length], ["failed", 1]);

  const { id, revision } = await desk.json("routine", first.id, "--fallback");
  assert.equal((await desk.json("approve", id, revision)).phase, "completed");
  assert.equal(fs.readFileSync(join(desk.workspace, "state.txt"), "utf8"), "on");
  assert.equal(model.requests.length, 2);
});
