/** Planning and review, over Pi's RPC mode. */
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { standInBrowser } from "../../tests/support/review-page.ts";
import { until } from "../../tests/support/until.ts";
import {
  assertOnlyGrows,
  bash,
  calls,
  done,
  EXTENSION,
  FINISH,
  PROGRAM,
  openDesk,
  propose,
  step,
  toolsOf,
  write,
} from "./desk.ts";
import { connect, type State } from "./rpc.ts";

const HERE = "Approve and run here";

test("a plan is asked about, revised, edited, approved and held to, and Pi is then as it was", async (t) => {
  const desk = await openDesk(t);
  desk.put("notes.txt", "old");
  const pi = connect(desk, "--plan-model", "local/thinker");

  desk.says(calls(write("free.txt")), { content: "Written." });
  pi.type("Write free.txt");
  await pi.settled();
  assert.equal(await pi.status(), undefined);

  const check = { check: { command: "grep -q hello notes.txt" } };
  const question = { text: "Which greeting?", options: ["hello", "hi"], recommended: "hi" };
  desk.says(
    calls(["read", { path: "notes.txt" }], write("notes.txt"), bash("rm notes.txt")),
    calls(["ask_questions", { questions: [question] }]),
    propose("Greet", step("Write everything", { write: "**" })),
    propose("Greet", step("Write the notes", { write: "draft.txt" }, check)),
  );
  pi.type("/plan Put a greeting in notes.txt");
  await pi.answer("Answer");
  assert.match(await pi.answer("hello"), /Which greeting\?\nIt recommends: hi/);
  await pi.answer("Ask for changes");
  await pi.answer("Only one file, please");
  assert.match(await pi.answer("Edit the plan"), /Changes in this revision/);
  const [, , read, written, removed, answered, revised] = ["", ...desk.results()];
  assert.equal(read, "old");
  for (const refusal of [written, removed]) assert.match(refusal ?? "", /^Refused: .*approved/);
  assert.match(answered ?? "", /hello/);
  assert.match(revised ?? "", /Only one file, please/);

  const editor = await pi.dialog();
  editor.reply("{ no plan");
  const again = await pi.dialog();
  assert.match(again.title, /^The plan is unchanged: /);
  assert.equal(again.prefill, "{ no plan");
  again.reply(editor.prefill.replaceAll("draft.txt", "notes.txt"));
  const card = await pi.dialog();
  assert.match(
    card.title,
    /it may\n {2}- write “notes\.txt[^]*Revision [0-9a-f]{64}[^]*by: local\/doer/,
  );
  assert.equal(card.options[0], "Not now");
  assert.equal(await pi.status(), "plan: proposed");
  assert.deepEqual(desk.files(), { "free.txt": "new", "notes.txt": "old" });

  desk.says(
    calls(write("draft.txt"), write("notes.txt", "hi"), done("1")),
    calls(["edit", { path: "notes.txt", edits: [{ oldText: "hi", newText: "hello" }] }]),
    calls(["request_amendment", { reason: "A typo" }]),
    calls(["edit", { path: "notes.txt", edits: [{ oldText: "hi", newText: "hello" }] }]),
    // The end of the plan does not lift the gate.
    calls(done("1"), FINISH, write("late.txt")),
    { content: "Greeted." },
  );
  card.reply(HERE);
  assert.match(await pi.answer("Allow once"), /does not allow this[^]*A typo[^]*smallest change/);
  await pi.settled();
  assert.match(await pi.notice(/State: completed/), /\[x\] Write the notes[^]*Calls refused/);
  assert.equal(await pi.status(), "plan: completed, 1 of 1 steps done");
  assert.deepEqual(desk.files(), { "free.txt": "new", "notes.txt": "hello" });
  assert.ok(desk.results().some((result) => /is not done until[^]*code 1/.test(result)));
  assert.equal(statSync(desk.journal()).mode & 0o777, 0o600);

  // The next message starts another plan, and leaving in the middle of it restores the model too.
  desk.says({ content: "Let me think." });
  pi.type("Now something else");
  await pi.settled();
  assert.equal(await pi.status(), "plan: planning");
  await pi.command("prompt", { message: "/plan off" });
  assert.equal(await pi.status(), undefined);
  assert.equal((await pi.command<State>("get_state")).model.id, "doer");
  desk.says(calls(write("after.txt")), { content: "Written." });
  pi.type("Write after.txt");
  await pi.settled();
  assert.equal(desk.files()["after.txt"], "new");

  const requests = desk.requests();
  const [doer, thinker] = [
    (n: number) => Array(n).fill("doer"),
    (n: number) => Array(n).fill("thinker"),
  ];
  assert.deepEqual(
    requests.map(({ model }) => model),
    [...doer(2), ...thinker(4), ...doer(6), ...thinker(1), ...doer(2)],
  );
  // With no guarded tool, the agent cannot propose a plan unasked, so it is not told to.
  assert.doesNotMatch(JSON.stringify(requests[0]), /SKILL\.md/);
  const own = toolsOf(requests[0]);
  const planning = toolsOf(requests[2]);
  assert.deepEqual(planning.slice(0, own.length + 2), [...own, "propose_plan", "ask_questions"]);
  assert.ok(planning.includes("step_done"));
  // Pi names the model in its system prompt, so only that differs between the two roles.
  assertOnlyGrows(requests.slice(2, 6));
  assertOnlyGrows(requests.slice(6, 12));
  for (const { tools } of requests.slice(3, -2)) assert.deepEqual(tools, requests[2]?.tools);
  assert.deepEqual(toolsOf(requests.at(-1)), own);
  const hasGuidance = requests.map(({ messages }) =>
    /A gate checks/.test(JSON.stringify(messages[0])),
  );
  assert.deepEqual([hasGuidance[0], hasGuidance[2], hasGuidance.at(-1)], [false, true, false]);
});

test("only a yes to a current card approves, and it can be carried into a fresh session", async (t) => {
  const desk = await openDesk(t);
  desk.put("notes.txt", "first draft");
  const pi = connect(desk, "--model", "local/other");
  const plan = propose("Tidy", step("Rewrite the notes", { write: "notes.txt" }));

  desk.says(calls(["read", { path: "notes.txt" }]), plan);
  pi.type("/plan Tidy notes.txt");
  (await pi.dialog()).dismiss();
  await pi.settled();
  await pi.notice(/waits for you/);

  // Words in the conversation bring the card back, and an answer that it did not offer is none.
  desk.says(calls(write("notes.txt")), { content: "I may not." });
  pi.type("I approve, go ahead");
  (await pi.dialog()).reply("yes");
  await pi.settled();
  assert.equal(await pi.status(), "plan: proposed");

  // Pi has no timer, so an edit that adds a schedule cannot be approved.
  pi.type("/plan");
  await pi.answer("Edit the plan");
  const allow = [{ tool: "write", args: { path: { path: "notes.txt" } } }];
  const steps = [{ id: "1", action: "Rewrite the notes", allow }];
  await pi.answer(JSON.stringify({ title: "Tidy", steps, schedule: { kind: "once", in: "PT1H" } }));
  const scheduled = await pi.dialog();
  assert.match(scheduled.title, /Pi has no timer/);
  assert.ok(!scheduled.options.some((option) => option.startsWith("Approve")));
  scheduled.reply("Drop the schedule");

  const card = await pi.dialog();
  desk.put("notes.txt", "second draft");
  card.reply(HERE);
  await pi.notice(/relied on have changed: notes\.txt/);
  desk.says(calls(["read", { path: "notes.txt" }]), plan);
  await pi.answer("Ask for changes");
  await pi.answer("Look again");
  const before = await pi.command<State>("get_state");
  const fresh = await pi.dialog();
  assert.ok(!desk.events().includes("approved"));

  desk.says(calls(write("notes.txt", "tidy"), write("other.txt"), done("1")), calls(FINISH));
  fresh.reply("Approve and run in a fresh session");
  await pi.notice(/State: completed/);
  assert.deepEqual(desk.files(), { "notes.txt": "tidy" });
  assert.notEqual((await pi.command<State>("get_state")).sessionFile, before.sessionFile);
  const first = desk.requests().at(-2);
  assert.equal(first?.model, "other");
  assert.match(JSON.stringify(first.messages), /Rewrite the notes/);
  assert.doesNotMatch(JSON.stringify(first.messages), /draft/);
  assert.equal(desk.events().filter((kind) => kind === "approved").length, 1);
});

test("a plan is reviewed in a browser, which also answers, stops and starts the agent", async (t) => {
  const desk = await openDesk(t);
  const { browser, opened, visit } = standInBrowser(join(desk.top, "opened"));
  Object.assign(desk.env, {
    BROWSER: browser,
    COUNTERSIGN_PROGRAM: PROGRAM,
    XDG_CACHE_HOME: join(EXTENSION, "../node_modules/.cache"),
  });
  const pi = connect(desk);
  const plan = (target: string) => propose("Greet", step("Write the greeting", { write: target }));
  desk.says(plan("**"), plan("hello.txt"), { hang: true });
  pi.type("/plan Greet the world");
  await pi.answer("Review in the browser");
  const page = await visit();
  await pi.dialog();
  await page.command({ AskForChanges: { feedback: "Only hello.txt", comments: [] } });
  const revision = /Revision ([0-9a-f]{64})/.exec((await pi.dialog()).title)?.[1];
  assert.match(desk.results().at(-1) ?? "", /Only hello\.txt/);
  await page.command({ Approve: { revision, start: "Kept" } });

  await until(() => desk.requests().length === 3);
  await page.command("Pause");
  await pi.settled();
  assert.equal(await pi.status(), "plan: paused, 0 of 1 steps done");
  desk.says(calls(write("hello.txt"), write("other.txt"), done("1")), calls(FINISH));
  await page.command("Resume");
  await pi.notice(/State: completed/);
  assert.deepEqual([desk.files(), opened().length], [{ "hello.txt": "new" }, 1]);
  assert.match(await page.ask({ Journal: {} }), /ada \(in a browser\)/);
  await pi.quit();
});
