/** The commands that only read plan files. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openDesk, ROOT } from "./desk.ts";

const EXAMPLE = join(ROOT, "examples/inbox-reply.json");

test("help, version and bad usage have their exit statuses", async (t) => {
  const desk = openDesk(t);
  assert.match((await desk.run(["--help"])).stdout, /replay/);
  assert.match((await desk.run(["--version"])).stdout, /^countersign \d+\.\d+\.\d+\n$/);
  assert.equal((await desk.run(["import"])).status, 2);
  assert.match((await desk.run(["run", "Go"])).text, /no model is set.*--preset/);
});

test("a broken plan file is refused with its place, and nothing is stored", async (t) => {
  const desk = openDesk(t);
  const step = { id: "1", action: "Go", allow: [{ tool: "shell", max_call: 1 }] };
  desk.write("plan.json", JSON.stringify({ title: "Broken", steps: [step] }));
  for (const command of [["import"], ["run", "--plan"]]) {
    const { status, stdout, text } = await desk.run([...command, "plan.json"]);
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(text, /steps\[0\]\.allow\[0\].*max_call/);
  }
  assert.equal((await desk.run(["list"])).stdout, "");
});

test("Markdown round-trips, and an export never overwrites unasked", async (t) => {
  const desk = openDesk(t);
  const exportTo = (...flags: string[]) =>
    desk.run(["export", EXAMPLE, "--format", "markdown", "-o", "plan.md", ...flags]);
  desk.write("plan.md", "mine");
  assert.equal((await exportTo()).status, 1);
  assert.equal(desk.files()["plan.md"], "mine");
  assert.equal((await exportTo("--force")).status, 0);
  const again = await desk.run(["import", "plan.md"]);
  assert.equal(again.stdout, (await desk.run(["import", EXAMPLE])).stdout);
  assert.match((await desk.run(["export", EXAMPLE, "--format", "webbrain"])).text, /warning: /);
});

test("check gives file and line, and on a folder finds a dead link", async (t) => {
  const desk = openDesk(t);
  desk.write(
    "docs/exec-plans/a.md",
    "---\nstatus: completed\nbrief: docs/briefs/gone.md\n---\n\n# A\n\n## Goal\n\nShip it.\n\n" +
      "## Building blocks\n\n- [ ] Block 1: Build it\n  Done when: the tests pass\n",
  );
  const { stdout } = await desk.run(["check", "docs"]);
  assert.match(stdout, /^docs\/exec-plans\/a.md:3: .*gone.md/m);
  assert.match(stdout, /^docs\/exec-plans\/a.md:\d+: .*completed/m);
  const tools = join(ROOT, "extension/tools.json");
  assert.equal((await desk.run(["check", "--tools", tools, EXAMPLE])).status, 0);
});

test("replay resolves links, refuses what it cannot read, and can only log", async (t) => {
  const desk = openDesk(t);
  desk.write(".env", "KEY=1");
  fs.symlinkSync(".env", join(desk.workspace, "plain.txt"));
  const lines = [
    '{"tool": "read_file", "args": {"path": "a.txt"}}',
    '{"tool": "read_file", "args": {"path": "plain.txt"}}',
    '{"tool": "read_file", "tool": "write_file"}',
    '{"tool": "write_file", "args": {"path": "a.txt", "content": ""}}',
  ];
  const tools = join(ROOT, "crates/cli/src/tools/catalogue.json");
  async function replay(...flags: string[]) {
    const { stdout } = await desk.run(
      ["replay", "--tools", tools, ...flags, "-"],
      lines.join("\n"),
    );
    const printed = stdout.trim().split("\n");
    return printed.map((line) =>
      Object.values(JSON.parse(line) as object)
        .slice(0, 2)
        .join(" "),
    );
  }
  assert.deepEqual(await replay(), [
    "allow read",
    "deny outside-scope",
    "deny malformed",
    "deny not-approved",
  ]);
  assert.equal((await replay("--log"))[3], "allow not-approved");
  assert.equal((await replay("--guard", "shell"))[3], "allow unguarded");
  assert.deepEqual(desk.files(), { ".env": "KEY=1" });
});
