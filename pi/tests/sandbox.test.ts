/** Pi's shell in the sandbox, and without one. What the sandbox confines is tested in crates/sandbox. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import {
  bash,
  calls,
  type Desk,
  done,
  EXTENSION,
  FINISH,
  openDesk,
  PROGRAM,
  step,
  STRANGER,
} from "./desk.ts";
import { connect } from "./rpc.ts";

const HERE = "Approve and run here";
const TOKEN = `ghp_${"1a".repeat(15)}`;
/** Shared with the terminal's tests, so that the component is compiled once. */
const CACHE = join(EXTENSION, "../node_modules/.cache");
const onLinux = { skip: process.platform !== "linux" };
const amend = (more: object = {}): [string, object] => [
  "request_amendment",
  { reason: "It is needed", ...more },
];

async function openConfined(t: TestContext): Promise<Desk> {
  const desk = await openDesk(t);
  desk.env.COUNTERSIGN_PROGRAM = PROGRAM;
  desk.env.XDG_CACHE_HOME = CACHE;
  return desk;
}

function layers(): string[] {
  const folder = join(CACHE, "countersign/sandbox/layers");
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  return names.filter((name) => name.includes("-pi-"));
}

function git(desk: Desk, ...args: string[]): string {
  return execFileSync("git", args, { cwd: desk.workspace, env: desk.env, encoding: "utf8" });
}

test("any command runs, and only changes that the plan covers are applied", onLinux, async (t) => {
  const desk = await openConfined(t);
  const before = {
    ".env": "KEY=hunter2hunter2\n",
    ".pi/notes.md": "Pi's own\n",
    "src/a.txt": "old\n",
    "src/b.txt": "old\n",
    "stray.txt": "old\n",
    "test.sh": "touch litter; grep -q fixed src/a.txt",
  };
  for (const [path, text] of Object.entries(before)) desk.put(path, text);
  const earlier = layers();
  const newLayers = (): string[] => layers().filter((name) => !earlier.includes(name));
  const pi = connect(desk);

  const check = { check: { command: "sh test.sh 2>&1 | tail -5" } };
  const plan = {
    items: 1,
    title: "Mend",
    approach: "Replace the word.",
    findings: ["It is in src/a.txt", "test.sh fails"],
    files: ["src/**"],
    steps: [step("Replace it", {}, check)],
  };
  desk.says(
    calls(
      bash("sed -i s/old/new/ src/a.txt; awk '{ print \"it'\\''s \" $0 }' src/a.txt"),
      bash("cat .env; grep -r -e hunter -e own -e baseUrl . ~; echo looked"),
      ["bash", { command: "touch late.txt; sleep 600", timeout: 1 }],
      bash("ls"),
    ),
    calls(["propose_plan", plan]),
  );
  pi.type("/plan Mend src/");
  const card = await pi.dialog();
  const [tried, looked, stopped, listing] = desk.results();
  assert.match(tried ?? "", /^it's new\n.*No plan is approved.*"src\/a\.txt"/);
  assert.match(looked ?? "", /looked\n$/);
  assert.doesNotMatch(looked ?? "", /hunter2|Pi's own|baseUrl/);
  assert.match(stopped ?? "", /None of its changes[^]*timed out/);
  assert.equal(listing, "src\nstray.txt\ntest.sh\n");
  assert.deepEqual(desk.files(), before);
  assert.match(card.title, /in a sandbox.*\n\nApproach\n {2}\| Replace the word\.\n\nFindings\n/);
  assert.doesNotMatch(card.title, /not confined|Context/);
  assert.match(JSON.stringify(desk.requests()[0]?.tools), /Commands run in a sandbox/);

  desk.says(
    calls(bash("sed -i s/old/new/ src/a.txt"), bash("cat src/a.txt"), done("1")),
    calls(bash("sed -i s/old/newer/ src/b.txt stray.txt")),
    calls(amend()),
  );
  card.reply(HERE);
  const amendment = await pi.dialog();
  const [applied, seen, unchecked, strayed] = desk.results().slice(-4);
  assert.match(applied ?? "", /It changed "src\/a\.txt"/);
  assert.equal(seen, "new\n");
  assert.match(unchecked ?? "", /is not done until[^]*changes are dropped: "litter"/);
  assert.match(strayed ?? "", /None of this command's changes.*no grant covers "stray\.txt"/);
  assert.deepEqual(desk.files(), { ...before, "src/a.txt": "new\n" });

  desk.says(calls(bash("echo more >> stray.txt"), bash("echo once >> once.txt")), calls(amend()));
  desk.says(calls(bash("echo twice >> once.txt"), bash("echo fixed > src/a.txt"), done("1")));
  desk.says(calls(FINISH));
  amendment.reply("Approve the change to the plan");
  // This one is put off, and answered once the agent has stopped.
  await pi.answer("Not now");
  await pi.settled();
  pi.type("/plan");
  assert.match(await pi.answer("Allow once"), /once\.txt/);
  await pi.notice(/State: completed/);
  assert.deepEqual(desk.files(), {
    ...before,
    "src/a.txt": "fixed\n",
    "src/b.txt": "newer\n",
    "stray.txt": "newer\nmore\n",
    "once.txt": "once\n",
  });

  await pi.settled();
  assert.equal(newLayers().length, 1);
  await pi.quit();
  assert.deepEqual(newLayers(), []);
});

test("a commit is granted, and a push reaches only what the person adds", onLinux, async (t) => {
  const desk = await openConfined(t);
  desk.put("../home/.gitconfig", "[user]\nname = Ada\nemail = ada@example.com\n");
  for (const path of [".pi/notes.md", ".pi/drafts/a.md"]) desk.put(path, "tracked\n");
  git(desk, "init", "-q", "--bare", "-b", "main", "../remote.git");
  git(desk, "init", "-q", "-b", "main");
  git(desk, "add", "-A");
  git(desk, "commit", "-qm", "First");
  desk.put("a.txt", "new\n");
  const pi = connect(desk);

  const uses = ["git add", "git commit"].map((target) => ({ tool: "bash", target, times: 1 }));
  const push = "git push ../remote.git main";
  desk.says(
    calls(["propose_plan", { items: 1, title: "Commit", steps: [step("Commit", {}, { uses })] }]),
    calls(bash("git add -A && git commit -m Second"), bash(push)),
    calls(amend({ command: push, reaches: ["../remote.git"] })),
  );
  pi.type("/plan Commit a.txt");
  await pi.answer(HERE);
  const amendment = await pi.dialog();
  assert.equal(git(desk, "show", "--name-only", "--format=%s"), "Second\n\na.txt\n");
  assert.equal(git(desk, "ls-remote", "../remote.git"), "");
  assert.match(amendment.title, /read and change anything in “\.\.\/remote\.git”/);

  desk.says(calls(bash(push), done("1")), calls(FINISH));
  amendment.reply("Allow once");
  await pi.notice(/State: completed/);
  assert.match(git(desk, "ls-remote", "../remote.git"), /refs\/heads\/main/);
  await pi.quit();
});

test("a confined session refuses a command that it cannot confine", onLinux, async (t) => {
  const desk = await openConfined(t);
  desk.env.STRANGER_REPLACES = "bash";
  desk.says(calls(bash("ls")), { content: "I may not." });
  await desk.run([...STRANGER, "-p", "/plan Look around"]);
  assert.match(desk.results()[0] ?? "", /^Refused: .*stranger\.ts would run outside the sandbox/);

  // This one passes the probe, and then fails.
  const program = join(desk.top, "failing");
  fs.writeFileSync(program, '#!/bin/sh\ntest "$2" = --probe', { mode: 0o755 });
  desk.env.COUNTERSIGN_PROGRAM = program;
  desk.says(calls(bash("touch made.txt")), { content: "I may not." });
  await desk.run(["-p", "/plan Look around"]);
  assert.match(desk.results()[0] ?? "", /The sandbox failed, so nothing was changed/);
  assert.deepEqual(desk.files(), {});
});

test("with no sandbox the card says so, and reads are kept from secrets", async (t) => {
  const desk = await openDesk(t);
  // A project's own copy of the program is never run.
  desk.put("bin/countersign", "#!/bin/sh\ntouch ran.txt");
  fs.chmodSync(join(desk.workspace, "bin/countersign"), 0o755);
  desk.env.PATH += `:${desk.workspace}/bin`;
  desk.put("../home/.pi/agent/settings.json", {
    ...JSON.parse(fs.readFileSync(join(desk.home, ".pi/agent/settings.json"), "utf8")),
    shellCommandPrefix: "export GREETING=hello",
  });
  desk.put(".env", "private");
  desk.put("../outside/kept.txt", "private");
  desk.put("docs/a.txt", "public");
  desk.put("long.txt", `${TOKEN}\n`.repeat(3000));
  const links = { "docs/b.txt": "../.env", out: "../outside", "alias.txt": "docs/a.txt" };
  for (const [path, to] of Object.entries(links)) fs.symlinkSync(to, join(desk.workspace, path));
  git(desk, "init", "-q", "--bare", "vendor/r");
  git(desk, "-C", "vendor/r", "config", "core.bare", "false");
  git(desk, "-C", "vendor/r", "config", "core.worktree", ".");
  git(desk, "-C", "vendor/r", "config", "core.fsmonitor", `touch ${desk.workspace}/ran.txt`);
  const pi = connect(desk);

  const linked = [
    "cat 'docs'/b.txt",
    "cd docs&&cat ./*.txt",
    "cat o*/kept.txt",
    "cat docs/{a,b}.txt",
  ];
  const others = ["cat alias.txt", "cd vendor/r && git status", "cat long.txt"];
  desk.says(
    calls(...[...linked, ...others].map(bash)),
    calls(["propose_plan", { items: 1, title: "Make", steps: [step("Make", { bash: "make" })] }]),
  );
  pi.type("/plan Run make");
  await pi.notice(/will not run in a sandbox.*bin\/countersign is in the workspace.*PATH/);
  const card = await pi.dialog();
  assert.match(card.title, /! Commands are not confined here/);
  const [alias, status, long = ""] = desk.results().slice(linked.length);
  for (const result of desk.results().slice(0, linked.length)) {
    assert.match(result, /^Refused: .* goes through a link/);
  }
  assert.equal(alias, "public");
  assert.match(status ?? "", /safe\.bareRepository/);
  const saved = /Full output: (.*)\]/.exec(long)?.[1] ?? "";
  assert.equal(fs.readFileSync(saved, "utf8"), "[masked]\n".repeat(3000));
  fs.rmSync(saved);
  assert.doesNotMatch(JSON.stringify(desk.requests()), /private|ghp_/);
  assert.ok(!("ran.txt" in desk.files()));

  // Outside plan mode the shell is Pi's own again, with its settings.
  card.dismiss();
  await pi.settled();
  await pi.command("prompt", { message: "/plan off" });
  desk.says(calls(bash("echo $GREETING; head -1 long.txt")), { content: "Done." });
  pi.type("Greet");
  await pi.settled();
  assert.equal(desk.results().at(-1), `hello\n${TOKEN}\n`);
});

test("outside plan mode, a guarded command runs in the sandbox too", onLinux, async (t) => {
  const desk = await openConfined(t);
  desk.put("../home/.pi/agent/countersign.json", { guardedTools: ["bash"] });
  desk.put("notes.txt", "old");
  desk.says(calls(bash("rm notes.txt && echo removed")), { content: "I may not." });
  const { status, stderr } = await desk.run(["-p", "Remove the notes"]);
  assert.equal(status, 0, stderr);
  assert.match(desk.results()[0] ?? "", /^removed\n/);
  assert.deepEqual(desk.files(), { "notes.txt": "old" });
});
