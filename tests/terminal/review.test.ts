/** Deciding in the terminal on a session that another program carries out. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { openDesk } from "./desk.ts";
import { giveToHost, writing } from "./hosted.ts";

test("another program's session is decided on, and never run or kept locked", async (t) => {
  const desk = openDesk(t);
  assert.match((await desk.run(["review"])).text, /no session in .* waits for you/);
  const { id, revision } = await desk.propose(writing("a.txt"));
  giveToHost(desk, id);
  const headless = await desk.run(["review"]);
  assert.equal(headless.status, 3);
  assert.match(headless.text, /a\.txt.*Carried out by claude.*Approval needs a person/);

  // While one person reads the card, an edit is stored from elsewhere.
  const reader = desk.terminal("review");
  assert.doesNotMatch(await reader.until("leave? "), /critique|options/);
  desk.env.EDITOR = "sed -i s/a.txt/b.txt/g";
  const editing = desk.terminal("resume", id);
  await editing.reply("edit");
  await editing.reply("leave");
  assert.equal((await editing.ended()).status, 3);
  assert.equal((await desk.run(["approve", id, revision])).status, 1);
  reader.child.stdin.write("approve\n");
  assert.match(await reader.reply("approve"), /changed while you were reading.*b\.txt/);
  const approved = await reader.ended();
  assert.equal(approved.status, 0);
  assert.match(approved.text, /It goes on in claude/);

  const paused = await desk.json("pause", id);
  assert.equal(paused.phase, "paused");
  assert.equal((await desk.json("resume", id, "--approve", paused.revision)).phase, "running");
  const copy = await desk.json("clone", id);
  giveToHost(desk, copy.id);
  assert.equal((await desk.json("approve", copy.id, copy.revision)).phase, "running");
  assert.deepEqual(desk.files(), {});

  // A clone is the terminal's own, and there `review` is `resume`.
  await desk.json("clone", id);
  const own = desk.terminal("review");
  await own.reply("approve");
  assert.equal((await own.ended()).status, 0);
  assert.deepEqual(desk.files(), { "b.txt": "hello" });
});
