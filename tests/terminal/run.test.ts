/** The main job in a terminal, judged by the files on disk. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { until } from "../support/until.ts";
import { calls, done, FINISH, NO_SANDBOX, openDesk, planned, ROOT } from "./desk.ts";

const write = (path: string, content = "hello\n"): [string, object] => [
  "write_file",
  { path, content },
];
const DONE = done();
const NOTES = {
  kind: "act",
  title: "Write notes",
  steps: [{ action: "Write the notes", uses: [{ tool: "write_file", target: "notes/*.md" }] }],
};

test("nothing changes before approval, and only what the plan grants after it", async (t) => {
  const desk = openDesk(t);
  desk.write("keep.txt", "mine");
  fs.mkdirSync(join(desk.workspace, "notes"));
  fs.symlinkSync("../keep.txt", join(desk.workspace, "notes/link.md"));
  const model = await desk.model(
    planned({ kind: "look", tool: "write_file", args: { path: "early.md", content: "x" } }),
    planned(NOTES),
    calls(write("made/../notes/a.md"), write("keep.txt"), write("notes/link.md")),
    calls(["shell", { command: "rm keep.txt" }], ["shell", { command: "countersign resume x" }]),
    calls(write("notes/b.md", "\x1b[2J"), DONE, FINISH),
  );
  const terminal = desk.terminal("run", "Write notes", ...model.flags);
  assert.match(await terminal.reply("a"), /write file matching “notes\/\*\.md”, up to 25 times/);
  await terminal.reply("");
  await terminal.until("leave? ");
  assert.deepEqual(desk.files(), { "keep.txt": "mine" });
  terminal.child.stdin.write("approve\n");
  const { status, text } = await terminal.ended();
  assert.equal(status, 0, text);
  assert.deepEqual(desk.files(), {
    "keep.txt": "mine",
    "notes/a.md": "hello\n",
    "notes/b.md": "\x1b[2J",
  });
  assert.equal(fs.existsSync(join(desk.workspace, "made")), false);
  assert.match(text, /\$ rm keep.txt exit 0 refused .*“keep.txt”/);
  assert.match(text, /approved by ada/);
  const journal = await desk.run(["journal", desk.id()]);
  assert.match(journal.text, /"protected".*Verified/);
});

for (const [way, keys] of [
  ["Cancel", "cancel\n"],
  ["Ctrl-C", "\x03"],
  ["Ctrl-D", "\x04"],
] as const) {
  test(`${way} at the card changes nothing`, async (t) => {
    const desk = openDesk(t);
    const model = await desk.model(planned(NOTES));
    const terminal = desk.terminal("run", "Write notes", ...model.flags);
    await terminal.until("leave? ");
    terminal.child.stdin.write(keys);
    assert.equal((await terminal.ended()).status, 3);
    assert.deepEqual(desk.files(), {});
    assert.equal(model.requests.length, 1);
  });
}

test("with no terminal, only the revision's own hash approves", async (t) => {
  const desk = openDesk(t);
  const plan = join(ROOT, "examples/notes.json");
  const piped = await desk.run(["run", "--plan", plan], "approve\n");
  assert.equal(piped.status, 3);
  assert.equal((await desk.run(["resume", desk.id(), "--approve", "0".repeat(64)])).status, 1);
  assert.deepEqual(desk.files(), {});
  const revision = /Revision ([0-9a-f]{64})/.exec(piped.text)?.[1] ?? "";
  assert.equal((await desk.run(["resume", desk.id(), "--approve", revision])).status, 0);
  assert.match(desk.files()["countersign-demo/todo.md"] ?? "", /\[x\] Approve a plan/);
});

test("a model that is unreachable, or writes no plan, leaves the request in place", async (t) => {
  const desk = openDesk(t);
  const sorry = { content: "I would rather not." };
  const model = await desk.model(sorry, sorry, sorry, planned(NOTES));
  const terminal = desk.terminal("run", "Write notes", ...model.flags);
  const shown = await terminal.reply("again");
  assert.match(shown, /Your request: Write notes .*usable plan in 3 tries.*I would rather not/);
  assert.match(await terminal.reply("leave"), /Plan: Write notes/);
  await terminal.ended();

  const closed = ["--url", model.url.replace("http:", "https:"), "--model", "m"];
  const { status, text } = await desk.run(["run", "Tidy up", ...closed]);
  assert.equal(status, 3);
  assert.match(text, /Your request: Tidy up .*127\.0\.0\.1.*countersign resume/);
  assert.match((await desk.run(["list"])).stdout, /planning +Tidy up/);
});

test("an amendment shows its diff, and allowing it once allows no more", async (t) => {
  const desk = openDesk(t);
  const ask: [string, object] = ["request_amendment", { reason: "The index links to them" }];
  const model = await desk.model(
    planned(NOTES),
    calls(write("index.md", "one"), ask, write("index.md", "two"), write("other.md"), ask),
    calls(DONE, DONE, FINISH),
  );
  let terminal = desk.terminal("run", "Write notes", ...model.flags);
  await terminal.reply("approve");
  await terminal.reply("leave");
  await terminal.ended();
  // The question, the model and its conversation all outlive the program.
  terminal = desk.terminal("resume", desk.id());
  await terminal.reply("resume");
  assert.match(
    await terminal.reply("allow"),
    /added index.md .*│\+one.*links to them.*WIDENED.*\+ change “index.md”/,
  );
  await terminal.reply("refuse");
  assert.equal((await terminal.ended()).status, 0);
  assert.deepEqual(desk.files(), { "index.md": "one" });
});

test("the host runs a step's check itself", async (t) => {
  const desk = openDesk(t);
  const step = { ...NOTES.steps[0], check: { command: "grep -q right notes/a.md" } };
  const model = await desk.model(
    planned({ ...NOTES, steps: [step] }),
    calls(write("notes/a.md", "wrong"), DONE, FINISH),
    calls(write("notes/a.md", "right"), DONE, FINISH),
  );
  const terminal = desk.terminal("run", "Write notes", ...model.flags);
  await terminal.reply("approve");
  const { status, text } = await terminal.ended();
  assert.equal(status, 0);
  assert.equal(desk.files()["notes/a.md"], "right");
  assert.match(text, /Observed: “grep -q right notes\/a.md” succeeds/);
});

test("edits are not lost when the editor returns at once", async (t) => {
  const desk = openDesk(t);
  desk.env.EDITOR = "true";
  const model = await desk.model(planned(NOTES));
  const terminal = desk.terminal("run", "Write notes", ...model.flags);
  await terminal.reply("edit");
  const hint = await terminal.until("leave? ");
  const file = /save (\S+) and type edit again.*code --wait/.exec(hint)?.[1] ?? "";
  fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace("notes/*", "notes/b"));
  terminal.child.stdin.write("edit\n");
  assert.match(await terminal.reply("leave"), /Changes in this revision.*\+ .*notes\/b/);
  await terminal.ended();
  assert.ok(!fs.existsSync(file));
});

test("questions, feedback and an edit each make a revision, and the last one runs", async (t) => {
  const desk = openDesk(t);
  desk.env.EDITOR = "sed -i.bak 's,notes/\\*,notes/b,'";
  const model = await desk.model(
    planned({ kind: "ask", questions: [{ text: "Which tone?", options: ["Dry", "Warm"] }] }),
    planned({ ...NOTES, title: "First try" }),
    planned(NOTES),
    { content: "The glob is wider than needed." },
    calls(write("notes/a.md"), write("notes/b.md"), DONE, FINISH),
  );
  const terminal = desk.terminal("run", "Write notes", ...model.flags);
  await terminal.reply("2", "own answer: ");
  await terminal.reply("changes");
  await terminal.reply("A better title", "change? ");
  assert.match(await terminal.reply("critique"), /- First try \+ Write notes/);
  assert.match(await terminal.reply("edit"), /wider than needed/);
  assert.doesNotMatch(await terminal.reply("approve"), /WIDENED/);
  const { text } = await terminal.ended();
  assert.deepEqual(Object.keys(desk.files()), ["notes/b.md"]);
  assert.match(JSON.stringify(model.requests[2]?.body), /said: Warm.*A better title/);
  assert.match(text, /planner tokens.*executor tokens.*reviewer tokens/);
  assert.match((await desk.run(["diff", desk.id(), "3", "1"])).stdout, /WIDENED/);
});

test("a file that the planner read must be unchanged at approval", async (t) => {
  const desk = openDesk(t);
  desk.write("AGENTS.md", "Notes go in notes/");
  desk.write("topics.txt", "Birds");
  const look = { kind: "look", tool: "shell", args: { command: "cat topics.txt" } };
  const model = await desk.model(planned(look), planned(NOTES));
  const terminal = desk.terminal("run", "Write notes", ...model.flags);
  await terminal.until("leave? ");
  desk.write("AGENTS.md", "Never write notes");
  desk.write("topics.txt", "Bees");
  terminal.child.stdin.write("approve\n");
  assert.match(await terminal.reply("cancel"), /relied on have changed: AGENTS.md, topics.txt/);
  await terminal.ended();
  assert.match(JSON.stringify(model.requests[0]?.body), /<instructions>\\nNotes go in notes/);
});

test("a call lost in a crash is reported and not repeated", async (t) => {
  const desk = openDesk(t);
  desk.settings(NO_SANDBOX);
  const slow = "echo x >> count; until [ -e go ] || [ ! -e count ]; do sleep 0.1; done";
  const steps = [slow, "echo y > after"].map((command, id) => ({
    id: String(id),
    action: `Command ${id}`,
    calls: [{ tool: "shell", args: { command } }],
  }));
  desk.write("../plan.json", JSON.stringify({ title: "Two commands", steps }));
  const card = await desk.run(["run", "--plan", "../plan.json"]);
  const revision = /Revision ([0-9a-f]{64})/.exec(card.text)?.[1] ?? "";
  const first = desk.headless("resume", desk.id(), "--approve", revision);
  await until(() => desk.files().count);
  assert.match((await desk.run(["resume", desk.id()])).text, /another countersign/);
  first.child.kill("SIGKILL");
  await first.ended();
  desk.write("go", "");
  fs.appendFileSync(desk.journal(), '{"hash":"torn');

  const terminal = desk.terminal("resume", desk.id());
  assert.match(await terminal.reply("resume"), /paused.*may or may not have happened/);
  await terminal.until("result of this call was lost");
  assert.equal(desk.files().after, undefined);
  await terminal.reply("confirm");
  assert.equal((await terminal.ended()).status, 0);
  assert.deepEqual(desk.files(), { count: "x\n", go: "", after: "y\n" });

  const edited = fs.readFileSync(desk.journal(), "utf8").replace("echo y", "echo z");
  fs.writeFileSync(desk.journal(), edited);
  assert.match((await desk.run(["resume", desk.id()])).text, /left as it is: entry 2: .*edited/);
  assert.equal(fs.readFileSync(desk.journal(), "utf8"), edited);
});

test("Ctrl-C pauses a run, and another model voids its approval", async (t) => {
  const desk = openDesk(t);
  const model = await desk.model(planned(NOTES), { hang: true });
  const terminal = desk.terminal("run", "Write notes", ...model.flags);
  await terminal.reply("approve");
  await until(() => model.requests.length >= 2);
  terminal.child.stdin.write("\x03");
  assert.match(await terminal.reply("leave"), /: paused/);
  await terminal.ended();
  const again = desk.terminal("resume", desk.id(), "--url", model.url, "--model", "other");
  assert.match(await again.reply("review"), /review, view, edit/);
  assert.match(await again.reply("leave"), /The model has changed.*approve, view/);
  await again.ended();
});

test("an imported plan is scoped by one planner call, and its text stays text", async (t) => {
  const desk = openDesk(t);
  desk.write("../plan.md", "# Notes\n\n## Steps\n\n1. Write the notes \u202e\n2. Read them\n");
  const uses = [{ tool: "write_file", target: "notes/a.md" }];
  const model = await desk.model(planned({ steps: [{ id: "1", uses }] }));
  const terminal = desk.terminal("run", "--plan", "../plan.md", ...model.flags);
  assert.match(await terminal.reply("scope"), /<U\+202E>.*grants nothing/);
  assert.match(await terminal.reply("leave"), /Read them.*WIDENED.*notes\/a.md/);
  await terminal.ended();
});

test("a brief is offered and never assumed, and its gaps become questions", async (t) => {
  const desk = openDesk(t);
  desk.write("docs/briefs/notes.md", "# Notes\n\n## Goal\n\nKeep zebra notes.\n");
  const model = await desk.model(planned(NOTES));
  const offered = await desk.run(["run", "Write notes", ...model.flags]);
  assert.match(offered.text, /1\. docs\/briefs\/notes.md/);
  assert.doesNotMatch(JSON.stringify(model.requests[0]?.body), /zebra/);
  const chosen = await desk.run(["run", "Go", "--brief", "docs/briefs/notes.md", ...model.flags]);
  assert.match(chosen.text, /\? .*scope/i);
  assert.equal(model.requests.length, 1);
});

test("settings name the model and read commands, and keep the key from commands", async (t) => {
  const desk = openDesk(t);
  const step = { action: "Look around", uses: [{ tool: "shell", target: "env" }] };
  const model = await desk.model(
    planned({ kind: "look", tool: "shell", args: { command: "python3 -VV" } }),
    planned({ title: "Look", steps: [step] }),
    calls(["shell", { command: "env" }]),
    calls(DONE, FINISH),
  );
  desk.env.OPENAI_API_KEY = "open-sesame";
  desk.settings(
    `read_commands = ["python3 -VV"]\n[model]\npreset = "openai"\nurl = "${model.url}"\nname = "m"\n${NO_SANDBOX}`,
  );
  const terminal = desk.terminal("run", "Look around");
  assert.match(await terminal.reply("approve"), /\$ python3 -VV \| Python .* exit 0/);
  assert.equal((await terminal.ended()).status, 0);
  assert.equal(model.requests[0]?.headers.authorization, "Bearer open-sesame");
  assert.match(JSON.stringify(model.requests[3]?.body), /USER=ada/);
  assert.doesNotMatch(JSON.stringify(model.requests[3]?.body), /open-sesame/);

  desk.settings("compakt = true\n");
  assert.match((await desk.run(["run", "Go"])).text, /settings.toml.*unknown field `compakt`/);
  desk.settings("format = 2\nnewer = 1\n");
  assert.match((await desk.run(["run", "Go"])).text, /upgrade Countersign/);
});
