/** A gate's tools, approver and errors, through the built package. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { test } from "node:test";
import { setImmediate as tick } from "node:timers/promises";
import { type Answer, Gate, NotRun, OutcomeUnknown, Refusal, terminalApprover } from "countersign";
import { z } from "zod";
import { addSend, person, propose, scratch, sends } from "./office.ts";

const APPROVE: Answer = { action: "approve", by: "Ada" };

test("a wrapped tool runs only within the approved plan, also when its calls come at once", async () => {
  const approver = person({ action: "ask-for-changes", feedback: "Not Eve" }, APPROVE, APPROVE);
  const gate = new Gate("Greet ada and bo", { approver });
  const { send, sent } = addSend(gate, () => tick());
  const offered = JSON.stringify(gate.tools());

  const early = await send({ to: "ada" });
  assert.ok(early instanceof Refusal);
  assert.match(JSON.parse(JSON.stringify(early)) as string, /^Refused: .*Until a plan is approved/);
  assert.match(await propose(gate, [sends(["ada", "bo", "eve"], 2)]), /Not Eve/);
  assert.match(await propose(gate, [sends(["ada", "bo"], 2)]), /^The plan is approved/);
  assert.match(approver.asked[1]?.text ?? "", /^Plan: Greet/);

  assert.deepEqual(await gate.call("send", { to: 5 }), {
    text: "Refused: The arguments do not fit the tool. to: Invalid input: expected string, received number",
    refused: true,
  });
  const results = await Promise.all(["ada", "eve", "bo", "ada"].map((to) => send({ to })));
  assert.deepEqual(
    results.map((it) => it instanceof Refusal || it.length),
    [5, true, 5, true],
  );

  const replies = await Promise.all([
    gate.call("request_amendment", { reason: "Once more" }),
    gate.call("send", '{"to": "ada"}'),
    gate.call("step_done", { step: "1", note: "" }),
    gate.call("finish", { summary: "Greeted" }),
  ]);
  assert.equal(replies[1].text, '{"to":"ada","length":5}');
  assert.deepEqual(sent, ["ada", "bo", "ada"]);
  assert.deepEqual(
    approver.asked.map(({ kind }) => kind),
    ["plan", "plan", "amendment"],
  );
  const { phase, report, approval } = JSON.parse(JSON.stringify(gate.view())) as ReturnType<
    Gate["view"]
  >;
  assert.deepEqual([phase, report?.changes.length, report?.unknown], ["completed", 3, []]);
  assert.match(approval ?? "", /Ada/);
  assert.ok((await send({ to: "ada" })) instanceof Refusal);
  assert.equal(JSON.stringify(gate.tools()), offered);
});

test("how a tool ends decides what it uses up, and a lost call is not repeated unasked", async () => {
  const approver = person(APPROVE, { action: "reject" });
  const gate = new Gate("Greet them", { approver });
  const errors: Record<string, Error> = {
    busy: new NotRun("busy"),
    gone: new Error("no such address"),
    lost: new OutcomeUnknown("no reply"),
    cut: new TypeError("fetch failed", { cause: { code: "ECONNRESET" } }),
  };
  const { send } = addSend(gate, (to) => (errors[to] ? Promise.reject(errors[to]) : undefined));
  // A tool may call others, and report on the plan, while its own call is under way.
  gate.tool({
    name: "delegate",
    description: "A subagent",
    effect: "read",
    execute: async () => [
      await send({ to: "ada" }),
      await gate.call("remember", { name: "a", value: "b" }),
    ],
  });
  await propose(gate, [sends("any", 5)]);

  await assert.rejects(send({ to: "busy" }), NotRun);
  assert.equal((await gate.call("send", { to: "gone" })).text, "Failed: no such address");
  for (const to of ["lost", "cut"])
    assert.match((await gate.call("send", { to })).text, /may or may not/);
  assert.deepEqual(
    gate.view().activity.map(({ outcome }) => outcome),
    ["not-run", "failed", "unknown", "unknown"],
  );
  assert.match(String(await send({ to: "lost" })), /^The person said no/);
  assert.match((await gate.call("delegate", "")).text, /^\[{"to":"ada".*"refused":false/);
  await assert.rejects(send({ to: "bo" }, { signal: AbortSignal.abort() }), { name: "AbortError" });
});

test("paths and commands are judged by where they lead, and a plan by the files that it relied on", async (t) => {
  const workspace = scratch(t);
  const put = (name: string, text: string): void => fs.writeFileSync(join(workspace, name), text);
  put(".env", "private");
  put("notes.txt", `old ghp_${"1a".repeat(15)}`);
  fs.symlinkSync(".env", join(workspace, "alias"));
  fs.symlinkSync("nowhere", join(workspace, "dangling"));
  const spoil = (): Answer => (put("notes.txt", "newer"), APPROVE);
  const approver = person(spoil, { action: "ask-for-changes", feedback: "Look again" }, APPROVE);
  const gate = new Gate("Mend notes.txt", { workspace, approver, store: join(workspace, "store") });
  const read = gate.tool({
    name: "read",
    description: "Read files",
    inputSchema: z.object({ paths: z.array(z.string()).default(["alias"]) }),
    effect: "read",
    roles: { paths: "path" },
    execute: ({ paths }) => paths.map((path) => fs.readFileSync(path, "utf8")).join(),
  });
  const write = gate.tool({
    name: "write",
    description: "Write a file",
    inputSchema: z.object({ path: z.string(), text: z.string() }),
    effect: "write",
    free: ["text"],
    roles: { path: "path" },
    execute: ({ path, text }) => fs.writeFileSync(path, text),
  });
  const shell = gate.tool({
    name: "shell",
    description: "Run a line",
    inputSchema: z.object({ line: z.string() }),
    effect: "write",
    roles: { line: "shell" },
    execute: ({ line }) => execFileSync("bash", ["-c", line], { cwd: workspace, encoding: "utf8" }),
  });

  for (const path of [
    ".env",
    "alias",
    "dangling",
    "../x",
    "a\0b",
    `store/${gate.id}/journal.jsonl`,
  ]) {
    assert.ok((await read({ paths: ["notes.txt", path] })) instanceof Refusal, path);
  }
  assert.match(
    String(await shell({ line: "cat alias" })),
    /^Refused: alias goes through a link to a secret/,
  );
  assert.ok((await read({})) instanceof Refusal);
  assert.equal(await shell({ line: "cat notes.txt" }), "old [masked]");
  assert.match(String(await read({ paths: ["notes.txt"] })), /^old/);

  const plan = [
    [{ tool: "write", target: "**", times: 3 }],
    { check: { command: "grep -q mended notes.txt" } },
  ] satisfies [object[], object];
  await propose(gate, ...plan);
  assert.match(approver.asked[1]?.problem ?? "", /relied on have changed: notes\.txt/);
  await read({ paths: ["notes.txt"] });
  await propose(gate, ...plan);
  assert.match(String(await write({ path: "store/planted", text: "" })), /no plan can grant/);
  assert.ok((await write({ path: "alias", text: "" })) instanceof Refusal);
  assert.ok((await gate.call("step_done", { step: "1", note: "" })).refused);
  assert.equal(await write({ path: "notes.txt", text: "mended" }), undefined);
  assert.ok(!(await gate.call("step_done", { step: "1", note: "" })).refused);
  assert.equal(fs.readFileSync(join(workspace, ".env"), "utf8"), "private");
});

test("a gate that only logs lets a call pass, and says why it would not have", async () => {
  const gate = new Gate("Greet them", { enforcement: "log" });
  const { send, sent } = addSend(gate);
  await send({ to: "ada" });
  assert.ok((await gate.call("absent", {})).refused);
  assert.deepEqual(sent, ["ada"]);
  assert.deepEqual(
    gate.view().activity.map(({ reason, outcome }) => `${reason} ${outcome}`),
    ["not-approved succeeded", "unknown-tool not-run"],
  );
});

test("with no terminal nothing is approved, and two gates at one terminal ask in turn", async () => {
  const alone = new Gate("Greet them");
  addSend(alone);
  assert.match(await propose(alone, [sends("ada", 1)]), /is not approved/);
  assert.deepEqual([alone.phase, alone.isActive], ["proposed", false]);

  const [input, output] = [new PassThrough(), new PassThrough()];
  const gates = ["a", "b", "c"].map(
    (it) => new Gate(it, { approver: terminalApprover({ input, output }) }),
  );
  gates.forEach((gate) => addSend(gate));
  // The last line has no end, so it was never entered.
  input.end("\nno\r\nYes\ny");
  await Promise.all(gates.map((gate) => propose(gate, [sends("ada", 1)])));
  assert.deepEqual(
    gates.map(({ phase }) => phase),
    ["rejected", "running", "proposed"],
  );
});

test("a wrong type is an error that names the field, for the compiler and at run time", async () => {
  const gate = new Gate("Greet them", { approver: (() => true) as never });
  const { send } = addSend(gate);
  const tool = {
    name: "pay",
    description: "",
    inputSchema: z.object({ to: z.string() }),
    execute() {},
  };
  const mistakes: [() => unknown, RegExp][] = [
    [() => new Gate(" "), /^request: expected a string that is not empty, found ' '$/],
    // @ts-expect-error: not a string
    [() => new Gate("a", { protected: ["b", 5] }), /^options\.protected\[1\]: expected a string/],
    // @ts-expect-error: misspelt
    [() => new Gate("a", { stor: "b" }), /^options\.stor: there is no such field.*store/],
    [() => new Gate("a", { timeLimitMs: 0 }), /^options\.timeLimitMs: expected a whole number/],
    [() => new Gate("a", { workspace: "absent" }), /^options\.workspace: expected a folder/],
    // @ts-expect-error: no store
    [() => Gate.open("a", {}), /^options\.store: expected a string/],
    [
      // @ts-expect-error: not an effect
      () => gate.tool({ ...tool, effect: "reed" }),
      /^pay\.effect: expected one of "read", .*'reed'$/,
    ],
    [
      // @ts-expect-error: not an argument
      () => gate.tool({ ...tool, free: ["body"] }),
      /^pay\.free\[0\]: expected one of "to", found 'body'$/,
    ],
    [
      // @ts-expect-error: not a role
      () => gate.tool({ ...tool, roles: { to: "file" } }),
      /^pay\.roles\.to: expected one of "path"/,
    ],
    [
      // @ts-expect-error: not an argument
      () => gate.tool({ ...tool, roles: { path: "path" } }),
      /^pay\.roles\.path: there is no such field/,
    ],
    [
      () => gate.tool({ ...tool, inputSchema: z.string() }),
      /^pay\.inputSchema: expected the schema of an object/,
    ],
    [
      () => gate.tool({ ...tool, inputSchema: z.object({ at: z.date() }) }),
      /^pay\.inputSchema: .*Date/,
    ],
    [
      () => gate.tool({ ...tool, name: "send" }),
      /^tool\.name: expected a name that no other tool has/,
    ],
    [() => gate.tool({ ...tool, name: "finish" }), /"finish" is one of Countersign's own tools/],
    // @ts-expect-error: not a number
    [() => gate.reportUsage({ input: "1", output: 1 }), /^usage\.input: expected a whole number/],
  ];
  for (const [mistake, message] of mistakes) assert.throws(mistake, { message });
  // @ts-expect-error: not a string
  assert.match(String(await send({ to: 5 })), /to: Invalid input/);
  await assert.rejects(propose(gate, [sends("ada", 1)]), {
    message: /^answer: expected an object .* found true$/,
  });

  const hasty = new Gate("Greet them", { approver: () => ({ action: "allow" }) });
  addSend(hasty);
  await assert.rejects(propose(hasty, [sends("ada", 1)]), {
    message: /^answer\.action, .*"plan": expected one of "approve"/,
  });
  assert.deepEqual([gate.phase, hasty.phase], ["proposed", "proposed"]);
});
