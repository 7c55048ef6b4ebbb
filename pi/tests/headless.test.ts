/** Print and JSON modes, and the package as it is installed. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bash, calls, done, EXTENSION, FINISH, openDesk, propose, step, write } from "./desk.ts";
import { connect } from "./rpc.ts";

const PLAN = propose("Greet", step("Write the greeting", { write: "hello.txt" }));

test("print and JSON modes plan and never approve, and /plans finds what they left", async (t) => {
  const desk = await openDesk(t);
  desk.says(PLAN, calls(write("hello.txt")), { content: "I may not." });
  const printed = await desk.run(["-p", "/plan Greet the world", "/plan", "Approve and run here"]);
  assert.equal(printed.status, 0, printed.stderr);
  assert.match(printed.stderr, /Plan: Greet[^]*Revision [0-9a-f]{64}[^]*approve nothing/);
  const [id = ""] = desk.ids();

  const question = { text: "In which language?", options: [], recommended: "English" };
  desk.says(calls(write("hello.txt")), calls(["ask_questions", { questions: [question] }]));
  const json = await desk.run(["--mode", "json", "/plan", "Greet the moon"]);
  assert.match(json.stderr, /In which language\?/);
  const lines = json.stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as { type: string });
  assert.equal(lines.filter(({ type }) => type === "tool_execution_end").length, 2);
  assert.deepEqual(desk.files(), {});
  assert.ok(!desk.ids().some((each) => desk.events(each).includes("approved")));

  const pi = connect(desk);
  pi.type("/plans");
  const list = await pi.dialog();
  assert.match(
    list.options.join("\n"),
    /^\S+ {2}questions {2}Greet the moon\n\S+ {2}proposed {2}Greet$/,
  );
  list.reply(`${id}  proposed  Greet`);
  desk.says({ content: "Later." });
  await pi.answer("Approve and run here");
  await pi.settled();
  await pi.quit();

  // Nor do they resume what a person approved.
  desk.says(calls(write("hello.txt"), done("1"), FINISH), { content: "I may not." });
  await desk.run(["--mode", "json", "--continue", "/plan", "Go on"]);
  assert.match(desk.results()[0] ?? "", /^Refused: .*paused/);
  assert.deepEqual(desk.files(), {});
});

test("the tarball works outside the checkout, and refuses changes once its component is damaged", async (t) => {
  const desk = await openDesk(t);
  const pack = ["pack", "--ignore-scripts", "--silent", "--pack-destination", desk.top];
  const tarball = execFileSync("npm", pack, { cwd: EXTENSION, encoding: "utf8" }).trim();
  execFileSync("tar", ["-xzf", tarball], { cwd: desk.top });
  const installed = join(desk.top, "package");

  desk.says(PLAN);
  const whole = await desk.run(
    ["--plan-model", "local/absent", "-p", "/plan Greet the world"],
    installed,
  );
  assert.match(whole.stderr, /no model local\/absent that it can use, so local\/doer stays/);
  assert.match(whole.stderr, /it may\n {2}- write “hello\.txt”/);

  writeFileSync(join(installed, "countersign/component/countersign.core.wasm"), "not WebAssembly");
  desk.put("notes.txt", "old");
  desk.says(calls(write("notes.txt"), bash("rm notes.txt"), ["read", { path: "notes.txt" }]), {
    content: "I may not.",
  });
  const broken = await desk.run(["-p", "/plan Change the notes", "Change the notes"], installed);
  assert.match(broken.stderr, /component did not load, so every change is refused/);
  assert.deepEqual(
    desk.results().map((result) => /did not load/.test(result) || result),
    [true, true, "old"],
  );
  assert.deepEqual(desk.files(), { "notes.txt": "old" });
});
