/** Guarded tools outside plan mode, the skill, and settings that cannot be read. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import {
  assertOnlyGrows,
  bash,
  calls,
  done,
  EXTENSION,
  FINISH,
  openDesk,
  propose,
  step,
  STRANGER,
  toolsOf,
  write,
} from "./desk.ts";
import { connect } from "./rpc.ts";

const SKILL = join(EXTENSION, "skills/countersign/SKILL.md");

test("outside plan mode a guarded tool needs a plan, which the agent proposes unasked, or is only logged", async (t) => {
  const desk = await openDesk(t);
  const set = (settings: object): void => desk.put("../home/.pi/agent/countersign.json", settings);
  set({ guardedTools: ["write", "send", "wrte"] });
  const pi = connect(desk, ...STRANGER);
  const ask = async (message: string): Promise<void> => void (pi.type(message), await pi.settled());
  const reload = (): Promise<unknown> => pi.command("prompt", { message: "/load-again" });

  desk.says(calls(["read", { path: SKILL }], bash("echo free > free.txt")), { content: "Read." });
  await ask("Look around");
  await pi.notice(/Pi has no tool wrte to guard/);
  assert.ok(desk.requests()[0]?.messages[0]?.content?.includes(SKILL));
  assert.match(desk.results()[0] ?? "", /Call `propose_plan` without being asked/);
  assert.deepEqual([desk.ids(), await pi.status()], [[], "plan: guarding write, send, wrte"]);

  desk.says(calls(write("early.txt")), { content: "I may not." });
  await ask("Write early.txt");
  assert.match(desk.results().at(-1) ?? "", /^Refused: .*Until a plan is approved/);

  const check = { check: { command: "grep -q new hello.txt" } };
  desk.says(
    propose("Greet", step("Write the greeting", { write: "hello.txt" }, check)),
    calls(write("hello.txt"), write("other.txt"), ["send", { to: "eve" }], done("1")),
    calls(FINISH),
  );
  pi.type("Write hello.txt");
  assert.match(await pi.answer("Approve and run here"), /does not enforce the plan on every tool/);
  await pi.settled();
  assert.equal(await pi.status(), "plan: completed, 1 of 1 steps done");
  // That approval ended with its plan.
  desk.says(calls(write("hello.txt", "again")), { content: "I may not." });
  await ask("Once more");
  assert.deepEqual(desk.files(), { "free.txt": "free\n", "hello.txt": "new" });
  assertOnlyGrows(desk.requests());
  pi.type("/plans");
  const list = await pi.dialog();
  assert.match(list.options.join("\n"), /^\S+ {2}completed, 1 of 1 steps done {2}Greet$/);
  list.dismiss();

  // Plan mode checks every tool, and the guard is back once it is left.
  desk.says(calls(bash("touch planned.txt")), { content: "I may not." });
  await ask("/plan Touch a file");
  assert.ok(!desk.requests().at(-1)?.messages[0]?.content?.includes(SKILL));
  await pi.command("prompt", { message: "/plan off" });
  desk.says(calls(write("late.txt"), bash("rm free.txt")), { content: "Half done." });
  await ask("Tidy up");
  assert.deepEqual(desk.files(), { "hello.txt": "new" });

  set({ guardedTools: ["write", "bash"], guardMode: "log" });
  await reload();
  desk.says(calls(write("logged.txt"), bash("rm hello.txt")), { content: "Done." });
  await ask("Write logged.txt");
  await pi.notice(/^write: Logged only/);
  assert.deepEqual(desk.files(), { "logged.txt": "new" });
  pi.type("/plan-log");
  await pi.notice(/refused {2}not-approved\n.*early\.txt[^]*logged {2}not-approved\n.*logged\.txt/);

  set({ guardedTools: "write" });
  await reload();
  await pi.notice(/settings did not load[^]*guardedTools: expected an array, found 'write'\nMend /);
  desk.says(calls(write("unguarded.txt")), { content: "I may not." });
  await ask("Write unguarded.txt");
  assert.deepEqual(desk.files(), { "logged.txt": "new" });
  assert.ok(!toolsOf(desk.requests().at(-1)).includes("propose_plan"));
});
