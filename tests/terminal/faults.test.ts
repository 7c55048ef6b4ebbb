/** A full disk, a read-only store, a clock set back, and a model server that stops. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { until } from "../support/until.ts";
import { calls, type Desk, done, FINISH, openDesk, shell, ulimit } from "./desk.ts";

/** Modes bind root only once it has given up the right to override them. */
const BOUND_BY_MODES =
  process.getuid?.() === 0
    ? ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    : ["env"];
const DAY = 24 * 60 * 60 * 1000;

const marking = (names: string[], schedule?: object) => ({
  title: "Mark",
  steps: [{ id: "1", action: "Mark", calls: names.map((name) => shell(`echo x >> ${name}`)) }],
  schedule,
});

/** Leaves the session as a clock that was this far ahead would have written it. */
function writtenAhead(desk: Desk, by: number) {
  const shifted = (text: string) => text.replace(/(?<=:)\d{13}\b/g, (time) => `${+time + by}`);
  let hash = "";
  const lines = fs.readFileSync(desk.journal(), "utf8").trimEnd().split("\n");
  const rewritten = lines.map((line) => {
    const old = line.slice(line.indexOf('"entry":') + '"entry":'.length, -1);
    const entry = shifted(old).replace(/"prev":"\w*"/, `"prev":"${hash}"`);
    hash = createHash("sha256").update(entry).digest("hex");
    return `{"hash":"${hash}","entry":${entry}}\n`;
  });
  fs.writeFileSync(desk.journal(), rewritten.join(""));
  fs.utimesSync(desk.journal(), new Date(), new Date(Date.now() + by));
  const anchor = join(dirname(desk.journal()), "session.json");
  const stored = JSON.parse(shifted(fs.readFileSync(anchor, "utf8"))) as object;
  fs.writeFileSync(anchor, JSON.stringify({ ...stored, hash }));
}

test("on a full disk no call goes unrecorded or runs twice, and no file is half replaced", async (t) => {
  const desk = openDesk(t);
  const names = ["a", "b", "c", "d", "e", "f"];
  const { id, revision } = await desk.propose(marking(names));
  const unstarted = await desk.under(ulimit("-f 0"), "plan", "--plan", "../plan.json");
  assert.equal(unstarted.status, 1);
  assert.match(unstarted.text, /could not be recorded\. Make room in .*then try again.*too large/);
  assert.deepEqual(fs.readdirSync(desk.sessions), [id]);

  const plan = fs.readFileSync(join(desk.workspace, "../plan.json"), "utf8");
  for (const output of [["../plan.json", "--force"], ["new.md"]]) {
    const exporting = ["export", "../plan.json", "--format", "markdown", "--output", ...output];
    assert.match((await desk.under(ulimit("-f 0"), ...exporting)).text, /cannot write .*too large/);
  }
  assert.equal(fs.readFileSync(join(desk.workspace, "../plan.json"), "utf8"), plan);
  assert.deepEqual(desk.files(), {});

  // Room for the approval and a few of the calls.
  const room = Math.ceil(fs.statSync(desk.journal()).size / 1024) + 2;
  const cut = await desk.under(ulimit(`-f ${room}`), "approve", id, revision);
  assert.equal(cut.status, 1);
  assert.match(cut.text, new RegExp(`could not be recorded.*countersign resume ${id}`));
  const ran = Object.keys(desk.files());
  assert.ok(ran.length > 0 && ran.length < names.length, ran.join());
  const { phase, report } = await desk.json("show", id);
  assert.equal(phase, "paused");
  const [made, unknown] = [report.changes, report.unknown].map((lines) =>
    lines.flatMap((line) => /echo x >> (\w)/.exec(line)?.[1] ?? []),
  ) as [string[], string[]];
  // A command whose result was lost may have ended before its changes were applied.
  const tookEffect = unknown.filter((name) => ran.includes(name));
  assert.deepEqual([...made, ...tookEffect], ran);

  const terminal = desk.terminal("resume", id);
  await terminal.reply("resume");
  if (unknown.length > 0) await terminal.reply(tookEffect.length > 0 ? "confirm" : "refuse");
  assert.equal((await terminal.ended()).status, 0);
  assert.deepEqual(desk.files(), Object.fromEntries(names.map((name) => [name, "x\n"])));
});

test("a read-only store can be looked at, and nothing runs until it is writable", async (t) => {
  const desk = openDesk(t);
  const { id, revision } = await desk.propose(marking(["a"]));
  const journal = fs.readFileSync(desk.journal(), "utf8");
  const chmod = (mode: string) => execFileSync("chmod", ["-R", mode, dirname(desk.sessions)]);
  const approve = ["approve", id, revision];
  chmod("u-w");
  try {
    assert.equal((await desk.under(BOUND_BY_MODES, "show", id)).status, 0);
    for (const args of [approve, ["plan", "--plan", "../plan.json"], ["cancel", id], ["run-due"]]) {
      const { status, text } = await desk.under(BOUND_BY_MODES, ...args);
      assert.equal(status, 1, text);
      assert.match(text, /could not be recorded.*make it writable.*Permission denied/);
    }
  } finally {
    chmod("u+w");
  }
  assert.deepEqual([desk.files(), fs.readFileSync(desk.journal(), "utf8")], [{}, journal]);
  assert.equal((await desk.under(BOUND_BY_MODES, ...approve)).status, 0);
  assert.deepEqual(desk.files(), { a: "x\n" });
});

test("after the clock is set back, a schedule says why it waits, and its clone runs", async (t) => {
  const desk = openDesk(t);
  const daily = { kind: "calendar", cron: "0 7 * * *", zone: "UTC" };
  const { id, revision } = await desk.propose(marking(["a"], daily));
  await desk.run(["approve", id, revision]);
  writtenAhead(desk, 30 * DAY);
  const journal = fs.readFileSync(desk.journal(), "utf8");

  const { status, text } = await desk.cron().ended();
  assert.equal(status, 1);
  assert.match(text, /the clock is behind this session's record.*Set the clock right.*clone/);
  assert.equal((await desk.cron().ended()).text, "");
  assert.match((await desk.run(["schedules"])).text, /BLOCKED the clock is behind/);
  assert.match((await desk.run(["resume", id])).text, /warning: the clock is behind/);
  assert.deepEqual([desk.files(), fs.readFileSync(desk.journal(), "utf8")], [{}, journal]);

  const { schedule } = await desk.json("clone", id, "--approve", revision);
  assert.ok(Date.parse(schedule.next ?? "") <= Date.now() + DAY);
});

test("half a reply runs nothing, and a run outlives a server that breaks off or hangs", async (t) => {
  const desk = openDesk(t);
  const write = (path: string) => calls(["write_file", { path, content: "new" }]);
  const model = await desk.model(
    write("a.md"),
    { ...write("broken.md"), cut: "break" },
    { ...write("silent.md"), cut: "silence" },
    { hang: true },
    calls(done(), FINISH),
  );
  const allow = [{ tool: "write_file", args: { path: { path: "*.md" } } }];
  const plan = { title: "Write", steps: [{ id: "1", action: "Write", allow }] };
  const { id, revision } = await desk.propose(plan, ...model.flags);
  const resume = ["resume", id, "--approve", revision];
  for (const turns of [3, 4]) {
    const waiting = desk.headless(...(turns === 3 ? ["approve", id, revision] : resume));
    await until(() => model.requests.length === turns);
    waiting.child.kill("SIGINT");
    const { text } = await waiting.ended();
    assert.match(text, /paused.*Nothing is lost/);
    assert.equal(/127\.0\.0\.1.*Trying again in 1 second/.test(text), turns === 3);
  }
  assert.equal((await desk.json(...resume)).phase, "completed");
  assert.deepEqual(desk.files(), { "a.md": "new" });
});
