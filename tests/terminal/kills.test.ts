/** SIGKILL at random moments of a run, from its first write to its last. */
import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import * as fs from "node:fs";
import { test, type TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { type Call, calls, done, FINISH, NO_SANDBOX, openDesk, shell } from "./desk.ts";

type Desk = ReturnType<typeof openDesk>;

const KILLS = 200;
/** Few enough that the driver does not take a model that repeats them all for stuck. */
const ITEMS = Array.from({ length: 7 }, (_, at) => `item-${at}`);
const append = (item: string) => shell(`echo ${item} >> log`);
const EXACT = {
  title: "Append each",
  steps: ITEMS.map((id) => ({ id, action: "Append", calls: [append(id)] })),
};
const BY_MODEL = {
  title: "Append each",
  steps: [{ id: "1", action: "Append", allow: [{ tool: "shell", args: { command: "any" } }] }],
  memory: { ledger: { action: "append", expected: ITEMS.length } },
};
/** The worst model: after every restart it does everything again. */
const FORGETFUL = calls(
  ...ITEMS.map((item): Call => ["shell", { ...append(item).args, ledger_row: item }]),
  ["update_ledger", { status: "processed" }],
  done(),
  FINISH,
);
/** How Python reports a child that SIGKILL ended. */
const KILLED = 256 - 9;

const tally = { kills: 0, acknowledged: 0, unknown: 0 };

const isStored = (desk: Desk) => fs.existsSync(desk.sessions) && desk.id() !== "";
const itemsIn = (text: string, pattern: RegExp) =>
  [...text.matchAll(pattern)].map(([, item]) => item);

/** Says yes at every prompt, and kills the program shortly after some line or prompt. */
async function runUntilKilled(desk: Desk, flags: string[]) {
  const args = isStored(desk) ? ["resume", desk.id()] : ["run", "--plan", "../plan.json"];
  const terminal = desk.killable(...args, ...flags);
  const lastEvent = randomInt(5);
  let [shown, answered, killing] = ["", 0, undefined as Promise<void> | undefined];
  terminal.child.stdout.on("data", (text: string) => {
    shown += text;
    const prompts = itemsIn(shown, /^(\w+), .*leave\? /gm);
    while (answered < prompts.length) terminal.child.stdin.write(`${prompts[answered++]}\n`);
    const pid = /pid (\d+);/.exec(shown)?.[1];
    if (
      !pid ||
      prompts.length + itemsIn(shown, /^ {2}(\$|exit|added|changed) /gm).length < lastEvent
    )
      return;
    killing ??= sleep(randomInt(lastEvent === 0 ? 60 : 12)).then(() => {
      try {
        process.kill(Number(pid), "SIGKILL");
      } catch (error) {
        assert.equal((error as NodeJS.ErrnoException).code, "ESRCH");
      }
    });
  });
  const ending = await terminal.ended();
  await killing;
  return ending;
}

/** Takes one plan to its end through as many kills as that takes, and returns their number. */
async function survive(t: TestContext, plan: object, confined: boolean): Promise<number> {
  const desk = openDesk(t);
  if (!confined) desk.settings(NO_SANDBOX);
  desk.write("../plan.json", JSON.stringify(plan));
  const flags = plan === BY_MODEL ? (await desk.serve(() => FORGETFUL)).flags : [];
  const acknowledged: (string | undefined)[] = [];
  let [kills, stored] = [0, ""];
  for (;;) {
    const { status, text } = await runUntilKilled(desk, flags);
    // In the sandbox a command has had its effect only once its diff is shown.
    const shown = confined
      ? /\$ echo (\S+) >> log exit 0 (?:added|changed)/g
      : /\$ echo (\S+) >> log exit 0/g;
    acknowledged.push(...itemsIn(text, shown));
    const journal = isStored(desk) ? fs.readFileSync(desk.journal(), "utf8") : "";
    assert.ok(journal.startsWith(stored), "an entry that was on the disk has gone");
    stored = journal.slice(0, journal.lastIndexOf("\n") + 1);
    if (status === 0) break;
    assert.equal(status, KILLED, text);
    kills += 1;
  }

  const { phase, report } = await desk.json("show", desk.id());
  // This person confirms every lost call without looking.
  const confirmed = report.changes.filter((line) => line.includes("Confirmed by"));
  const seen = report.changes.filter((line) => !confirmed.includes(line));
  const [made, unknown] = [seen, [...report.unknown, ...confirmed]].map((lines) =>
    itemsIn(lines.join(), /echo (\S+)/g),
  ) as [string[], string[]];
  const log = itemsIn(desk.files().log ?? "", /(.+)\n/g);
  assert.equal(phase, "completed");
  assert.deepEqual(log, [...new Set(log)], "an action was repeated");
  assert.deepEqual([...made, ...unknown].sort(), [...ITEMS].sort());
  for (const item of acknowledged) assert.ok(made.includes(item ?? ""), `${item} was lost`);
  for (const item of made) assert.ok(log.includes(item), `${item} is reported and was not done`);
  tally.acknowledged += acknowledged.length;
  tally.unknown += unknown.length;
  return kills;
}

test(`${KILLS} kills lose no acknowledged event and repeat no action`, async (t) => {
  async function lane(plan: object) {
    for (let round = 0; tally.kills < KILLS; round++) {
      const kills = await survive(t, plan, round % 2 === 0);
      tally.kills += kills;
    }
  }
  await Promise.all([lane(EXACT), lane(BY_MODEL)]);
  t.diagnostic(JSON.stringify(tally));
  assert.ok(tally.acknowledged > 0 && tally.unknown > 0, "no kill came in the middle of a call");
});
