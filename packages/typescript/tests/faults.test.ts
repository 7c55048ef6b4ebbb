/** The store, and the limits of time and memory. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ComponentError, Gate, Refusal, StoreError } from "countersign";
import { Component } from "countersign/host";
import { addSend, person, propose, scratch, sends } from "./office.ts";

test("a call is on the disk before it runs, and its session opens again by id", async (t) => {
  const store = scratch(t);
  const first = new Gate("Greet them", { store, approver: person({ action: "approve" }) });
  const journal = join(store, first.id, "journal.jsonl");
  const running = Promise.withResolvers<string>();
  const { send } = addSend(first, () => {
    running.resolve(fs.readFileSync(journal, "utf8"));
    return new Promise(() => undefined);
  });
  await propose(first, [sends(["ada", "bo"], 2)]);
  void send({ to: "ada" });
  const whole = await running.promise;
  assert.match(whole, /"called".*"ada".*\n$/);
  assert.equal(fs.statSync(journal).mode & 0o777, 0o600);

  const approver = person({ action: "resume" }, { action: "resume" });
  const second = Gate.open(first.id, { store, approver });
  const again = addSend(second);
  assert.throws(() => second.phase, /open in this process already/);
  first.close();
  await assert.rejects(send({ to: "bo" }), /This gate is closed/);

  const cutShort = whole.slice(0, whole.lastIndexOf("\n", whole.length - 2) + 1);
  for (const damaged of [`${whole.replace('"bo"', '"eve"')}{"torn`, cutShort]) {
    fs.writeFileSync(journal, damaged);
    assert.throws(() => second.phase, StoreError);
    assert.equal(fs.readFileSync(journal, "utf8"), damaged);
  }
  fs.writeFileSync(journal, `${whole}{"torn`);
  assert.match(String(await again.send({ to: "bo" })), /^Refused: .*paused/);
  assert.match(await second.review(), /^The plan is approved[^]*Greet them/);
  assert.match(approver.asked[0]?.text ?? "", /1 of 2 used[^]*The run is paused/);
  assert.equal(second.view().activity[0]?.outcome, "unknown");

  // A call that cannot be stored is not made.
  fs.appendFileSync(journal, "{");
  await assert.rejects(again.send({ to: "bo" }), {
    name: "StoreError",
    message: /Something else has written/,
  });
  assert.deepEqual([again.sent, second.phase], [[], "paused"]);
  await second.review();
  await again.send({ to: "bo" });
  assert.ok((await again.send({ to: "bo" })) instanceof Refusal);
  assert.deepEqual(again.sent, ["bo"]);
  second.close();

  assert.throws(() => Gate.open("absent", { store }), /There is no session absent in/);
  assert.throws(() => Gate.open("../up", { store }), /is not the id of a session/);
  assert.throws(() => new Gate("a", { store: journal }).phase, /No journal can be made in/);
});

test("WebAssembly that never returns is stopped at the time limit", () => {
  // (module (func (export "f") (loop (br 0))))
  const endless = "0061736d01000000 010401600000 03020100 07050101660000 0a0901070003400c000b0b";
  const module = new WebAssembly.Module(Buffer.from(endless.replaceAll(" ", ""), "hex"));
  const spin = new WebAssembly.Instance(module).exports.f as () => void;
  const component = new Component({ timeLimitMs: 20 });
  assert.throws(() => component.run(spin), { name: "ComponentError", message: /limit of 20 ms/ });
  assert.throws(() => component.run(({ tooling }) => tooling.guidance()), ComponentError);

  const gate = new Gate("a long request ".repeat(1e6), { timeLimitMs: 1 });
  assert.throws(() => gate.phase, /limit of 1 ms/);
});

test("at its memory limit a call is not made, the run is paused, and no other gate is touched", async () => {
  const gates = [{ memoryLimitBytes: 8 << 20 }, {}].map((limits) => {
    const gate = new Gate("Greet", {
      ...limits,
      approver: person({ action: "approve" }, { action: "resume" }),
    });
    return { gate, ...addSend(gate) };
  });
  const [small, usual] = gates as [(typeof gates)[0], (typeof gates)[0]];
  for (const { gate } of gates) await propose(gate, [sends("ada", 1)]);
  const long = { to: "ada", text: "a".repeat(3 << 20) };
  await assert.rejects(small.send(long), {
    name: "ComponentError",
    message: /memory limit of 8388608/,
  });
  await usual.send(long);
  assert.deepEqual([small.sent, small.gate.phase, usual.sent], [[], "paused", ["ada"]]);
  await small.gate.review();
  await small.send({ to: "ada" });
  assert.deepEqual(small.sent, ["ada"]);

  assert.throws(
    () => new Gate("a", { memoryLimitBytes: 1 }).phase,
    /memoryLimitBytes must be at least \d+/,
  );
});
