/** What format 1 stored must open for good. Never regenerate the sample: a new format gets a new one. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { openDesk, ROOT, type Session } from "./desk.ts";

const SAMPLE = join(ROOT, "tests/fixtures/terminal-format-1");
const [COMPLETED, PAUSED, STANDING] = ["cb3f096df3bd64ab", "2452edd2331a9e55", "382999bdba80507f"];
const NEWER = /it has format 2, and this Countersign reads format 1; upgrade Countersign/;

const sample = (name: string) => fs.readFileSync(join(SAMPLE, name), "utf8");
const contents = (folder: string) =>
  Object.fromEntries(
    fs.readdirSync(folder).map((name) => [name, fs.readFileSync(join(folder, name), "utf8")]),
  );

function deskWithSample(t: TestContext) {
  const desk = openDesk(t);
  fs.cpSync(join(SAMPLE, "sessions"), desk.sessions, { recursive: true });
  desk.settings(sample("settings.toml"));
  desk.write(".countersign.toml", sample(".countersign.toml"));
  desk.env.SAMPLE_KEY = "sesame";
  return desk;
}

test("sessions and settings of format 1 open whole", async (t) => {
  const desk = deskWithSample(t);
  const { sessions } = await desk.json<{ sessions: Session[] }>("list");
  assert.deepEqual(Object.fromEntries(sessions.map(({ id, phase }) => [id, phase])), {
    [COMPLETED]: "completed",
    [PAUSED]: "paused",
    [STANDING]: "scheduled",
  });
  for (const [id, entries] of Object.entries({ [COMPLETED]: 16, [PAUSED]: 10, [STANDING]: 8 })) {
    assert.equal((await desk.json<{ verified: number }>("journal", id)).verified, entries);
  }
  assert.match(
    (await desk.run(["show", COMPLETED])).text,
    /Write an index of the notes.*All written.*Changes made - write file “index.md” Calls refused: 1.*approved by ada/,
  );
  assert.deepEqual((await desk.json("show", PAUSED)).scratchpad, { tone: "dry" });
  assert.match((await desk.run(["ledger", PAUSED])).stdout, /"ada","processed","1"\r\n"bo","pend/);
  assert.match(
    (await desk.run(["schedules"])).text,
    /Tick .*0 7 29 2 \*.* expires 2400-01-01 .* last 2026-12-25 12:02 WET succeeded/,
  );
  for (const { id } of sessions) {
    assert.deepEqual(contents(join(desk.sessions, id)), contents(join(SAMPLE, "sessions", id)));
  }

  const tools = await desk.json<{ name: string; effect: string }[]>("tools");
  const effect = (tool: string) => tools.find(({ name }) => name === tool)?.effect;
  assert.deepEqual([effect("edit_file"), effect("search_files")], ["destructive", undefined]);
  const { revision } = await desk.json("show", STANDING);
  assert.equal((await desk.json("clone", STANDING)).revision, revision);
  assert.equal((await desk.json("cancel", PAUSED)).phase, "cancelled");
  assert.equal((await desk.run(["journal", PAUSED, "--verify"])).status, 0);
});

test("a newer format is refused and left untouched", async (t) => {
  const desk = deskWithSample(t);
  const folder = join(desk.sessions, STANDING);
  const raised = { "session.json": '"format":', "journal.jsonl": '"v":' };
  for (const [name, key] of Object.entries(raised)) {
    const original = sample(`sessions/${STANDING}/${name}`);
    // What looks like a torn line here may be whole in the newer format.
    const tail = name === "journal.jsonl" ? "more" : "";
    fs.writeFileSync(join(folder, name), original.replaceAll(`${key}1`, `${key}2`) + tail);
    const before = contents(folder);
    const commands = ["show", "resume", "cancel"].map((command) => [command, STANDING]);
    for (const args of [...commands, ["list"], ["run-due"]]) {
      const { status, stderr } = await desk.run(args);
      assert.equal(status, 1, args[0]);
      assert.match(stderr, NEWER);
    }
    // The timer notes why it passed the session over, in a file of its own.
    fs.rmSync(join(folder, "obstacle.txt"));
    assert.deepEqual(contents(folder), before);
    fs.writeFileSync(join(folder, name), original);
  }

  const newer = "format = 2\nunheard_of = true\n";
  desk.write(".countersign.toml", newer);
  assert.match((await desk.run(["tools"])).stderr, NEWER);
  assert.deepEqual(desk.files(), { ".countersign.toml": newer });
  fs.rmSync(join(desk.workspace, ".countersign.toml"));
  desk.settings(newer);
  assert.match((await desk.run(["tools"])).stderr, NEWER);
  assert.equal((await desk.json("cancel", STANDING)).phase, "cancelled");
});
