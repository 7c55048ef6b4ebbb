/** Each input beyond its limit in docs/limits.md, with the program's memory capped. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test, type TestContext } from "node:test";
import { calls, done, FINISH, openDesk, planned, shell, ulimit } from "./desk.ts";

const MIB = 1 << 20;
const CAPPED = ulimit(`-d ${256 * 1024}`);
const DEEP = "[".repeat(100_000);
const CLOSING = "]".repeat(DEEP.length);
const oneStep = (step: object) => ({ title: "Try", steps: [{ id: "1", action: "Try", ...step }] });

async function cappedDesk(t: TestContext) {
  const desk = openDesk(t);
  // Compiling the component is not what is capped.
  await desk.run(["list"]);
  return {
    ...desk,
    /** Sparse, so it takes no room. */
    huge(path: string) {
      desk.write(path, "");
      fs.truncateSync(join(desk.workspace, path), 1024 * MIB);
    },
    async refuses(args: string[], message: RegExp, expected = 1) {
      const { status, text } = await desk.under(CAPPED, ...args);
      assert.ok(text.length < 4000, `${args[0]} printed ${text.length} characters`);
      assert.match(text, message);
      assert.equal(status, expected, text);
    },
  };
}

test("requests, plans, briefs, catalogues, calls and settings", async (t) => {
  const desk = await cappedDesk(t);
  const { flags, requests } = await desk.model();
  desk.huge("huge.json");
  desk.write("deep.json", `{"title": "Deep", "steps": ${DEEP}`);
  desk.write("long.md", `# Brief\n${"a\n".repeat(60_000)}`);
  desk.write("tools.json", '[{"name": "pay"}]');
  desk.write("deep.jsonl", `{"tool": "pay", "args": {"a": ${DEEP}${CLOSING}}}`);
  const replay = (tools: string, input: string) => ["replay", "--tools", tools, input];

  await desk.refuses(["run", "x".repeat(65_537), ...flags], /a request may hold 64 KiB.*--brief/);
  await desk.refuses(["run", "--plan", "huge.json"], /huge.json is larger than the limit of 1 MiB/);
  await desk.refuses(["run", "--plan", "deep.json"], /deep.json.* 64 /);
  await desk.refuses(["run", "Go", "--brief", "huge.json", ...flags], /limit of 1 MiB/);
  await desk.refuses(["run", "Go", "--brief", "long.md", ...flags], /the brief.*50,?000/);
  await desk.refuses(replay("huge.json", "-"), /huge.json is larger than the limit of 1 MiB/);
  await desk.refuses(replay("deep.json", "-"), /not a tool catalogue.* 64 /);
  await desk.refuses(replay("tools.json", "huge.json"), /a line of huge.json is longer than 16/);
  await desk.refuses(replay("tools.json", "deep.jsonl"), /"deny","reason":"malformed"/, 0);
  desk.huge("data/huge.json");
  await desk.refuses(["check", "data"], /Errors: 0/, 0);
  await desk.refuses(["check", "huge.json"], /huge.json:1: error: .*limit of 1 MiB/);

  desk.huge(".countersign.toml");
  await desk.refuses(["tools"], /\.countersign\.toml.*at most 1 MiB/);
  desk.settings(`read_commands = ${DEEP}`);
  await desk.refuses(["tools"], /settings\.toml.*line 1.*recurs/);
  assert.deepEqual([requests.length, (await desk.run(["list"])).stdout], [0, ""]);
});

test("the files of a session", async (t) => {
  const desk = await cappedDesk(t);
  const { id } = await desk.propose(oneStep({ calls: [shell("true")] }));
  for (const name of ["journal.jsonl", "session.json", "tools.json"]) {
    const file = join(dirname(desk.journal()), name);
    const { size } = fs.statSync(file);
    fs.truncateSync(file, 1024 * MIB);
    const limit = name === "journal.jsonl" ? "a line is longer than 64" : "it is larger.* 256";
    await desk.refuses(["resume", id], new RegExp(`${name}: ${limit}`));
    assert.equal(fs.statSync(file).size, 1024 * MIB);
    fs.truncateSync(file, size);
  }
  fs.writeFileSync(desk.journal(), `{"hash":"","entry":${DEEP}}${"\n".repeat(20 * MIB)}`);
  await desk.refuses(["show", id], /left as it is: entry 1/);
});

test("a model's replies, and what its tools read and print", async (t) => {
  const desk = await cappedDesk(t);
  desk.huge("huge.txt");
  desk.write("line.txt", "x".repeat(7 * MIB));
  const headers = { "content-type": "application/json" };
  const model = await desk.model(
    calls(
      ["read_file", { path: "huge.txt" }],
      ["read_file", { path: "line.txt" }],
      ["search_files", { path: "huge.txt", pattern: "(".repeat(10_000) }],
      ["shell", { command: "head -c 20000000 huge.txt" }],
      ["read_file", `{"path": ${"[".repeat(100)}${"]".repeat(100)}}`],
    ),
    { status: 200, headers, body: `{"choices": "${"x".repeat(5 * MIB)}"}` },
    { status: 200, headers, body: `{"choices": ${DEEP}${CLOSING}}` },
    calls(["write_file", { path: "a.md", content: "" }], done(), FINISH),
  );
  const allow = [{ tool: "write_file", args: { path: { path: "*.md" } } }];
  const { id, revision } = await desk.propose(oneStep({ allow }), ...model.flags);
  const resume = ["resume", id, "--approve", revision];
  await desk.refuses(["approve", id, revision], /4 MiB.*Nothing is lost/, 3);
  const told = JSON.stringify(model.requests[1]?.body);
  assert.ok(told.length < 200_000, `the model was sent ${told.length} characters`);
  assert.match(told, /larger than 8 MiB.*not a regular expression.*bytes left out.* 64 /);
  await desk.refuses(resume, /paused The model server.*Nothing is lost/, 3);
  await desk.refuses(resume, /completed/, 0);
});

test("an MCP server's tools and results", async (t) => {
  const desk = await cappedDesk(t);
  desk.settings(desk.mcpServer("s", "wordy"));
  await desk.refuses(["tools"], /definitions are larger than the limit of 1 MiB; disable/);
  desk.settings(desk.mcpServer("s", "endless"));
  await desk.refuses(["tools"], /shell.*did not start.*limit of 2000 tools/);
  desk.settings(desk.mcpServer("s", "results"));
  await desk.refuses(["tools"], /s__large.*the schema of s__tangled nests deeper than 62/);
  for (const [tool, limit] of Object.entries({ s__large: "16 MiB", s__deep: "127 levels" })) {
    const { id, revision } = await desk.propose(oneStep({ calls: [{ tool, args: {} }] }));
    await desk.refuses(["approve", id, revision], /result of this call was lost/, 3);
    assert.match(fs.readFileSync(desk.journal(id), "utf8"), new RegExp(`limit of ${limit}`));
  }
});

test("an MCP server that sends 200,000 pings and reads no answer", async (t) => {
  const desk = await cappedDesk(t);
  desk.settings(desk.mcpServer("s", "pings"));
  const { id, revision } = await desk.propose(oneStep({ calls: [{ tool: "s__flood", args: {} }] }));
  await desk.refuses(["approve", id, revision], /completed/, 0);
});

test("4 GiB of addresses are enough to run a plan", async (t) => {
  const desk = openDesk(t);
  const { id, revision } = await desk.propose(oneStep({ calls: [shell("echo a > a")] }));
  const { status, text } = await desk.under(ulimit(`-v ${4 * MIB}`), "approve", id, revision);
  assert.deepEqual([status, desk.files()], [0, { a: "a\n" }], text);
});

test("search_files reads text in other encodings, and names what it could not read", async (t) => {
  const desk = await cappedDesk(t);
  desk.write("old.txt", Buffer.from("first\nun café noir\n", "latin1"));
  desk.write("wide.txt", Buffer.from("\uFEFFcafé au lait", "utf16le"));
  desk.write("binary", Buffer.from("\0café", "latin1"));
  desk.huge("huge.txt");
  const look = planned({
    kind: "look",
    tool: "search_files",
    args: { path: ".", pattern: "café" },
  });
  const model = await desk.model(look, planned({ kind: "answer", text: "Two" }));
  await desk.refuses(["run", "Find the coffee", ...model.flags], /Two/, 0);
  const told = model.requests[1]?.body.messages.at(-1)?.content ?? "";
  assert.match(told, /old.txt:2: un café noir\nwide.txt:1: café au lait\nNot searched.*: huge.txt/);
  assert.doesNotMatch(told, /binary:/);
});
