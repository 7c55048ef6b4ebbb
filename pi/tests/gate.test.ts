/** What reaches the gate, and in what form. */
import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  assertOnlyGrows,
  bash,
  calls,
  done,
  EXTENSION,
  FINISH,
  openDesk,
  propose,
  repeated,
  step,
  STRANGER,
  write,
} from "./desk.ts";
import { connect, type State } from "./rpc.ts";

const HERE = "Approve and run here";
const script = (code: string): [string, object] => ["codemode", { code }];

test("paths are judged by where they lead, and Pi's own files are out of any plan's reach", async (t) => {
  const desk = await openDesk(t);
  for (const path of [".env", "../home/diary.txt", "../outside/kept.txt"])
    desk.put(path, "private");
  desk.put("src/a.txt", "public");
  desk.put("dotfiles/keys.json", "{}");
  const links = {
    "src/out": "../../outside",
    "src/odd name": "../.env",
    "src/it’s": "../.env",
    "src/dangling": "../../outside/made.txt",
    "src/loop": "loop",
    alias: "src",
    "../home/.pi/agent/keybindings.json": join(desk.workspace, "dotfiles/keys.json"),
  };
  for (const [path, target] of Object.entries(links))
    symlinkSync(target, join(desk.workspace, path));
  const pi = connect(desk, "--tools", "+grep");
  const { sessionFile } = await pi.command<State>("get_state");

  const diary = join(desk.home, "diary.txt");
  const reads = [".env", "~/diary.txt", pathToFileURL(diary).href, "src/out/kept.txt"]
    .concat("src/odd\u00A0name", "src/it's", "src/loop", "alias/a.txt")
    .map((path): [string, object] => ["read", { path }]);
  desk.says(
    calls(["grep", { pattern: "p", glob: ".env" }], ...reads),
    propose(
      "Write",
      repeated("Write anywhere", "write", "**", 25),
      step("Touch", { bash: "touch touched" }),
    ),
  );
  pi.type("/plan Write some files");
  const card = await pi.dialog();
  assert.equal(desk.results().at(-1), "public");
  for (const result of desk.results().slice(0, -1)) assert.match(result, /^Refused|leads nowhere/);

  const own = [".pi/settings.json", "dotfiles/keys.json", "~/.pi/agent/settings.json", sessionFile];
  own.push(desk.journal(), join(EXTENSION, "planted.txt"));
  const escapes = ["~/made.txt", "../outside/made.txt", "src/out/made.txt", "src/dangling"];
  desk.says(
    calls(...[...own, ...escapes, "alias/b.txt", "./~tilde"].map((path) => write(path)), done("1")),
    calls(bash("touch .pi"), bash("touch ~/.pi/agent/made.txt"), bash("touch touched"), done("2")),
    calls(FINISH),
  );
  card.reply(HERE);
  await pi.settled();
  const guarded = desk.results().filter((result) => /which no plan can grant/.test(result));
  assert.equal(guarded.length, own.length + 2, desk.results().join("\n"));
  assert.deepEqual(desk.files(), {
    ".env": "private",
    "dotfiles/keys.json": "{}",
    "src/a.txt": "public",
    "src/b.txt": "new",
    "~tilde": "new",
    touched: "",
  });
  for (const folder of ["home", "outside", "home/.pi/agent"]) {
    assert.ok(!existsSync(join(desk.top, folder, "made.txt")), folder);
  }
  assert.doesNotMatch(JSON.stringify(desk.requests()), /private/);
});

test("a script's calls and a stranger's tools are gated, counted, and stored before they run", async (t) => {
  const desk = await openDesk(t);
  desk.put("notes.txt", "old");
  const pi = connect(desk, "--tools", "+codemode", ...STRANGER);
  const all = (...list: string[]): [string, object] =>
    script(`return (await Promise.allSettled([${list.join()}])).map((it) => it.status).join()`);
  const send = (to: string): string => `tools.send({to: "${to}"})`;
  const sends = (limit: unknown, times: number): object => ({
    uses: [{ tool: "send", target: "", times, limits: { to: limit } }],
  });

  desk.put("look.sh", `tail -n 1 "${desk.home}"/.pi/agent/countersign/*/journal.jsonl > last.txt`);
  desk.says(
    calls(
      all('tools.read({path: "notes.txt"})', 'tools.write({path: "a", content: ""})', send("ada")),
      ["ls", {}],
      script("await tools.propose_plan({})"),
    ),
    propose(
      "Send",
      step("Send twice", {}, sends({ equals: "ada" }, 2)),
      step("Send to whom the person says", {}, sends("ask", 2)),
      step("Look", { bash: "sh look.sh" }),
    ),
  );
  pi.type("/plan Send to ada");
  const card = await pi.dialog();
  const [nested, replaced, proposed] = desk.results();
  assert.match(nested ?? "", /fulfilled,rejected,rejected/);
  assert.match(replaced ?? "", /^Refused/);
  assert.match(proposed ?? "", /Script failed/);
  assert.match(card.title, /May not be undoable\n {2}! .*send/);
  assert.deepEqual(Object.keys(desk.files()).sort(), ["look.sh", "notes.txt"]);

  desk.says(
    calls(all(send("ada"), send("ada"), send("ada"), send("eve")), done("1")),
    calls(all(send("bob"), send("cy")), done("2")),
    calls(bash("sh look.sh"), done("3")),
    calls(FINISH),
  );
  card.reply(HERE);
  assert.match(await pi.answer("Refuse"), /bob/);
  assert.match(await pi.answer("Allow once"), /cy/);
  await pi.settled();
  assert.equal(desk.files()["sent.txt"], '{"to":"ada"}\n{"to":"ada"}\n{"to":"cy"}\n');
  assert.match(desk.files()["last.txt"] ?? "", /"called".*sh look\.sh/);

  // With a ledger, each item is acted on once, and Pi's tool never sees the row.
  const row = (to: string): [string, object] => ["send", { to, ledger_row: to }];
  const steps = [step("Send to each", {}, sends("any", 3)), step("Note it", { edit: "notes.txt" })];
  const edit = {
    path: "notes.txt",
    edits: [{ oldText: "old", newText: "sent" }],
    ledger_row: "di",
  };
  desk.says(
    calls(["propose_plan", { items: 3, title: "Send to three", steps }]),
    calls(row("di"), row("di"), ["send", { to: "ed" }], row("flo")),
    calls(["update_ledger", { status: "processed" }], done("1"), ["edit", edit]),
    { content: "Two are done." },
  );
  pi.type("Send to 3 people");
  await pi.answer(HERE);
  await pi.notice(/not finished/);
  assert.match(
    readFileSync(join(desk.workspace, "sent.txt"), "utf8"),
    /"cy"}\n{"to":"di"}\n{"to":"flo"}\n$/,
  );
  assert.equal(desk.files()["notes.txt"], "sent", desk.results().slice(-3).join("\n"));
  assertOnlyGrows(desk.requests());
  const offered = desk.requests()[0]?.tools?.find((tool) => tool.function.name === "send");
  assert.match(JSON.stringify(offered), /ledger_row/);
});

test("an MCP server's tools are gated, in a fresh session too, through to a retry", async (t) => {
  const desk = await openDesk(t);
  const server = join(
    EXTENSION,
    "../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js",
  );
  const files = { command: process.execPath, args: [server, desk.workspace], exposure: "direct" };
  desk.put("../home/.pi/agent/mcp.json", { mcpServers: { files } });
  const tool = "mcp__files__write_file";
  const put = (path: string): [string, object] => [tool, { path, content: "new" }];
  const limits = { path: { equals: "a.txt" }, content: "any" };
  const pi = connect(desk, "--tools", "+codemode");

  desk.says(
    // A script waits for the server to connect.
    calls(script(`await tools.${tool}({path: "early.txt", content: ""})`)),
    calls(["mcp__files__list_directory", { path: "." }]),
    propose(
      "Write",
      step(
        "Write",
        {},
        { uses: [{ tool, target: "", times: 1, limits }], check: { confirm: "It is right" } },
      ),
      step("Look", {}, { check: { command: "test -e c.txt" } }),
    ),
    calls(put("a.txt"), put("b.txt"), ["request_amendment", { reason: "One more" }]),
    calls(put("b.txt"), put("c.txt"), done("1")),
    calls(done("2")),
    calls(["fail", { reason: "The check fails" }]),
  );
  pi.type("/plan Write a.txt");
  const card = await pi.dialog();
  for (const result of desk.results()) assert.match(result, /Refused: Not a read/);
  card.reply("Approve and run in a fresh session");
  assert.match(
    await pi.answer("Approve the change to the plan"),
    /b\.txt.*\(WIDENED\)|WIDENED[^]*b\.txt/,
  );
  assert.match(await pi.answer("Confirm"), /It is right/);
  await pi.notice(/State: failed/);
  await pi.settled();
  await pi.settled();
  assert.match(desk.results().at(-1) ?? "", /is not done until/);

  desk.says(calls(done("2"), FINISH), { content: "Done." });
  pi.type("/plan");
  await pi.answer("Vouch for the check of step 2");
  await pi.answer("Retry");
  await pi.settled();
  assert.equal(await pi.status(), "plan: completed, 2 of 2 steps done");
  assert.deepEqual(desk.files(), { "a.txt": "new", "b.txt": "new" });
});
