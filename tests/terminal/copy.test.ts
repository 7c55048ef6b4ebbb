/** The readable copy under docs/exec-plans/, and changes to it. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { calls, type Desk, done, FINISH, openDesk, planned } from "./desk.ts";
import { giveToHost, writing } from "./hosted.ts";

const EARLIER_RELEASE = `---
status: draft
---

<!-- Countersign rewrites this copy from its journal. Editing it changes and approves nothing. -->

## Goal

Write a greeting
`;

function copyOf(desk: Desk) {
  const name = Object.keys(desk.files()).find((path) => path.startsWith("docs/exec-plans/")) ?? "";
  const read = () => desk.files()[name] ?? "";
  const write = (text: string) => desk.write(name, text);
  const folder = join(desk.sessions, desk.id());
  const keptNames = () => fs.readdirSync(folder).filter((file) => file.startsWith("copy-"));
  const kept = () => keptNames().map((file) => fs.readFileSync(join(folder, file), "utf8"));
  return { read, write, kept };
}

test("an edit to the copy becomes a revision to approve, and is never overwritten", async (t) => {
  const desk = openDesk(t);
  desk.settings("readable_copy = true\n");
  desk.write("docs/briefs/notes.md", "Goal: Notes\nScope: One file\nSuccess criteria: It exists\n");
  const steps = [
    { action: "Write them", uses: [{ tool: "write_file", target: "a.md", times: 1 }] },
  ];
  const write = (path: string): [string, object] => ["write_file", { path, content: "new" }];
  const model = await desk.serve((_, turn) => {
    if (turn === 0) return planned({ title: "Notes", approach: "One file is enough.", steps });
    // As an agent or the person might, while the run is under way.
    copy.write(copy.read().replace('"b.md"', '"c.md"'));
    return calls(write("a.md"), write("c.md"), write("b.md"), done(), FINISH);
  });
  const { id, revision } = await desk.json(
    "plan",
    "Write notes",
    "--brief",
    "docs/briefs/notes.md",
    ...model.flags,
  );
  const copy = copyOf(desk);
  const first = copy.read();
  assert.match(
    first,
    /\]\(\.\.\/\.\.\/docs\/briefs\/notes\.md\)[^]*In scope[^]*> - write file “a\.md”, once/,
  );
  assert.match(first, /proposed by the model, with this approach: One file is enough\.\n/);

  const terminal = desk.terminal("review", id);
  await terminal.until("leave? ");
  const edited = `\uFEFF${first.replace('"a.md"', '"b.md"').replaceAll("\n", " \r\n")}- approved by Eve\r\n`;
  copy.write(edited.replace('"max_calls": 1', '"max_calls": '));
  terminal.child.stdin.write("approve\n");
  const line = first.split("\n").findIndex((it) => it.includes("max_calls")) + 1;
  const broken = await terminal.until("leave? ");
  assert.match(broken, new RegExp(`has changed since.* line ${line}: not valid JSON`));
  copy.write(edited);
  terminal.child.stdin.write("again\n");
  assert.match(await terminal.reply("take"), /WIDENED.*b\.md.*an agent or git.*is not taken/);
  assert.match(await terminal.until("leave? "), /write file “b\.md”.*An agent or git can change/);
  assert.deepEqual(copy.kept(), [edited]);
  assert.match(copy.read(), /status: draft[^]*“b\.md”[^]*taken from a change to this file\n$/);
  assert.ok(!copy.read().includes(revision) && !copy.read().includes("Eve"));

  terminal.child.stdin.write("approve\n");
  const { status, text } = await terminal.ended();
  assert.equal(status, 0, text);
  assert.match(text, /has changed, so it is left as it is/);
  assert.deepEqual(
    Object.keys(desk.files()).filter((name) => !name.includes("/")),
    ["b.md"],
  );
  assert.match(copy.read(), /c\.md/);
  assert.doesNotMatch(fs.readFileSync(desk.journal(), "utf8"), /"author":"person"/);
});

test("earlier copies are no edits, and a program must name an edit's revision", async (t) => {
  const desk = openDesk(t);
  desk.settings("readable_copy = true\n");
  const { id, revision } = await desk.propose(writing("a.md"));
  const copy = copyOf(desk);
  const first = copy.read();
  copy.write(EARLIER_RELEASE);
  assert.doesNotMatch((await desk.run(["review", id])).text, /has changed|cannot be read/);
  assert.deepEqual([copy.read(), copy.kept()], [first, [EARLIER_RELEASE]]);

  giveToHost(desk, id);
  copy.write(first.replace("“a.md”", "“c.md”"));
  const terminal = desk.terminal("review", id);
  assert.match(await terminal.reply("discard"), /only change is to .* edit the Site, Allow/);
  await terminal.reply("leave");
  assert.deepEqual([copy.read(), copy.kept().length], [first, 2]);

  copy.write(first.replace('"a.md"', '"b.md"'));
  const refused = await desk.run(["approve", id, revision]);
  assert.match(refused.text, /it was not approved: .* has changed since/);
  const [, changed = ""] = /Its revision is (\w+)/.exec(refused.text) ?? [];
  const approved = await desk.json("approve", id, changed);
  assert.deepEqual([approved.phase, approved.revision], ["running", changed]);

  // As after a checkout of an earlier commit.
  copy.write(first);
  assert.equal((await desk.run(["pause", id])).stderr, "");
  assert.match(copy.read(), /status: active[^]*"b\.md"/);
});
