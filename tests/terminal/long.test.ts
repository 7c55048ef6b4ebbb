/** A schedule with many runs behind it, and a store that is backed up and moved. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { moreRuns } from "../support/long-journal.ts";
import { type Desk, NO_SANDBOX, openDesk, shell } from "./desk.ts";

const PLAN = {
  title: "Tick",
  steps: [{ id: "1", action: "Tick", calls: [shell("echo x >> count")] }],
  schedule: { kind: "calendar", cron: "0 7 29 2 *", zone: "UTC", until: "2099-01-01T00:00" },
};

const read = (path: string) => fs.readFileSync(path, "utf8");
const beside = (desk: Desk, name: string) => join(dirname(desk.journal()), name);

/** A schedule that has run once, and whose journal then gains `runs` more. */
async function scheduleAfter(desk: Desk, runs: number, settings = "") {
  desk.settings(settings + NO_SANDBOX);
  const { id, revision } = await desk.propose(PLAN);
  await desk.json("approve", id, revision);
  await desk.json("run-now", id, "--approve", revision);
  const { added, head } = moreRuns(read(desk.journal()).trimEnd().split("\n"), runs);
  fs.appendFileSync(desk.journal(), added.map((line) => `${line}\n`).join(""));
  const anchor = JSON.parse(read(beside(desk, "session.json"))) as object;
  fs.writeFileSync(beside(desk, "session.json"), JSON.stringify({ ...anchor, ...head }));
  return { id, revision, entries: head.entries };
}

test("a long schedule opens from its checkpoint, and `journal` still verifies it all", async (t) => {
  const desk = openDesk(t);
  const { id, revision, entries } = await scheduleAfter(desk, 1000, "readable_copy = true\n");
  const checkpoint = beside(desk, "checkpoint");
  const shown = await desk.json("show", id);
  const kept = read(checkpoint);
  assert.deepEqual(await desk.json("show", id), shown);
  for (const damaged of ["", kept.replace("Tick", "Tock"), kept.replace(/^\d+/, "0"), `9${kept}`]) {
    fs.writeFileSync(checkpoint, damaged);
    assert.deepEqual(await desk.json("show", id), shown);
    assert.equal(read(checkpoint), kept);
  }
  assert.equal((await desk.json("run-now", id, "--approve", revision)).phase, "scheduled");
  assert.equal(
    (await desk.json<{ verified: number }>("journal", id, "--verify")).verified,
    entries + 5,
  );

  // With an early entry unreadable, only what reads no more than the end can work.
  fs.writeFileSync(desk.journal(), read(desk.journal()).replace('"step-done":', "?".repeat(12)));
  const { status, text } = await desk.run(["run-now", id, "--approve", revision]);
  assert.equal(status, 0, text);
  assert.doesNotMatch(text, /not kept up/);
  const { count, ...copies } = desk.files();
  assert.equal(count, "x\nx\nx\n");
  assert.equal(
    Object.values(copies)
      .join()
      .match(/approved by ada/g)?.length,
    1,
  );
  for (const command of ["journal", "show"]) {
    assert.match((await desk.run([command, id])).stderr, /left as it is: entry 7/, command);
  }
});

test("a short journal is verified whole at every opening", async (t) => {
  const desk = openDesk(t);
  const { id } = await scheduleAfter(desk, 50);
  assert.equal((await desk.json("show", id)).phase, "scheduled");
  fs.writeFileSync(desk.journal(), read(desk.journal()).replace("Tick", "Tock"));
  assert.match((await desk.run(["show", id])).stderr, /entry 2: .* it was edited/);
});

test("a copy of the data folder is a whole backup, and its approvals hold only in their workspace", async (t) => {
  const [old, fresh] = [openDesk(t), openDesk(t)];
  const { id, revision } = await scheduleAfter(old, 200);
  const before = await old.json("show", id);
  fs.cpSync(dirname(old.sessions), dirname(fresh.sessions), { recursive: true });
  fs.rmSync(dirname(old.sessions), { recursive: true });
  fresh.settings(NO_SANDBOX);
  assert.deepEqual(await fresh.json("show", id), before);
  assert.equal((await fresh.run(["journal", id, "--verify"])).status, 0);
  assert.equal((await fresh.json("run-now", id, "--approve", revision)).phase, "scheduled");
  assert.deepEqual([old.files(), fresh.files()], [{ count: "x\nx\n" }, {}]);

  fs.renameSync(old.workspace, `${old.workspace}-moved`);
  const { status, stderr } = await fresh.run(["run-now", id, "--approve", revision]);
  assert.equal(status, 1);
  assert.match(stderr, /workspace/);
  const clone = await fresh.json("clone", id);
  assert.deepEqual([clone.phase, clone.revision], ["proposed", before.revision]);
});
