/** What the person sees of a run, undoing it, and the project's instructions. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { until } from "../support/until.ts";
import { calls, openDesk, shell } from "./desk.ts";
import { ANSWER, draft, edit, END, openProject, run, write } from "./project.ts";

const ESCAPE = "\x1b";

describe("seeing and undoing the work", { concurrency: 2 }, () => {
  test("words, diffs and output come in order, and undo puts the files back", async (t) => {
    const project = openProject(t, { "a.txt": "one\n", "old/b.txt": "gone\n" });
    const { text, status } = await project.approve(
      draft(["**"]),
      { content: "I will edit it first.", ...calls(edit("a.txt", "one", "two")) },
      calls(run("rm -r old; echo three > a.txt; seq 100; exit 7"), write("new/c.txt", "c\n")),
      END,
    );
    assert.equal(status, 0, text);
    assert.match(text, /» I will edit it first\. changed a\.txt │@@ -1 \+1 @@ │-one │\+two \$ rm/);
    assert.match(text, /\| 20 … 60 lines left out \| 81 .* \| 100 exit 7 changed a\.txt/);
    assert.match(text, /All that it changed changed a\.txt │@@ -1 \+1 @@ │-one │\+three added/);
    assert.match(text, new RegExp(`countersign undo ${project.id()}`));
    assert.match((await project.run(["changes"])).stdout, /deleted {2}old\/b\.txt/);

    project.write("a.txt", "mine\n");
    const refused = await project.run(["undo", project.id()]);
    assert.match(refused.stderr, /nothing was undone: a\.txt changed after/);
    assert.deepEqual([refused.status, project.has("new/c.txt")], [1, true]);
    project.write("a.txt", "three\n");
    assert.match((await project.run(["undo"])).stdout, /Put back 3 files/);
    assert.deepEqual([project.git("status", "--short"), project.has("new")], ["", false]);
    assert.match((await project.run(["undo"])).stderr, /no session has changes/);
  });

  for (const noColour of ["", "1"]) {
    test(`text stays inert with NO_COLOR=${noColour}`, async (t) => {
      const project = openProject(t);
      Object.assign(project.env, { TERM: "xterm", NO_COLOR: noColour });
      const { stdout } = await project.approve(
        draft(["a.txt"]),
        { content: `${ESCAPE}[2J`, ...calls(run("printf '\\033[2J\\n' | tee a.txt")) },
        END,
      );
      assert.equal(stdout.match(/<U\+001B>\[2J/g)?.length, 4, stdout);
      assert.equal(stdout.includes(`${ESCAPE}[2J`), false);
      assert.equal(stdout.includes(`${ESCAPE}[32m    │+`), noColour === "");
      assert.equal(stdout.includes(ESCAPE), noColour === "");
    });
  }

  for (const victims of ["the agent", "the agent and its renamer"]) {
    test(`changes are whole or absent after a kill of ${victims}`, async (t) => {
      const desk = openDesk(t);
      const steps = [{ id: "1", action: "Make", calls: [shell("touch $(seq -f f%g 300)")] }];
      const { id, revision } = await desk.propose({ title: "Make", steps });
      const names = () => fs.readdirSync(desk.workspace);
      const watcher = fs.watch(desk.workspace);
      const { child, ended } = desk.headless("approve", id, revision);
      await new Promise((resolve) =>
        watcher.on("change", (_, name) => String(name).startsWith("f") && resolve(name)),
      );
      watcher.close();
      const list = `/proc/${child.pid}/task/${child.pid}/children`;
      const renamers =
        victims === "the agent" || !fs.existsSync(list) ? "" : fs.readFileSync(list, "utf8");
      child.kill("SIGKILL");
      for (const pid of renamers.match(/\d+/g) ?? []) {
        try {
          process.kill(Number(pid), "SIGKILL");
        } catch (error) {
          assert.equal((error as NodeJS.ErrnoException).code, "ESRCH");
        }
      }
      await ended();
      if (victims !== "the agent") await desk.run(["list"]);
      await until(() => names().length === 300 && names().every((name) => name.startsWith("f")));
      assert.match((await desk.run(["undo"])).stdout, /Put back 300 files/);
      assert.deepEqual(names(), []);
    });
  }
});

describe("the project's instructions", { concurrency: 2 }, () => {
  test("reach the planner and the executing model whole, and each text once", async (t) => {
    const rules = Array.from({ length: 300 }, (_, at) => `Rule ${at} is kept.`).join("\n");
    const project = openProject(t, { "AGENTS.md": rules });
    project.write("CLAUDE.md", Buffer.from("\ufeffUse tabs é.\r\nAlways.\r\n", "utf16le"));
    const { told } = await project.approve(draft(["a.txt"]), END);
    for (const request of [told(0), told(1)]) {
      assert.equal(request.split(rules).length, 2);
      assert.ok(request.includes("\nUse tabs é.\nAlways."));
    }
  });

  test("come from the folders above, up to the repository's top, and not through a link out", async (t) => {
    const desk = openDesk(t);
    desk.write("../.git/HEAD", "");
    desk.write("../AGENTS.md", "From the top.");
    desk.write("../CLAUDE.md", "\ufeffFrom the top.\r\n");
    desk.write(".env", "quiet-value");
    fs.symlinkSync(".env", join(desk.workspace, "CLAUDE.md"));
    const model = await desk.model(ANSWER);
    const { stderr } = await desk.run(["run", "Look", ...model.flags]);
    assert.match(stderr, /^CLAUDE\.md is not read, because it is a link/m);
    const sent = JSON.stringify(model.requests[0]?.body);
    assert.equal(sent.split("From the top.").length, 2);
    assert.doesNotMatch(sent, /quiet-value/);
  });

  test("are refused in an encoding that would garble them", async (t) => {
    const desk = openDesk(t);
    desk.write("AGENTS.md", Buffer.from("Écrivez en français.", "latin1"));
    const { status, stderr } = await desk.run(["run", "Look", ...(await desk.model()).flags]);
    assert.match(stderr, /AGENTS\.md: it is not UTF-8 or UTF-16 text; save it as UTF-8/);
    assert.equal(status, 1);
  });

  test("are refused past their limit, before any model is asked", async (t) => {
    const desk = openDesk(t);
    desk.write("AGENTS.md", "x".repeat(64 * 1024 + 1));
    const model = await desk.model();
    const { status, stderr } = await desk.run(["run", "Look", ...model.flags]);
    assert.match(stderr, /AGENTS\.md are larger than the limit of 64 KiB/);
    assert.deepEqual([status, model.requests.length], [1, 0]);
  });
});
