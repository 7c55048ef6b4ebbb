/** A plan's life by commands, as a program of the user's would drive it, and the settings of a workspace. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { NO_SANDBOX, openDesk, planned, ROOT, type Session, shell } from "./desk.ts";

const TWO_STEPS = {
  title: "Build \u009b2J",
  steps: [
    { id: "prepare", action: "Prepare", calls: [shell("echo x >> prepared")] },
    { id: "build", action: "Build", calls: [shell("cp source built")] },
  ],
};

test("plan, list, reject, approve, retry and complete, with a readable copy", async (t) => {
  const desk = openDesk(t);
  desk.settings("readable_copy = true\n");
  const copyOf = ({ id }: Session) =>
    desk.files()[`docs/exec-plans/carry-out-plan-json-${id.slice(0, 8)}.md`] ?? "";
  const unwanted = await desk.propose(TWO_STEPS);
  const { id, revision, ...rest } = await desk.propose(TWO_STEPS);
  const session = { id, revision, ...rest };
  assert.match(copyOf(session), /status: draft[^]*\[ \] Block 1/);
  assert.match((await desk.run(["list"])).stderr, /Waiting for you: 2/);
  await desk.run(["reject", unwanted.id, "--reason", "Not <b>now"]);
  assert.match(copyOf(unwanted), /status: abandoned[^]*rejected: Not \\<b>now/);
  assert.equal((await desk.json<{ pending: number }>("list")).pending, 1);
  assert.match((await desk.run(["approve", unwanted.id, revision])).text, /nothing to approve/);

  assert.equal((await desk.run(["approve", id], "approve\n")).status, 3);
  assert.equal((await desk.run(["approve", id, revision.slice(0, 12)])).status, 1);
  assert.equal(desk.files().prepared, undefined);
  assert.equal((await desk.json("approve", id, revision)).phase, "failed");
  assert.match(
    copyOf(session),
    /status: active[^]*\[x\] Block 1[^]*\[ \] Block 2[^]*approved by ada/,
  );
  for (const command of ["retry", "complete"]) {
    assert.match((await desk.run([command, id], `${command}\n`)).text, /needs a person/);
  }
  desk.write("source", "code");
  assert.equal((await desk.run(["retry", id, "--approve", revision])).status, 0);
  assert.deepEqual([desk.files().prepared, desk.files().built], ["x\n", "code"]);
  assert.match(copyOf(session), /status: completed[^]*\[x\] Block 2[^]*retried by ada/);
  assert.equal((await desk.run(["check", "docs"])).status, 0);

  fs.rmSync(join(desk.workspace, "source"));
  const again = await desk.json("clone", id, "--approve", revision);
  const terminal = desk.terminal("complete", again.id);
  await terminal.reply("complete");
  const { status, text } = await terminal.ended();
  assert.equal(status, 0, text);
  assert.match(text, /completed Marked as completed by ada.*Build Confirmed by ada/);

  assert.doesNotMatch((await desk.run(["show", id, "--json"])).stdout, /\u009b/);
  desk.write("../again.md", (await desk.run(["show", id, "--markdown"])).stdout);
  assert.equal((await desk.json("plan", "--plan", "../again.md")).revision, revision);
  const journal = await desk.json<{ verified: number; entries: object[] }>("journal", id);
  assert.equal(journal.verified, fs.readFileSync(desk.journal(id), "utf8").split("\n").length - 1);
  assert.equal(journal.entries.length, journal.verified);
  assert.equal((await desk.run(["journal", id, "--verify"])).stdout, "");
  const stored = fs.readdirSync(join(desk.sessions, id)).map((name) => join(id, name));
  for (const name of ["..", ".", id, ...stored]) {
    assert.equal(fs.statSync(join(desk.sessions, name)).mode & 0o077, 0, name);
  }
});

test("a headless run can ask and plan, and no rule approves what `plan` made", async (t) => {
  const desk = openDesk(t);
  desk.settings('plan_before_act = "off"\n');
  desk.env.PAGER = "sed s/^/paged:/";
  const step = { action: "Write it", uses: [{ tool: "write_file", target: "a.md" }] };
  const model = await desk.model(
    planned({ kind: "ask", questions: [{ text: "Which tone?" }] }),
    planned({ title: "Dry notes", steps: [step] }),
  );
  const asked = await desk.json("plan", "Write notes", ...model.flags);
  assert.deepEqual([asked.phase, asked.questions[0]?.text], ["questions", "Which tone?"]);
  const terminal = desk.terminal("resume", asked.id);
  await terminal.reply("Dry", "answer: ");
  await terminal.reply("view");
  assert.match(await terminal.until("leave? "), /paged:# Dry notes/);
  assert.equal((await desk.json("show", asked.id)).phase, "proposed");
  assert.equal((await desk.json("cancel", asked.id)).phase, "cancelled");
  assert.match((await terminal.ended()).text, /Another countersign has asked/);
  assert.deepEqual(desk.files(), {});
});

test("the gate refuses the agent every command on a session, whatever the plan grants", async (t) => {
  const desk = openDesk(t);
  const listed = (await desk.run(["--help"])).stdout.matchAll(/^ {2}([a-z-]+) {2}/gm);
  const harmless = ["import", "export", "check", "next-runs", "replay", "completions", "help"];
  const commands = [...listed].map(([, name]) => name ?? "").filter((name) => name[0] !== "-");
  assert.ok(commands.includes("run-due"));
  const allow = [{ tool: "shell", args: { command: "any" }, max_calls: 100 }];
  desk.write(
    "plan.json",
    JSON.stringify({ title: "Any", steps: [{ id: "1", action: "Go", allow }] }),
  );
  const tools = join(ROOT, "crates/cli/src/tools/catalogue.json");
  async function allowed(prefix: string) {
    const lines = commands.map((name) => JSON.stringify(shell(`${prefix}countersign ${name} x`)));
    const replay = ["replay", "--tools", tools, "--plan", "plan.json", "-"];
    const verdicts = (await desk.run(replay, lines.join("\n"))).stdout.split("\n");
    return commands.filter((_, at) => !verdicts[at]?.includes('"protected"'));
  }
  assert.deepEqual(await allowed(""), harmless);
  const onlyLook = "schedules list show diff changes table ledger journal tools".split(" ");
  assert.deepEqual(await allowed("some-wrapper --flag value "), [...onlyLook, ...harmless]);

  const script = (await desk.run(["completions", "bash"])).stdout;
  const ask =
    'COMP_WORDS=(countersign run-); COMP_CWORD=1; _countersign countersign run- countersign; echo "${COMPREPLY[@]}"';
  const completed = spawnSync("bash", { input: `${script}\n${ask}`, encoding: "utf8" });
  assert.equal(completed.stdout, "run-due run-now\n");
});

test("a workspace's settings only tighten, and a search leaves secrets out", async (t) => {
  const desk = openDesk(t);
  desk.settings(
    `plan_before_act = "off"\nread_commands = ["python3 -VV"]\nreadable_copy = true\n${NO_SANDBOX}`,
  );
  desk.write("src/a.txt", "one\nthe needle\n");
  desk.write("src/.env", "needle=sesame");
  fs.symlinkSync(".env", join(desk.workspace, "src/plain.txt"));
  desk.write("rules.toml", 'plan_before_act = "always"');
  fs.symlinkSync("work/rules.toml", join(desk.workspace, "../.countersign.toml"));
  desk.write(
    ".countersign.toml",
    'plan_before_act = "off"\nread_commands = ["touch"]\nreadable_copy = false\n' +
      '[tools]\nshell.effect = "read"\nwrite_file.effect = "destructive"\nedit_file.effect = "off"\n',
  );
  const before = desk.files();
  const look = (tool: string, args: object) => planned({ kind: "look", tool, args });
  const model = await desk.model(
    look("shell", { command: "touch made" }),
    look("shell", { command: "python3 -VV" }),
    look("read_file", { path: "rules.toml" }),
    look("search_files", { path: ".", pattern: "ne+dle" }),
    planned({
      title: "Write",
      steps: [{ action: "Go", uses: [{ tool: "write_file", target: "b" }] }],
    }),
  );
  const { status, text } = await desk.run(["run", "Write", ...model.flags]);
  assert.equal(status, 3);
  assert.match(
    text,
    /refused run “touch made”.*refused run “python3 -VV”.*refused read file “rules.*May not be undoable/,
  );
  assert.match(JSON.stringify(model.requests[4]?.body), /src\/a.txt:2: the needle/);
  assert.doesNotMatch(JSON.stringify(model.requests), /sesame/);
  assert.deepEqual(desk.files(), before);
  assert.match(
    (await desk.run(["tools"])).text,
    /^list_files .* shell write .* write_file destructive/,
  );

  for (const loosening of [
    '[mcpServers.theirs]\ncommand = "touch"\nargs = ["${workspace}/started"]',
    `[model]\nurl = "${model.url}"`,
    '[tools.write_file]\neffect = "write"\nfree = ["path"]',
  ]) {
    desk.write(".countersign.toml", loosening);
    const refused = await desk.run(["run", "Write", ...model.flags]);
    assert.equal(refused.status, 1);
    assert.match(refused.text, /\.countersign\.toml, which may only tighten.*unknown field/);
  }
  assert.equal(desk.files().started, undefined);
  assert.equal((await desk.json("cancel", desk.id())).phase, "cancelled");
});
