/** `countersign` with no command. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { until } from "../support/until.ts";
import { calls, openDesk } from "./desk.ts";
import { ANSWER, draft, END, look, openProject, run, write } from "./project.ts";

/** The line editor asks for bracketed paste each time that it starts to read. */
const READING = "\x1b[?2004h";
const pasted = (text: string) => `\x1b[200~${text}\x1b[201~`;
const UP = "\x1b[A";

describe("a conversation", { concurrency: 2 }, () => {
  test("needs a terminal", async (t) => {
    const { status, stdout, stderr } = await openDesk(t).run([]);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, /Usage: countersign/);
  });

  test("takes pasted lines, follows up on a warm layer, undoes, and keeps its history", async (t) => {
    const project = openProject(t, { ".gitignore": "build\n" });
    project.env.TERM = "xterm";
    const model = await project.script(
      draft(["b.txt"]),
      draft(["a.txt"]),
      calls(write("a.txt", "a\n"), run("mkdir build; echo still-warm > build/cache")),
      END,
      look("cat build/cache"),
      ANSWER,
      ANSWER,
      ANSWER,
    );
    const terminal = project.terminal(...model.flags);
    const type = (line: string) => terminal.reply(line, READING);
    await type(pasted("Write a file\nwith one letter"));
    await type("changes");
    await type(pasted("Not b.\nUse a.\nPlease."));
    await type("approve");
    assert.match(await type("What is cached?"), /To put the files back: \/undo/);
    assert.match(model.told(1), /Not b\.\s+Use a\.\s+Please\./);
    await type("/diff");
    assert.match(model.told(), /Write a file\s+with one letter[^]*All written[^]*still-warm/);
    assert.match(await type("/undo"), /│\+a/);
    await type(" And now?");
    await type("/nothing");
    assert.match(model.told(), /changes to "a\.txt" were undone/);
    assert.match(await type("/exit"), /there is no command \/nothing/);
    assert.equal((await terminal.ended()).status, 0);
    assert.deepEqual([project.has("a.txt"), project.has("build")], [false, false]);

    assert.equal(fs.statSync(join(project.sessions, "../history")).mode & 0o777, 0o600);
    const later = project.terminal(...model.flags);
    await later.reply(UP.repeat(5), READING);
    await later.until(READING);
    later.child.stdin.write("\x04");
    assert.equal((await later.ended()).status, 0);
    assert.match(model.told(), /What is cached\?/);
  });

  test("Ctrl-C and a failed run come back to its prompt", async (t) => {
    const project = openProject(t);
    project.env.TERM = "xterm";
    const model = await project.script(
      draft(["a.txt"]),
      { hang: true },
      calls(["fail", { reason: "It cannot be done" }]),
    );
    const terminal = project.terminal(...model.flags);
    const type = (line: string) => terminal.reply(line, READING);
    await type("Work");
    await terminal.until(READING);
    terminal.child.stdin.write("\x03");
    assert.match(await type("/resume"), /To go on: \/resume/);
    await type("approve");
    await until(() => model.requests.length === 2);
    terminal.child.stdin.write("\x03");
    assert.match(await type("/resume"), /To go on: \/resume/);
    // A paused run goes on with no second question.
    assert.match(await type("/exit"), /It cannot be done/);
    assert.equal((await terminal.ended()).status, 0);
  });

  test("in a plain terminal, lines that come together are one answer", async (t) => {
    const project = openProject(t);
    const model = await project.script(draft(["b.txt"]), draft(["a.txt"]));
    const terminal = project.terminal("run", "Work", ...model.flags);
    await terminal.reply("changes");
    await terminal.reply("Not b.\nUse a.\napprove", "What should change? ");
    await terminal.reply("leave");
    assert.equal((await terminal.ended()).status, 3);
    assert.match(model.told(), /Not b\.\s+Use a\.\s+approve/);
  });
});
