/** The table of changes: on the card, in review, as progress and in the report. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { type Call, calls, done, FINISH, openDesk, type Session } from "./desk.ts";

const WHICH = "or all)? ";

function planOf(allow: object[]): object {
  const steps = [{ id: "1", action: "Change each", allow }];
  return { title: "Changes", steps, memory: { ledger: { action: "change" } } };
}

/** Such a grant can be reviewed here, though no tool of the terminal's has a field to fill in. */
const pricing = (name: string, price: unknown) => ({
  tool: "write_file",
  args: { path: { equals: "prices.txt" } },
  context: { record: { named: name } },
  enters: { Price: price },
  from: { Price: "9.50" },
  row: name,
  max_calls: 1,
});

interface WithTable extends Session {
  table: { record: string; status: string; fields: { to: string }[] }[];
}
const summary = ({ table }: WithTable) =>
  table.map(({ record, status, fields }) => `${record} ${status} ${fields[0]?.to}`);

test("500 rows fit 80 columns, with wide characters aligned, hidden ones visible and nothing cut", async (t) => {
  const desk = openDesk(t);
  const names = Array.from({ length: 498 }, (_, at) => `Mug ${at}`);
  const allow = [
    pricing("青い茶碗".repeat(12), { equals: `${"long ".repeat(30)}end` }),
    { ...pricing("Red\u202Emug", { equals: "=1+1" }), also: ["Order: 17"] },
    ...names.map((name) => pricing(name, { equals: "12.50" })),
  ];
  desk.write("plan.json", JSON.stringify(planOf(allow)));
  const { stdout } = await desk.run(["table", "--plan", "plan.json"]);
  assert.match(stdout, /^Changes: 500 rows\n[^]*end\n[^]*Red<U\+202E>mug[^]*with it: Order: 17/);
  assert.match(stdout, /500 \[x\] │ Mug 497 +│ Price │ 9\.50 │ 12\.50\n$/);
  assert.equal(stdout.match(/[青い茶碗]/g)?.length, 48);
  const lines = stdout.replace(/[青い茶碗]/g, "##").split("\n");
  assert.ok(lines.every((line) => line.length <= 80));
  const ruled = lines.filter((line) => line.split("│").length === 5);
  assert.equal(new Set(ruled.map((line) => line.lastIndexOf("│"))).size, 1);

  const csv = await desk.run(["table", "--plan", "plan.json", "--csv"]);
  assert.equal(csv.stdout.trimEnd().split("\r\n").length, 501);
  assert.match(csv.stdout, /"Price","9\.50","'=1\+1","Order: 17"/);
  desk.write("plain.json", JSON.stringify(planOf([{ tool: "shell" }])));
  assert.match((await desk.run(["table", "--plan", "plain.json"])).stderr, /there is no table/);
});

test("an unticked row is not granted, and the others show as progress and in the report", async (t) => {
  const desk = openDesk(t);
  const names = ["ada", "bo", "cy"];
  const write = (name: string): Call => ["write_file", { path: `${name}.txt`, content: "hi" }];
  const model = await desk.model(calls(...names.map(write)), calls(done(), FINISH));
  const grant = (row: string) => ({
    tool: "write_file",
    args: { path: { equals: `${row}.txt` } },
    row,
    max_calls: 1,
  });
  const { id } = await desk.propose(planOf(names.map(grant)), ...model.flags);
  const program = desk.terminal("approve", id);
  assert.match(await program.reply("untick"), /Changes: 3 rows.*2 \[x\] │ bo.*Steps/);
  await program.reply("2-9", WHICH);
  assert.match(await program.reply("all", WHICH), /numbers from 1 to 3/);
  assert.match(await program.reply("approve"), /Rows ticked: 0 of 3/);
  assert.match(await program.reply("tick"), /every row is unticked/);
  await program.reply("1, 3", WHICH);
  assert.match(await program.reply("approve"), /Rows ticked: 2 of 3.*2 \[ \] │ bo/);
  const { status, text } = await program.ended();
  assert.equal(status, 0, text);
  assert.match(text, /row 1 of 2, done: ada.*completed.*Changes: 2 of 2 done.*2 done │ cy/);
  assert.deepEqual(desk.files(), { "ada.txt": "hi", "cy.txt": "hi" });
});

test("the person edits a value on the card, and then the values that the agent proposes", async (t) => {
  const desk = openDesk(t);
  const rows = ["Red mug", "Green mug"].map((row) => ({ row, values: { Price: "10" } }));
  const model = await desk.model(
    calls(["propose_values", { rows }]),
    calls(["fail", { reason: "There is no page" }]),
  );
  const allow = ["Blue mug", "Red mug", "Green mug"].map((name) => pricing(name, "ask"));
  const { id } = await desk.propose(planOf(allow), ...model.flags);
  const program = desk.terminal("approve", id);
  const set = async (row: string, value: string) => {
    const shown = await program.reply("set");
    await program.reply(row, WHICH);
    await program.reply(value, "“Price”: ");
    return shown;
  };
  await set("2", "1");
  await program.reply("undo");
  await set("1", "13");
  assert.match(await program.reply("approve"), /1 \[x\] │ Blue mug │ Price │ 9\.50 │ 13 approve/);
  assert.match(await set("1", "11"), /Values to confirm: 2 rows.*Red mug │ Price │ 9\.50 │ 10/);
  await program.reply("untick");
  await program.reply("2", WHICH);
  await program.reply("confirm");
  await program.reply("leave");
  await program.ended();
  assert.deepEqual(summary(await desk.json<WithTable>("show", id)).slice(0, 2), [
    "Blue mug pending 13",
    "Red mug pending 11",
  ]);
  assert.match((await desk.run(["table", id])).stdout, /3 skipped +│ Green mug/);
});

test("a replay takes the catalogue's kinds, and prints every reason by its name", async (t) => {
  const desk = openDesk(t);
  const click = { name: "click", effect: "write", free: ["ref"], kind: "press" };
  desk.write("tools.json", JSON.stringify([click]));
  const context = { control: { equals: "Delete" }, record: { named: "Blue mug" } };
  const plan = { ...planOf([{ tool: "click", context }]), sites: ["shop.example"] };
  desk.write("plan.json", JSON.stringify(plan));
  const lines = [
    { control: "More", signs: { element: "button", opens: true } },
    { control: "Delete", signs: { element: "button" }, record: [{ names: ["Red mug"] }] },
  ].map((seen) => ({ tool: "click", context: { url: "https://shop.example/", ...seen } }));
  const { stdout } = await desk.run(
    ["replay", "--tools", "tools.json", "--plan", "plan.json", "-"],
    lines.map((line) => JSON.stringify(line)).join("\n"),
  );
  assert.match(stdout, /"allow","reason":"look".*\n.*"deny","reason":"other-record"/);
});
