/** A critique, a compaction before the run, the limits of time, and the commands that show a plan's record. */
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { until } from "../../tests/support/until.ts";
import {
  calls,
  done,
  EXTENSION,
  FINISH,
  openDesk,
  propose,
  step,
  STRANGER,
  write,
} from "./desk.ts";
import { connect } from "./rpc.ts";

const COMPACT = "Approve, compact, then run";
const EARLIER_RELEASE = join(EXTENSION, "../tests/fixtures/pi-format-1/0ec9eff3f124590c");

test("a plan is criticised, compared, exported, and run after a compaction, within the set times", async (t) => {
  const desk = await openDesk(t);
  const settings = { reviewerModel: "local/other", staleAfterDays: 1, stalledAfterMinutes: 10 };
  desk.put("../home/.pi/agent/countersign.json", settings);
  desk.put("notes.txt", "a long quince recipe");
  const pi = connect(desk, ...STRANGER);
  const shown = (line: string, words: RegExp): Promise<string> => (pi.type(line), pi.notice(words));
  const wait = (minutes: number) => pi.command("prompt", { message: `/minutes-later ${minutes}` });
  const plan = (target: string) => propose("Tidy", step("Rewrite the notes", { write: target }));

  desk.says(calls(["read", { path: "notes.txt" }]), plan("**"));
  desk.says({ status: 400, body: "No such model" }, { content: "Too wide\u001b[2J\nWarnings" });
  pi.type("/plan Tidy notes.txt");
  await pi.answer("Ask for a critique");
  await pi.notice(/local\/other gave no critique: .*No such model/);
  await pi.answer("Ask for a critique");
  const card = await pi.answer("Not now");
  assert.match(card, /A reviewer model's advice\n {2}\| Too wide<U\+001B>\[2J\n {2}\| Warnings\n/);
  const asked = desk.requests().at(-1);
  assert.deepEqual([asked?.model, asked?.tools], ["other", undefined]);
  assert.match(JSON.stringify(asked), /You review a plan[^]*Request: Tidy notes\.txt/);
  await pi.settled();

  await wait(25 * 60);
  pi.type("/plan");
  assert.match(await pi.answer("Ask for changes"), /State: stale/);
  desk.says(plan("notes.txt"), { status: 400, body: "No summary today" });
  await pi.answer("Only the notes");
  assert.doesNotMatch(await pi.answer(COMPACT), /A reviewer model's advice/);
  await pi.notice(/not compacted, so nothing is approved/);
  assert.ok(!desk.events().includes("approved"));
  // Pi summarises the last turn apart from those before it.
  desk.says({ content: "A summary." }, { content: "Its end." }, { content: "Soon." });
  await pi.answer(COMPACT);
  await pi.notice(/not finished/);
  const first = JSON.stringify(desk.requests().at(-1)?.messages);
  assert.match(first, /A summary[^]*The plan is approved[^]*Rewrite the notes/);
  assert.doesNotMatch(first, /quince/);

  await wait(11);
  desk.says(calls(write("notes.txt"), done("1")), calls(FINISH));
  pi.type("/plan");
  assert.match(await pi.answer("Resume"), /State: stalled/);
  await pi.notice(/State: completed[^]*reviewer tokens: 10 in/);

  await shown(
    "/plan-history",
    /Tidy\n {2}1 {2}\w{12} .* by the agent\n {2}2 .* by the agent, from 1\n/,
  );
  await shown("/plan-history 1", /Revision 1, for reading only[^]*write .*\*\*/);
  assert.doesNotMatch(await shown("/plan-diff", /From revision 1 to 2\n/), /\*\*.*\(WIDENED\)/);
  await shown("/plan-diff 2 1", /From revision 2 to 1\n[^]*\(WIDENED\)/);
  await shown("/plan-diff 1 3", /There is no revision 3\. The plan has 2\./);
  await shown("/plan-export plan.md", /saved in .*plan\.md, as markdown/);
  await shown("/plan-export first.txt json 1", /as json/);
  await shown("/plan-export notes.txt", /already exists/);
  await shown("/plan-export plan.pdf pdf", /The formats are markdown, json/);
  const files = desk.files();
  assert.deepEqual(Object.keys(files).sort(), ["first.txt", "notes.txt", "plan.md"]);
  assert.match(files["plan.md"] ?? "", /^# Tidy$[^]*notes\.txt/m);
  assert.match(JSON.stringify(JSON.parse(files["first.txt"] ?? "")), /"path":"\*\*"/);
  assert.equal(files["notes.txt"], "new");

  // A plan that an earlier release stored opens whole, and can be added to.
  const id = "0ec9eff3f124590c";
  const summary = join(dirname(desk.journal(id)), "session.json");
  cpSync(EARLIER_RELEASE, dirname(summary), { recursive: true });
  const stored = JSON.parse(readFileSync(summary, "utf8")) as object;
  writeFileSync(summary, JSON.stringify({ ...stored, workspace: desk.workspace }));
  const before = readFileSync(desk.journal(id), "utf8");
  await shown("/plan-diff 0ec9ef", /From revision 1 to 2\n[^]*bye\.txt/);
  await shown("/plan-log", /refused {2}[\w-]+\n {4}\| .*other\.txt/);
  pi.type("/plans");
  const list = await pi.dialog();
  list.reply(list.options.find((option) => option.startsWith(id)) ?? "");
  const reopened = await pi.answer("Cancel the plan");
  assert.match(reopened, /\[x\] 1: Write the greeting[^]*\[ \] 2: Write the farewell/);
  await until(async () => (await pi.status())?.startsWith("plan: cancelled"));
  assert.ok(readFileSync(desk.journal(id), "utf8").startsWith(before));
  assert.equal(desk.events(id).at(-1), "cancelled");
});
