/** Standing approvals, and `run-due` as cron calls it. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { until } from "../support/until.ts";
import {
  type Call,
  calls,
  type Desk,
  done,
  FINISH,
  NO_SANDBOX,
  openDesk,
  type Session,
  shell,
} from "./desk.ts";

const SOON = { kind: "once", in: "PT1S" };
const YEARLY = {
  kind: "calendar",
  cron: "0 7 29 2 *",
  zone: "Europe/Lisbon",
  until: "2099-01-01T00:00",
};
const WAIT_FOR_GO = "echo x >> count; until [ -e go ] || [ ! -e count ]; do sleep 0.05; done";
const WRITE_LOG = { tool: "write_file", args: { path: { equals: "log.md" } } };

const exactly = (command: string, schedule: object) => ({
  title: "Tick",
  steps: [{ id: "1", action: "Tick", calls: [shell(command)] }],
  schedule,
});
const logging = (schedule: object) => ({
  title: "Log",
  steps: [{ id: "1", action: "Write the log", allow: [WRITE_LOG] }],
  memory: { scratchpad: ["ticket"] },
  schedule,
});

async function approved(desk: Desk, plan: object, ...flags: string[]) {
  const { id, revision } = await desk.propose(plan, ...flags);
  return desk.json("approve", id, revision);
}

/** The time is printed in whole seconds. */
async function untilDue(...sessions: Session[]) {
  const due = Math.max(...sessions.map(({ schedule }) => Date.parse(schedule.next ?? ""))) + 1000;
  await until(() => Date.now() >= due);
}

test("a due run starts once, in its own workspace, and two run-dues never share it", async (t) => {
  const desk = openDesk(t);
  desk.settings(NO_SANDBOX);
  desk.write("../plan.json", JSON.stringify(exactly(WAIT_FOR_GO, SOON)));
  const terminal = desk.terminal("run", "--plan", "../plan.json");
  await terminal.reply("approve");
  const { status, text } = await terminal.ended();
  assert.equal(status, 0, text);
  assert.match(text, /scheduled.*crontab -e.*\* \* \* \* \* .*countersign run-due/);
  await untilDue(await desk.json("show", desk.id()));
  assert.deepEqual(desk.files(), {});

  const both = [desk.cron().ended(), desk.cron().ended()];
  assert.deepEqual(await Promise.race(both), { status: 0, stdout: "", stderr: "", text: "" });
  desk.write("go", "");
  const printed = await Promise.all(both);
  assert.equal(printed.map(({ stderr }) => stderr).join(""), "");
  assert.match(printed.map(({ stdout }) => stdout).join(""), /completed +Tick\n.*succeeded/);
  assert.equal((await desk.cron().ended()).text, "");
  assert.deepEqual(desk.files(), { count: "x\n", go: "" });
});

test("a run that a crash cut short is reported, and never fired again", async (t) => {
  const desk = openDesk(t);
  desk.settings(NO_SANDBOX);
  await untilDue(await approved(desk, exactly(WAIT_FOR_GO, SOON)));
  const first = desk.cron();
  await until(() => desk.files().count);
  first.child.kill("SIGKILL");
  await first.ended();
  desk.write("go", "");
  const second = await desk.cron().ended();
  assert.equal(second.status, 3);
  assert.match(second.stderr, /paused[^]*restarted[^]*countersign resume/);
  assert.equal((await desk.cron().ended()).text, "");
  assert.equal(desk.files().count, "x\n");
});

test("what cron lacks is said once and voids nothing, and a run never widens itself", async (t) => {
  const desk = openDesk(t);
  const model = await desk.model(
    calls(
      ["write_file", { path: "log.md", content: "ran" }],
      ["write_file", { path: "other.md", content: "more" }],
      ["request_amendment", { reason: "It would be tidier" }],
    ),
    calls(done(), FINISH),
  );
  const settings = (name: string) =>
    desk.settings(`[model]\nurl = "${model.url}"\nname = "${name}"\nkey_variable = "MY_KEY"\n`);
  settings("m");
  desk.env.MY_KEY = "sesame";
  const needsPath = await approved(desk, exactly("no-such-program", SOON));
  const session = await approved(desk, logging(SOON));
  await untilDue(needsPath, session);

  const keyless = await desk.cron().ended();
  assert.equal(keyless.status, 1);
  assert.match(keyless.text, /did not run: the model m needs a key.*MY_KEY.*crontab/);
  assert.match(keyless.text, /not found\. PATH is \/usr\/bin:\/bin/);
  assert.deepEqual(await desk.cron().ended(), { status: 1, stdout: "", stderr: "", text: "" });
  assert.match((await desk.run(["schedules"])).text, /BLOCKED the model m needs a key/);

  settings("another");
  const journal = fs.readFileSync(desk.journal(session.id), "utf8");
  assert.match((await desk.cron({ MY_KEY: "sesame" }).ended()).text, /approved for the model m /);
  assert.match((await desk.run(["resume", session.id])).text, /The model has changed/);
  assert.equal((await desk.run(["run-now", session.id, "--approve", session.revision])).status, 1);
  assert.equal((await desk.json("show", session.id)).phase, "scheduled");
  assert.equal(fs.readFileSync(desk.journal(session.id), "utf8"), journal);

  settings("m");
  const waiting = await desk.cron({ MY_KEY: "sesame" }).ended();
  assert.equal(waiting.status, 3);
  assert.match(waiting.stderr, /waiting[^]*other\.md[^]*tidier[^]*countersign resume/);
  assert.equal((await desk.cron({ MY_KEY: "sesame" }).ended()).text, "");
  assert.deepEqual(desk.files(), { "log.md": "ran" });

  const amendment = await desk.json("show", session.id);
  assert.equal((await desk.run(["approve", session.id, session.revision])).status, 1);
  assert.equal((await desk.json("approve", session.id, amendment.revision)).phase, "completed");
  assert.deepEqual(desk.files(), { "log.md": "ran", "other.md": "more" });
});

test("a schedule is listed, run now, paused, resumed and cancelled", async (t) => {
  const desk = openDesk(t);
  const session = await approved(desk, exactly("echo x >> count; [ ! -e broken ]", YEARLY));
  const { id, revision, schedule } = session;
  const runNow = () => desk.run(["run-now", id, "--approve", revision]);
  assert.match((await desk.run(["run-now", id])).text, /needs a person at a terminal/);
  assert.equal((await desk.terminal("run-now", id).ended()).status, 0);
  assert.match(
    (await desk.run(["schedules"])).text,
    /scheduled Tick .* next \d{4}-02-29 07:00 WET .* last .* succeeded, started by you/,
  );
  assert.equal((await desk.json("pause", id)).schedule.next, null);
  assert.match((await runNow()).text, /^countersign: The schedule is paused\. Resume it first\. $/);
  assert.equal((await desk.json("resume", id, "--approve", revision)).schedule.next, schedule.next);

  desk.write("broken", "");
  for (let failures = 0; failures < 3; failures++) assert.equal((await runNow()).status, 3);
  assert.match((await desk.run(["show", id])).text, /paused Three runs in a row failed/);
  assert.equal(desk.files().count, "x\n".repeat(4));
  await desk.run(["undo", id]);
  assert.equal(desk.files().count, "x\n".repeat(3));
  assert.equal((await desk.json("cancel", id)).phase, "cancelled");
  assert.deepEqual(await desk.json("schedules"), { sessions: [] });
});

test("pause stops a run that another process has under way", async (t) => {
  const desk = openDesk(t);
  desk.settings(NO_SANDBOX);
  const { id, revision } = await approved(desk, exactly(WAIT_FOR_GO, YEARLY));
  const running = desk.headless("run-now", id, "--approve", revision);
  await until(() => desk.files().count);
  assert.equal((await desk.json("show", id)).phase, "running");
  const paused = await desk.json("pause", id);
  assert.deepEqual([paused.phase, paused.report.unknown.length], ["paused", 1]);
  assert.equal((await running.ended()).status, 3);
  assert.equal(fs.existsSync(join(desk.sessions, id, "stop")), false);
});

test("a suspended run goes on later, with its memory", async (t) => {
  const desk = openDesk(t);
  const model = await desk.model(
    calls(["remember", { name: "ticket", value: "T-4711" }], ["suspend", {}]),
    calls(["write_file", { path: "log.md", content: "built" }], done(), FINISH),
  );
  const plan = logging({ kind: "resume", waiting_for: "the build", in: "PT1S" });
  const session = await approved(desk, plan, ...model.flags);
  assert.deepEqual([session.phase, session.scratchpad], ["scheduled", { ticket: "T-4711" }]);
  assert.match((await desk.run(["list"])).stdout, /suspended/);
  await untilDue(session);
  assert.match((await desk.cron().ended()).stdout, /completed/);
  assert.match(JSON.stringify(model.requests[1]?.body), /T-4711.*"name":"suspend"/);
  assert.deepEqual(desk.files(), { "log.md": "built" });
});

test("run-now says when a monitor's condition is met, and only then", async (t) => {
  const desk = openDesk(t);
  const model = await desk.model(
    calls(done(), FINISH),
    calls(["condition_met", {}], done(), FINISH),
  );
  const plan = logging({ ...YEARLY, watch_for: "the build is red", when_met: "stop" });
  const { id, revision } = await approved(desk, plan, ...model.flags);
  const runNow = () => desk.run(["run-now", id, "--approve", revision]);
  const [quiet, met] = [await runNow(), await runNow()];
  assert.deepEqual([quiet.status, met.status], [0, 0], met.text);
  assert.doesNotMatch(quiet.text, /CONDITION MET/);
  assert.match(met.stdout, /CONDITION MET/);
  assert.equal((await desk.json("show", id)).phase, "completed");
});

test("an amendment holds for one run unless it is kept, and each run keeps its report", async (t) => {
  const desk = openDesk(t);
  const write = (content: string): Call => ["write_file", { path: "other.md", content }];
  const amend = (content: string) => calls(write(content), ["request_amendment", { reason: "R" }]);
  const end = calls(done(), FINISH);
  const model = await desk.model(amend("1"), end, amend("2"), end, calls(write("3")), end);
  const { id, revision } = await approved(desk, logging(YEARLY), ...model.flags);
  for (const word of ["approve", "always"]) {
    const terminal = desk.terminal("run-now", id);
    assert.match(await terminal.reply(word), /"approve" makes the change for this run only/);
    assert.equal((await terminal.ended()).status, 0);
    assert.equal((await desk.json("show", id)).revision === revision, word === "approve");
  }
  assert.equal((await desk.terminal("run-now", id).ended()).status, 0);
  assert.deepEqual(desk.files(), { "other.md": "3" });

  assert.match((await desk.run(["show", id])).text, /run 3, .* run 1, .* --run NUMBER/);
  const first = await desk.run(["show", id, "--run", "1"]);
  assert.match(first.text, /run 1, .*Changes made .*other\.md.*for one run only/);
  const missing = await desk.run(["show", id, "--run", "4"]);
  assert.equal(missing.status, 1);
  assert.match(missing.text, /there is no run 4: those that have ended are 1 to 3/);
});

test("a draft holds no run up, even at an open prompt, and rejecting it keeps the schedule", async (t) => {
  const desk = openDesk(t);
  desk.write("../edit.sh", `sed -i 's/echo old/echo new/' "$1"`);
  desk.env.EDITOR = `sh ${join(desk.workspace, "../edit.sh")}`;
  const { id, revision } = await desk.propose(exactly("echo old >> log", YEARLY));
  await desk.json("approve", id, revision);
  const first = desk.terminal("resume", id);
  await first.reply("edit");
  assert.match(await first.reply("leave"), /Revision 1 stays approved.*echo new/);
  await first.ended();
  assert.match((await desk.run(["schedules"])).text, /next \d{4}-02-29/);
  assert.match((await desk.run(["reject", id])).text, /scheduled/);
  assert.equal((await desk.json("show", id)).revision, revision);

  const soon = await approved(desk, exactly("echo old >> log", { kind: "once", in: "PT2S" }));
  const second = desk.terminal("resume", soon.id);
  await second.reply("edit");
  await second.until("leave? ");
  await untilDue(soon);
  const ran = await desk.cron().ended();
  assert.deepEqual([ran.status, ran.stderr, desk.files()], [0, "", { log: "old\n" }]);
  assert.match((await second.ended()).text, /makes way for it/);
  const draft = await desk.json("show", soon.id);
  assert.equal(draft.phase, "proposed");
  assert.match(JSON.stringify(draft.plan), /echo new/);
});
