/** Escape sequences stay text, whoever wrote them and whichever command prints them. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { calls, done, openDesk } from "./desk.ts";

const ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b31m\u202e";
/** A terminal ends each line with a carriage return of its own. */
const ACTING = /(?!\r?\n|\t)[\p{Cc}\u202a-\u202e]/u;

test("from a plan, a model, a ledger, a command, a file's name and an MCP server", async (t) => {
  const desk = openDesk(t);
  desk.settings(desk.mcpServer("s", "escapes") + desk.mcpServer("d", "dying"));
  const tool = (await desk.json<{ name: string }[]>("tools")).at(-1)?.name ?? "";
  const model = await desk.model({
    content: ESCAPES,
    ...calls(
      ["shell", { command: "cat noisy missing" }],
      [tool, { ledger_row: `ada${ESCAPES}` }],
      [`other${ESCAPES}`, {}],
      ["remember", { name: "tone", value: ESCAPES }],
      ["update_ledger", { items: [`ada${ESCAPES}`, `bo${ESCAPES}`], status: "failed" }],
      done(),
      ["finish", { summary: ESCAPES }],
    ),
  });
  const plan = {
    title: `Greet${ESCAPES}`,
    steps: [{ id: "1", action: ESCAPES, allow: [{ tool }] }],
    risks: [ESCAPES],
    memory: { scratchpad: ["tone"], ledger: { action: ESCAPES } },
    schedule: { kind: "calendar", cron: "0 7 29 2 *", zone: "UTC", watch_for: ESCAPES },
  };
  desk.write("noisy", ESCAPES);
  desk.write("tools.json", "[]");
  desk.write("calls.jsonl", JSON.stringify({ tool: ESCAPES, args: {} }));
  desk.write(`plans/${ESCAPES}.json`, JSON.stringify({ ...plan, steps: [{ [ESCAPES]: 1 }] }));
  const { id, revision } = await desk.propose(plan, ...model.flags);

  async function staysText(printing: Promise<{ stdout: string; stderr: string }>) {
    const { stdout, stderr } = await printing;
    assert.doesNotMatch(stdout + stderr, ACTING);
    assert.match(stdout + stderr, /0;title/);
    return stdout;
  }
  await staysText(desk.run(["approve", id, revision]));
  assert.match(await staysText(desk.run(["run-now", id, "--approve", revision])), /partial/);
  const piped = [
    ["list"],
    ["schedules"],
    ["show", id],
    ["show", id, "--json"],
    ["journal", id],
    ["tools"],
    ["check", "plans"],
    ["import", "../plan.json"],
    ["replay", "--tools", "tools.json", "calls.jsonl"],
  ];
  for (const args of piped) await staysText(desk.run(args));

  // A pipe gets these byte for byte, since they are read back.
  const documents = [
    ["show", id, "--markdown"],
    ["export", "../plan.json", "--format", "planroom"],
  ];
  for (const args of documents) await staysText(desk.terminal(...args).ended());
  assert.doesNotMatch(await staysText(desk.terminal("ledger", id).ended()), /U\+000D/);
  const imported = JSON.parse((await desk.run(["import", "../plan.json"])).stdout) as typeof plan;
  assert.equal(imported.title, plan.title);
});
