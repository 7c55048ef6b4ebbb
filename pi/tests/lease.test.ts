/** What keeps an approval's lease, and what does not. */
import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import type { ModelReply } from "../../tests/support/model.ts";
import { until } from "../../tests/support/until.ts";
import {
  assertOnlyGrows,
  bash,
  calls,
  done,
  FINISH,
  openDesk,
  propose,
  repeated,
  step,
  STRANGER,
  write,
} from "./desk.ts";
import { connect, type State } from "./rpc.ts";

const HERE = "Approve and run here";

test("the plan outlives compaction, and its lease outlives no fork, interruption or new model", async (t) => {
  const desk = await openDesk(t);
  const pi = connect(desk, ...STRANGER);
  const goOn = async (path: string, choice?: string): Promise<void> => {
    desk.says(calls(write(path)), { content: "Paused for breath." });
    pi.type("Go on");
    if (choice) await pi.answer(choice);
    await pi.settled();
  };
  const paused = "plan: paused, 0 of 1 steps done";

  desk.says(propose("Fill", repeated("Fill the quince folder", "write", "out/", 25)), {
    content: "Soon.",
  });
  pi.type("/plan Fill out/");
  await pi.answer(HERE);
  await pi.settled();
  assert.equal(await pi.status(), "plan: running, 0 of 1 steps done");

  desk.says({ content: "A summary that forgets the plan." });
  await pi.command("compact");
  await goOn("out/compacted");
  const after = JSON.stringify(desk.requests().at(-2)?.messages);
  assert.match(after, /forgets the plan[^]*Fill the quince folder/);
  assert.doesNotMatch(after, /"name":"propose_plan"/);

  // A compaction in the middle of a run starts a conversation that has the plan, and then only grows.
  const look = calls(["read", { path: "out/compacted" }]);
  const summary = { content: "Another summary." };
  desk.says({ ...look, promptTokens: 1_000_000 }, summary, summary, look, { content: "Seen." });
  pi.type("Look at it");
  await pi.settled();
  assert.match(JSON.stringify(desk.requests().at(-2)), /Another summary[^]*Fill the quince folder/);
  assertOnlyGrows(desk.requests().slice(-2));

  const { messages } = await pi.command<{ messages: { entryId: string }[] }>("get_fork_messages");
  await pi.command("fork", { entryId: messages.at(-1)?.entryId });
  assert.equal(await pi.status(), paused);
  await goOn("out/forked", "Not now");
  // The fork is from before the write, and the count is not.
  pi.type("/plan");
  desk.says({ hang: true });
  assert.match(await pi.answer("Resume"), /1 of 25 used/);
  const asked = desk.requests().length;
  await until(() => desk.requests().length > asked);
  await pi.command("abort");
  await pi.settled();
  assert.equal(await pi.status(), paused);
  await goOn("out/resumed", "Resume");

  // Going back to before /plan was typed does not lift the gate.
  await pi.command("prompt", { message: "/rewind" });
  assert.equal(await pi.status(), paused);
  await goOn("out/rewound", "Not now");

  // A call whose entry cannot be stored is not made.
  const spoil = (): ModelReply => {
    appendFileSync(desk.journal(), "{");
    return calls(write("out/unstored"));
  };
  desk.says(spoil, { content: "Something is wrong." });
  pi.type("Go on");
  await pi.answer("Resume");
  await pi.notice(/Something else has written/);
  await pi.settled();
  await goOn("out/trapped", "Resume");
  assert.match(desk.results().at(-1) ?? "", /refused and any run is paused.*component was stopped/);
  await goOn("out/mended", "Resume");

  await pi.command("set_model", { provider: "local", modelId: "other" });
  assert.equal(await pi.status(), "plan: proposed");
  await goOn("out/another-model", "Not now");
  assert.deepEqual(desk.files(), {
    "out/compacted": "new",
    "out/resumed": "new",
    "out/mended": "new",
  });
});

test("one Pi has a plan at a time, a crash repeats nothing unasked, and damage is reported", async (t) => {
  const desk = await openDesk(t);
  // It ends when Pi does.
  desk.put("slow.sh", "echo ran >> ran.txt; while kill -0 $PPID 2>/dev/null; do sleep 0.1; done");
  const slow = bash(". ./slow.sh");
  const uses = [
    { tool: "bash", target: ". ./slow.sh", times: 2 },
    { tool: "write", target: "end.txt", times: 1 },
  ];
  const first = connect(desk);
  desk.says(propose("Slow", step("Run it", {}, { uses })), calls(slow));
  first.type("/plan Run slow.sh");
  await first.answer(HERE);
  await until(() => desk.files()["ran.txt"]);

  const { sessionFile } = await first.command<State>("get_state");
  const second = connect(desk, "--session", sessionFile);
  await second.notice(/open in another process/);
  second.type("Go on");
  await second.settled();
  assert.equal(await second.status(), "plan: unavailable");

  await first.kill();
  const whole = readFileSync(desk.journal(), "utf8");
  const edited = whole.replace("end.txt", "any.txt");
  for (const damaged of [edited, whole.slice(0, whole.lastIndexOf("\n", whole.length - 2) + 1)]) {
    writeFileSync(desk.journal(), damaged);
    second.type("/plans");
    const list = await second.dialog();
    assert.match(list.options.join(), /unreadable/);
    list.reply(list.options[0] ?? "");
    await second.notice(/cannot be opened\. (?!It is open)/);
    assert.equal(readFileSync(desk.journal(), "utf8"), damaged);
  }
  writeFileSync(desk.journal(), whole);
  appendFileSync(desk.journal(), '{"hash":"torn');

  desk.says(calls(slow), calls(write("end.txt"), done("1")), calls(FINISH));
  second.type("/plan");
  assert.match(await second.answer("Resume"), /State: paused[^]*may or may not have happened/);
  assert.match(await second.answer("Refuse"), /slow\.sh/);
  await second.settled();
  assert.deepEqual([desk.files()["ran.txt"], desk.files()["end.txt"]], ["ran\n", "new"]);
  assert.equal(desk.events().at(-1), "completed");
  await second.quit();
});
