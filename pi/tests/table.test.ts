/** The table of changes, over Pi's RPC mode. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { calls, type Desk, done, FINISH, openDesk, propose, step, write } from "./desk.ts";
import { connect } from "./rpc.ts";

/** Brings up the card of a plan with these grants, which the person pastes in. */
async function pasteIn(desk: Desk, allow: object[]) {
  const pi = connect(desk);
  desk.says(propose("Draft", step("Write it", { write: "draft.txt" })));
  pi.type("/plan Change each");
  assert.doesNotMatch(await pi.answer("Edit the plan"), /Changes:/);
  const steps = [{ id: "1", action: "Change each", allow }];
  await pi.answer(JSON.stringify({ title: "Each", steps, memory: { ledger: { action: "edit" } } }));
  return pi;
}

const grant = (row: string) => ({
  tool: "write",
  args: { path: { equals: `${row}.txt` } },
  row,
  max_calls: 1,
});

test("an unticked row is not granted, also in a fresh session, and the table is the report", async (t) => {
  const desk = await openDesk(t);
  const pi = await pasteIn(desk, ["ada", "bo", "茶碗"].map(grant));
  const card = await pi.answer("Untick rows");
  assert.match(card, /Changes: 3 rows\n[^]*2 \[x\] │ bo {5}│[^]*3 \[x\] │ 茶碗 {3}│[^]*Steps/);
  await pi.answer("4");
  assert.match(await pi.answer("2-3"), /numbers from 1 to 3/);
  await pi.answer("Tick rows");
  await pi.answer("3");
  desk.says(calls(write("ada.txt"), write("bo.txt"), write("茶碗.txt"), done("1")), calls(FINISH));
  const edited = await pi.answer("Approve and run in a fresh session");
  assert.match(edited, /Rows ticked: 2 of 3[^]*2 \[ \] │ bo[^]*with your edits/);
  await pi.notice(/Changes: 2 of 2 rows done[^]*2 done │ 茶碗[^]*State: completed/);
  assert.equal(await pi.status(), "plan: completed, 1 of 1 steps done, 2 of 2 rows done");
  assert.deepEqual(desk.files(), { "ada.txt": "new", "茶碗.txt": "new" });

  pi.type("/plan-table report.csv");
  await pi.notice(/The table is saved/);
  assert.match(desk.files()["report.csv"] ?? "", /\r\n"ada",.*"done"/);
  pi.type("/plan-table ada.txt");
  await pi.notice(/already exists/);
});

test("the person edits a value on the card, and then the values that the agent proposes", async (t) => {
  const desk = await openDesk(t);
  const pricing = (row: string) => ({ ...grant(row), enters: { Price: "ask" } });
  const pi = await pasteIn(desk, ["ada", "bo"].map(pricing));
  await pi.answer("Edit values");
  await pi.answer("1");
  await pi.answer("1\u202E3");
  desk.says(calls(["propose_values", { rows: [{ row: "bo", values: { Price: "10" } }] }]), {
    content: "There is no page.",
  });
  assert.match(await pi.answer("Approve and run here"), /ada +│ Price │ 1<U\+202E>3/);
  assert.match(await pi.answer("Edit values"), /Values to confirm: 1 row\n[^]*bo +│ Price │ 10/);
  const editor = await pi.dialog();
  assert.equal(editor.prefill, "10");
  editor.reply("11");
  await pi.answer("Confirm");
  await pi.settled();
  assert.match(desk.results().at(-1) ?? "", /confirmed[^]*"11"/);
});
