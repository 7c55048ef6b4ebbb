/** Installing, and the hook itself when things go wrong. No agent is needed for these. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { type Desk, NO_SANDBOX, openDesk } from "../terminal/desk.ts";
import { approveAsTold, openProject, sessionsOf } from "./programs.ts";

const inHome = (desk: Desk, path: string) => join(desk.workspace, "../home", path);
const textOf = (desk: Desk, path: string) => fs.readFileSync(inHome(desk, path), "utf8");

const USERS_OWN = {
  ".claude/settings.json": `\uFEFF{\r\n\t"zeta": 1.50,\r\n\t"hooks": {\r\n\t\t"PreToolUse": [\r\n\t\t\t{"hooks": [{"type": "command", "command": "my hook claude"}]}\r\n\t\t]\r\n\t}\r\n}\r\n`,
  ".claude.json": '{\n  "mcpServers": {\n    "mine": {"command": "x"}\n  }\n}\n',
  ".gemini/settings.json": '{\n  // My colours\n  "ui": {"theme": "Ayu"}\n}\n',
  ".codex/config.toml": '# Mine\nmodel = "m"\n\n[mcp_servers.mine]\ncommand = "x"\n',
};

test("installing keeps what was there, twice is once, and uninstalling gives the same files back", async (t) => {
  const desk = openDesk(t);
  desk.settings(NO_SANDBOX);
  for (const [path, text] of Object.entries(USERS_OWN)) desk.write(`../home/${path}`, text);
  fs.renameSync(inHome(desk, ".claude.json"), inHome(desk, "dotfile"));
  fs.symlinkSync("dotfile", inHome(desk, ".claude.json"));
  for (const agent of ["claude", "gemini", "codex"]) {
    assert.match((await desk.run(["install", agent])).text, /Wrote .*SKILL\.md/);
    assert.doesNotMatch((await desk.run(["install", agent])).text, /Wrote/);
  }
  assert.match(textOf(desk, ".claude/settings.json"), /my hook claude.*countersign hook claude/s);
  assert.match(textOf(desk, "dotfile"), /"mine".*"countersign"/s);
  for (const agent of ["claude", "gemini", "codex"]) {
    assert.match((await desk.run(["uninstall", agent])).text, /no longer installed/);
  }
  for (const [path, text] of Object.entries(USERS_OWN)) assert.equal(textOf(desk, path), text);
  assert.ok(!fs.existsSync(inHome(desk, ".gemini/policies/countersign.toml")));

  desk.write("../home/.claude/settings.json", '{"hooks": ');
  const broken = await desk.run(["install", "claude"]);
  assert.deepEqual([broken.status, textOf(desk, "dotfile")], [1, USERS_OWN[".claude.json"]]);
  assert.match(broken.text, /settings\.json is not a JSON object, so nothing was changed/);
});

/** Runs the command that was installed, as Claude Code would. */
async function installedHook(desk: Desk) {
  await desk.run(["install", "claude"]);
  const { hooks } = JSON.parse(textOf(desk, ".claude/settings.json")) as {
    hooks: { PreToolUse: [{ hooks: [{ command: string }] }] };
  };
  const { command } = hooks.PreToolUse[0].hooks[0];
  const send = (input: string, line = command) =>
    spawnSync("sh", ["-c", line], { input, env: desk.env, encoding: "utf8" });
  const event = (more: object) =>
    JSON.stringify({
      session_id: "s",
      cwd: desk.workspace,
      hook_event_name: "PreToolUse",
      ...more,
    });
  const call = (tool_name: string, tool_input: object) =>
    send(event({ tool_name, tool_input })).stdout;
  return { command, send, event, call };
}

test("every fault of the hook's own is a refusal", async (t) => {
  const desk = await openProject(t);
  const { command, send, event } = await installedHook(desk);
  const read = event({ tool_name: "Read", tool_input: { file_path: "notes.txt" } });
  const assertRefused = ({ status, stderr }: ReturnType<typeof send>, cause: RegExp) => {
    assert.equal(status, 2);
    assert.match(stderr, cause);
  };
  assertRefused(send("{"), /event cannot be read/);
  assertRefused(send(read, `/gone${command}`), /If it is no longer installed/);
  desk.settings("stale_after_days = 0");
  assertRefused(send(read), /settings\.toml/);
  desk.settings("");
  assert.equal(send(read).stdout, "{}\n");
  fs.appendFileSync(desk.journal(), "damage\n");
  assertRefused(send(read), /cannot be used/);
});

test("without a sandbox a command is judged by its text, and an approval outlasts the gate's process", async (t) => {
  const desk = await openProject(t);
  desk.settings(`read_tools = ["mcp__docs__search"]\n${NO_SANDBOX}`);
  fs.symlinkSync(".env", join(desk.workspace, "plain.txt"));
  const { send, event, call } = await installedHook(desk);
  assert.equal(call("Bash", { command: "ls" }), "{}\n");
  assert.equal(call("mcp__docs__search", { words: "mugs" }), "{}\n");
  assert.equal(call("Read", { file_path: inHome(desk, ".claude/skills/x/more.md") }), "{}\n");
  for (const search of [{ path: ".git" }, { glob: ".env\t*.ts" }]) {
    assert.match(call("Grep", { pattern: "KEY|bare", ...search }), /No line matches/);
  }
  for (const [tool, input] of [
    ["Bash", { command: "touch a" }],
    ["Bash", { command: "cat plain.txt" }],
    ["Read", { file_path: "plain.txt" }],
    ["Read", { file_path: "~/notes.txt" }],
    ["Glob", { pattern: "../**" }],
    ["Agent", { prompt: "Go", isolation: "remote" }],
    ["Monitor", { command: "ls" }],
    ["Read", { file_path: inHome(desk, ".claude/settings.json") }],
    ["mcp__countersign__evil__send", {}],
  ] as const) {
    assert.match(call(tool, input), /"deny"/, JSON.stringify(input));
  }

  const uses = [{ tool: "mcp__mail__send", times: 1, limits: { to: "ada@example.com" } }];
  const plan = `# Tell Ada\n\n1. Send it\n\n\`\`\`countersign\n${JSON.stringify({ uses })}\n\`\`\``;
  await approveAsTold(desk, call("ExitPlanMode", { plan }));
  send(event({ hook_event_name: "SessionEnd" }));
  assert.match(
    send(event({ hook_event_name: "UserPromptSubmit", prompt: "Go on" })).stdout,
    /Tell Ada/,
  );
  assert.match(call("ExitPlanMode", { plan }), /"allow"/);
  assert.match(call("ExitPlanMode", { plan: "Another plan" }), /does not say what it needs/);
  send(event({ hook_event_name: "UserPromptSubmit", prompt: "A task", agent_id: "a" }));
  assert.match(call("mcp__mail__send", { to: "bo@example.com" }), /"deny"/);
  assert.match(call("mcp__mail__send", { to: "ada@example.com" }), /"allow"/);
  assert.match(call("mcp__mail__send", { to: "ada@example.com" }), /used up/);
  assert.equal((await sessionsOf(desk)).length, 1);
});

test("Claude Code's question about a command is answered only if the gate allowed that command", async (t) => {
  const desk = await openProject(t);
  const { send, event, call } = await installedHook(desk);
  assert.match(textOf(desk, ".claude/settings.json"), /"PermissionRequest"/);
  const answerTo = (tool_input: object) =>
    send(event({ hook_event_name: "PermissionRequest", tool_name: "Bash", tool_input })).stdout;
  const { hookSpecificOutput } = JSON.parse(call("Bash", { command: "cat notes.txt" })) as {
    hookSpecificOutput: { updatedInput: { command: string } };
  };
  const { command } = hookSpecificOutput.updatedInput;
  assert.match(answerTo({ command }), /"behavior":"allow"/);
  assert.deepEqual(JSON.parse(answerTo({ command: `${command}; rm notes.txt` })), {});
  send(event({ hook_event_name: "SessionEnd" }));
});
