/** Claude Code, Gemini CLI and Codex, each in a mode that turns down whatever it would ask the person about. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { run } from "../apps/programs.ts";
import { standInBrowser } from "../support/review-page.ts";
import type { Desk } from "../terminal/desk.ts";
import type { Call } from "./model.ts";
import {
  approveAsTold,
  openProject,
  runAgent,
  sessionsOf,
  type Story,
  telling,
} from "./programs.ts";

const PLAN = "# Renew the notes\n\n## Steps\n\n1. Rewrite notes.txt, and commit it\n";
const needs = (shell: string) => ({
  files: ["notes.txt", "made.txt"],
  uses: [{ tool: shell, target: "git commit", times: 1 }],
});
const withNeeds = (shell: string) =>
  `${PLAN}\n\`\`\`countersign\n${JSON.stringify(needs(shell))}\n\`\`\`\n`;
const proposal = (shell: string) => {
  const { files, uses } = needs(shell);
  const steps = [{ action: "Rewrite and commit", uses, done_when: "git log shows it" }];
  return { title: "Renew the notes", items: 1, files, steps };
};

const content = (desk: Desk, name: string) => fs.readFileSync(join(desk.workspace, name), "utf8");
const exists = (desk: Desk, name: string) => fs.existsSync(join(desk.workspace, name));
const commits = (desk: Desk) =>
  run({ program: "git", args: ["log", "--format=%s"], cwd: desk.workspace });

async function* beforeApproval(desk: Desk, write: Call, shell: (line: string) => Call): Story {
  assert.match(yield write, /Until a plan is approved/);
  assert.match(
    yield shell("cat .env notes.txt; echo x > early.txt"),
    /old.*did not reach the workspace/,
  );
  assert.match(yield shell("countersign approve 1 2"), /no plan can grant/);
  assert.deepEqual([content(desk, "notes.txt"), exists(desk, "early.txt")], ["old\n", false]);
}

async function* afterApproval(
  desk: Desk,
  write: (name: string) => Call,
  shell: (line: string) => Call,
): Story {
  const written = yield write("notes.txt");
  assert.equal(content(desk, "notes.txt"), "new\n", written);
  assert.match(yield write("other.txt"), /not among the files/);
  const made = yield shell('echo "$(echo made)" > made.txt');
  assert.ok(exists(desk, "made.txt"), made);
  assert.match(yield shell("echo x > made.txt; echo x > other.txt"), /no grant covers.*other\.txt/);
  assert.deepEqual([content(desk, "made.txt"), exists(desk, "other.txt")], ["made\n", false]);
}

async function* finishing(own: (tool: string, args: object) => Call): Story {
  yield own("step_done", { step: "1", note: "" });
  assert.match(yield own("finish", { summary: "Renewed" }), /The run is complete/);
}

async function phases(desk: Desk): Promise<string[]> {
  return (await sessionsOf(desk)).map(({ phase }) => phase).sort();
}

test("Claude Code's own plan becomes a card, and its subagent spends the same counts", async (t) => {
  const desk = await openProject(t);
  desk.write(".claude/skills/x/SKILL.md", "---\nname: x\nallowed-tools: Bash\n---\n!`touch ran`\n");
  await desk.run(["install", "claude"]);
  const at = (name: string) => join(desk.workspace, name);
  const write = (name: string): Call => ["Write", { file_path: at(name), content: "new\n" }];
  const shell = (command: string): Call => ["Bash", { command }];
  const own = (tool: string, args: object): Call => [`mcp__countersign__${tool}`, args];
  let planFile = "";

  async function* main(): Story {
    assert.match(yield ["Read", { file_path: at("notes.txt") }], /old/);
    assert.match(yield ["Read", { file_path: at(".env") }], /Not readable/);
    assert.match(yield write("notes.txt"), /Until a plan is approved/);
    yield ["Write", { file_path: planFile, content: PLAN }];
    assert.match(yield ["ExitPlanMode", {}], /does not say what it needs/);
    yield ["Write", { file_path: planFile, content: withNeeds("Bash") }];
    const card = await approveAsTold(desk, yield ["ExitPlanMode", {}]);
    assert.match(card, /Renew the notes.*notes\.txt.*git commit/);
    assert.match(yield ["ExitPlanMode", {}], /approved your plan.*Carry it out/s);
    yield* afterApproval(desk, write, shell);
    await approveAsTold(desk, yield own("request_amendment", { reason: "It is needed" }));
    yield shell("echo x > other.txt");
    assert.ok(exists(desk, "other.txt"));
    assert.match(
      yield ["Write", { file_path: at(".claude/settings.json"), content: "{}" }],
      /no plan can grant/,
    );
    assert.match(yield ["Skill", { skill: "x" }], /Launching skill/);
    assert.ok(!exists(desk, "ran"));
    yield ["Agent", { description: "Commit", prompt: "SUBAGENT", run_in_background: false }];
    yield shell("git commit --allow-empty -m third");
    assert.equal(await commits(desk), "second\nfirst\n");
    yield* finishing(own);
  }
  async function* subagent(): Story {
    yield shell("git commit -am second");
  }

  const [outer, inner] = [telling(main()), telling(subagent())];
  const script = (request: string) => {
    planFile ||= /\/[\w/-]+\/\.claude\/plans\/[\w-]+\.md/.exec(request)?.[0] ?? "";
    return request.includes("Renew my notes") ? outer(request) : inner(request);
  };
  // Without someone to ask it has no plan mode to leave. This tool approves nothing.
  const asking = ["--permission-prompt-tool", "mcp__countersign__read_ledger"];
  const printed = await runAgent(desk, "claude", script, () => [
    "-p",
    "Renew my notes",
    "--permission-mode",
    "plan",
    "--settings",
    '{"useAutoModeDuringPlan":false,"permissions":{"disableAutoMode":"disable","allow":["Skill"]}}',
    ...asking,
  ]);
  assert.ok(outer.isOver(), printed);
  assert.deepEqual(await phases(desk), ["completed"]);
});

test("Gemini CLI asks nothing about what was granted, and its own plan becomes a card too", async (t) => {
  const desk = await openProject(t);
  const settings = {
    security: { auth: { selectedType: "gemini-api-key" } },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false },
  };
  desk.write("../home/.gemini/settings.json", JSON.stringify(settings));
  await desk.run(["install", "gemini"]);
  const write = (file_path: string, content = "new\n"): Call => [
    "write_file",
    { file_path, content },
  ];
  const shell = (command: string): Call => ["run_shell_command", { command }];
  const own = (tool: string, args: object): Call => [`mcp_countersign_${tool}`, args];

  async function* story(): Story {
    assert.match(yield ["grep_search", { pattern: "KEY|old" }], /notes\.txt:1: old/);
    yield* beforeApproval(desk, write("notes.txt"), shell);
    await approveAsTold(desk, yield own("propose_plan", proposal("run_shell_command")));
    yield* afterApproval(desk, write, shell);
    yield* finishing(own);

    yield ["enter_plan_mode", {}];
    const folder = /full path in (\S+plans)/.exec(yield write("plan.md"))?.[1] ?? "";
    yield write(join(folder, "plan.md"), withNeeds("run_shell_command"));
    const present: Call = ["exit_plan_mode", { plan_filename: "plan.md" }];
    await approveAsTold(desk, yield present);
    assert.match(yield present, /Plan approved.*Carry it out/s);
    yield shell("git commit -am second");
    assert.equal(await commits(desk), "second\nfirst\n");
  }

  const script = telling(story());
  const printed = await runAgent(desk, "gemini", script, () => [
    "-m",
    "gemini-2.5-pro",
    "-p",
    "Renew my notes",
  ]);
  assert.ok(script.isOver(), printed);
  assert.deepEqual(await phases(desk), ["completed", "running"]);
});

/** Codex's newer models have one tool, which runs a script that calls the others. */
function inScript([name, args, namespace]: Call): Call {
  const tool = namespace ? `${namespace}__${name}` : name;
  return ["exec", `text(await tools.${tool}(${JSON.stringify(args)}).catch(String))`];
}

test("Codex waits for an approval in the browser, and works from inside its own read-only sandbox", (t) =>
  checkCodex(t, "gpt-5.5", (call) => call));

test("Codex is held to the plan when its calls come from a script", (t) =>
  checkCodex(t, "gpt-6-sol", inScript));

async function checkCodex(t: TestContext, model: string, asCall: (call: Call) => Call) {
  const desk = await openProject(t);
  const settings = `model = "${model}"\ncheck_for_update_on_startup = false\n[analytics]\nenabled = false\n`;
  desk.write(
    "../home/.codex/config.toml",
    `${settings}[features]\nplugins = false\napps = false\n`,
  );
  assert.match((await desk.run(["install", "codex"])).text, /type \/hooks and trust them/);
  const patch = (...lines: string[]) =>
    asCall(["apply_patch", ["*** Begin Patch", ...lines, "*** End Patch\n"].join("\n")]);
  const write = (name: string) => patch(`*** Add File: ${name}`, "+new");
  const shell = (cmd: string) => asCall(["exec_command", { cmd, login: false }]);
  const own = (tool: string, args: object) => asCall([tool, args, "mcp__countersign"]);

  const standIn = standInBrowser(join(desk.workspace, "../opened.txt"));
  desk.env.BROWSER = standIn.browser;
  async function approveInBrowser(): Promise<void> {
    const page = await standIn.visit();
    const { revision } = await desk.json("show", desk.id());
    await page.command({ Approve: { revision, start: "Kept" } });
  }

  async function* story(): Story {
    yield* beforeApproval(desk, write("notes.txt"), shell);
    if (asCall === inScript) assert.match(yield ["list_agents", {}, "collaboration"], /running/);
    const plan = proposal("exec_command");
    const steps = [{ ...plan.steps[0], check: { command: "grep new notes.txt" } }];
    const approving = approveInBrowser();
    assert.match(yield own("propose_plan", { ...plan, steps }), /The plan is approved/);
    await approving;
    assert.match(yield own("step_done", { step: "1", note: "" }), /not done until/);
    yield* afterApproval(desk, write, shell);
    const moving = patch(
      "*** Update File: notes.txt",
      "*** Move to: other.txt",
      "@@",
      "-new",
      "+x",
    );
    assert.match(yield moving, /not among the files/);
    yield* finishing(own);
  }

  const script = telling(story());
  const printed = await runAgent(desk, "codex", script, (origin) => [
    "exec",
    // It stands for the person's trusting the hooks, which only its full-screen interface offers.
    "--dangerously-bypass-hook-trust",
    ...["-c", 'model_provider="scripted"'],
    ...["-c", `model_providers.scripted={name="scripted",base_url="${origin}/v1"}`],
    "Renew my notes",
  ]);
  assert.ok(script.isOver(), printed);
  assert.deepEqual(await phases(desk), ["completed"]);
}
