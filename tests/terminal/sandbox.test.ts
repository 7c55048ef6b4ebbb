/** Commands are judged by what they change, through the real program and the real sandbox. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { serve } from "../support/loopback.ts";
import { calls, done, FINISH, planned } from "./desk.ts";
import { draft, edit, END, look, openProject, run, uses, write } from "./project.ts";

const PAY = { "pay.sh": '#!/bin/sh\necho "paid $1" >> paid\n' };
const TEST = { "a.txt": "wrong\n", "test.sh": "#!/bin/sh\ncat a.txt; grep -q right a.txt\n" };
const amend = ["request_amendment", { reason: "It is needed" }] as [string, object];

/** A folder that git takes for a repository, and whose settings run a command. */
const trap = (folder: string, target: string) => ({
  [`${folder}/HEAD`]: "ref: refs/heads/main\n",
  [`${folder}/objects/keep`]: "",
  [`${folder}/refs/keep`]: "",
  [`${folder}/config`]: `[core]\nrepositoryformatversion = 0\nbare = false\nworktree = .\nfsmonitor = "touch ${target}; false"\n`,
});

describe("before approval", { concurrency: 2 }, () => {
  for (const enabled of [true, false]) {
    const where = enabled ? "in the sandbox" : "without the sandbox";
    test(`a cloned folder's git settings change nothing, ${where}`, async (t) => {
      const project = openProject(t, trap("vendor/r", "$HOME/ran ../../ran"));
      project.settings(`[sandbox]\nenabled = ${enabled}`);
      await project.ask(look("cd vendor/r && git status"));
      assert.deepEqual([project.has("../home/ran"), project.has("ran")], [false, false]);
    });

    test(`secrets and files outside do not reach the model, ${where}`, async (t) => {
      const project = openProject(t, { "a.txt": "KEY is in the environment\n" });
      project.write(".env", "KEY=quiet-value-one\n");
      project.write("../home/notes.txt", "quiet-value-two\n");
      fs.symlinkSync(
        join(project.env.HOME ?? "", "notes.txt"),
        join(project.workspace, "link.txt"),
      );
      project.git("remote", "add", "origin", "https://ada:quiet-value-three@git.example/r");
      project.env.SERVICE_TOKEN = "quiet-value-four";
      project.settings(`[sandbox]\nenabled = ${enabled}`);
      const lines = ["grep -r KEY .", "git config --list", "git remote -v", "cat link.txt"];
      const { told } = await project.ask(...[...lines, "cat l*.txt", "env"].map(look));
      assert.match(told(), /git\.example/);
      assert.doesNotMatch(told(), /quiet-value/);
    });
  }

  test("everyday reads run", async (t) => {
    const project = openProject(t, { "a.txt": "one two\n" });
    const lines = {
      "node --version": /\nv\d+\./,
      "ls *": /a\.txt/,
      "awk '{print $2 $1}' a.txt": /twoone/,
      "ls | xargs wc -l": /1 a\.txt/,
      "find . -name '*.txt' -exec wc -w {} +": /2 \.\/a\.txt/,
      "for f in *.txt; do echo saw-$f; done": /saw-a\.txt/,
      "git log --format=is-%s $(git merge-base HEAD main)": /is-first/,
    };
    const { told, text } = await project.ask(...Object.keys(lines).map(look));
    for (const printed of Object.values(lines)) assert.match(told(), printed);
    // The program's own look at git comes first.
    const asked = text.slice(text.indexOf("$ node --version"));
    assert.equal(asked.match(/exit 0/g)?.length, Object.keys(lines).length, text);
  });

  test("a rehearsed diff is on the card, and is applied with no model", async (t) => {
    const long = `    return old(${"argument, ".repeat(12)})\n`;
    const project = openProject(t, { "a.py": long, "b.py": "old\n" });
    const line = "sed -i s/old/new/ a.py b.py";
    const explained = { approach: "Rename it everywhere", findings: ["Two files use it"] };
    const model = await project.script(look(line), draft([], { apply: line }, explained));
    const { stdout } = await project.run(["plan", "Rename", ...model.flags]);
    assert.match(
      stdout,
      /Approach\n {2}\| Rename it everywhere\n\nFindings\n {2}\| - Two[^]*Steps/,
    );
    assert.ok(stdout.includes(`│+${long.replace("old", "new")}`), stdout);
    assert.equal(project.git("status", "--short"), "");
    const { id, revision } = await project.json("show", project.id());
    const approved = await project.run(["approve", id, revision]);
    assert.equal(approved.status, 0, approved.text);
    assert.equal(project.git("status", "--short"), "M a.py\n M b.py");
    assert.equal(model.requests.length, 2);

    project.git("checkout", ".");
    project.write("b.py", "mine\n");
    const again = await project.run(["clone", id, "--approve", revision]);
    assert.match(again.text, /Nothing was applied: b\.py changed after the plan was made/);
    assert.equal(project.git("status", "--short"), "M b.py");
  });
});

describe("what a command may change", { concurrency: 2 }, () => {
  test("git settings that the model wrote change nothing outside the plan", async (t) => {
    const project = openProject(t, { "src/a": "mine\n" });
    const files = Object.entries(trap("docs/r", "$HOME/ran ../../src/ran"));
    const writes = files.map(([path, content]) => write(path, content));
    const { status, text } = await project.approve(
      draft(["docs/**"]),
      calls(...writes, run("git -C docs/r status")),
      END,
    );
    assert.equal(status, 0, text);
    assert.equal(project.git("status", "--short"), "?? docs/");
    assert.equal(project.has("../home/ran"), false);
  });

  test("a file named like a flag does not turn a read into a write", async (t) => {
    const project = openProject(t, { "src/a": "one\n" });
    const line = "cd notes && sed -n 2p *.md ../src/a";
    const { told } = await project.approve(
      draft(["notes/*.md"]),
      calls(write("notes/-i.md", "x\n"), run(line)),
      END,
    );
    assert.equal(project.git("status", "--short"), "?? notes/");
    assert.match(told(), /Refused.*src\/a/);
  });

  test("sed changes only the files on the card", async (t) => {
    const project = openProject(t, { "a.txt": "old\n", "b.txt": "old\n" });
    project.write("../outside.txt", "old\n");
    const { card } = await project.approve(
      draft([], { uses: [uses("sed -i", { times: 9, changes: ["a.txt"] })] }),
      calls(run("sed -i s/old/new/ ../outside.txt"), run("sed -i '1e touch made ../made' a.txt")),
      calls(run("sed -i s/old/both/ a.txt b.txt"), run("sed -i s/old/new/ a.txt")),
      END,
    );
    assert.match(card, /sed -i.*“a\.txt”/);
    assert.equal(project.git("status", "--short"), "M a.txt");
    assert.deepEqual([project.read("a.txt"), project.read("../outside.txt")], ["new\n", "old\n"]);
    assert.equal(project.has("../made"), false);
  });

  test("a commit may be spelt as people spell it, and a push only as approved", async (t) => {
    const project = openProject(t, { "a.txt": "1\n" });
    project.git("init", "-q", "--bare", "../remote.git");
    project.git("remote", "add", "origin", "../remote.git");
    project.git("push", "-q", "origin", "main", "main:release");
    const push = "git push origin main";
    const commits = [uses("git add", { times: 2 }), uses("git commit", { times: 2 })];
    const { card, text, status } = await project.approve(
      draft(["a.txt"], { uses: [...commits, uses(push, { reaches: ["../remote.git"] })] }),
      calls(write("a.txt", "2\n"), run("git add -A && git commit -m second")),
      calls(write("a.txt", "3\n"), run("git add a.txt")),
      calls(run("git commit -F - <<'END'\nthird\n\nWith a body.\nEND")),
      calls(run("git push --force origin main :release")),
      calls(run(push)),
      END,
    );
    assert.equal(status, 0, text);
    assert.match(card, /“git push origin main”, once/);
    assert.match(text, /refused run “git push --force/);
    const remote = (...args: string[]) => project.git("-C", "../remote.git", ...args);
    assert.equal(remote("log", "--format=%s", "main"), "third\nsecond\nfirst");
    assert.equal(remote("log", "--format=%s", "release"), "first");

    const undone = await project.run(["undo"]);
    assert.match(undone.text, /\.git stays.*does not take back a push/);
    assert.equal(project.git("status", "--short"), "M a.txt");
    assert.equal(project.git("fsck", "--no-dangling"), "");
  });

  test("each command of a line counts", async (t) => {
    const project = openProject(t, PAY);
    const { text } = await project.approve(
      draft([], { uses: [uses("./pay.sh", { changes: ["paid"] })] }),
      calls(run("./pay.sh a; ./pay.sh b; ./pay.sh c")),
      calls(run("./pay.sh d")),
      END,
    );
    assert.match(text, /refused run “\.\/pay\.sh a; /);
    assert.equal(project.read("paid"), "paid d\n");
  });

  test("quotes and redirections make no new command for a ledger row", async (t) => {
    const project = openProject(t, PAY);
    const allow = [{ tool: "shell", args: { command: { command: "./pay.sh" } } }];
    const memory = { ledger: { action: "pay", expected: 1 } };
    const steps = [{ id: "1", action: "Pay", allow }];
    const pay = (line: string) => calls(run(line, { ledger_row: "a" }));
    const model = await project.script(
      ...["./pay.sh a", "./pay.sh 'a'", './pay.sh  "a" 2>&1'].map(pay),
      calls(["update_ledger", { status: "processed" }], done(), FINISH),
    );
    const { id, revision } = await project.propose({ title: "Pay", steps, memory }, ...model.flags);
    const { text } = await project.run(["approve", id, revision]);
    assert.equal(project.read("paid"), "paid a\n", text);
    assert.equal(text.match(/refused run/g)?.length, 2, text);
  });

  test("a lost call is not repeated unasked in another spelling", async (t) => {
    const pay = '#!/bin/sh\necho "paid $1" >> ../bank/paid; echo begun; sleep 600\n';
    const project = openProject(t, { "pay.sh": pay });
    project.write("../bank/paid", "");
    const model = await project.script(
      draft([], { uses: [uses("./pay.sh a", { times: 3, reaches: ["../bank"] })] }),
      calls(run("./pay.sh a")),
      calls(run("./pay.sh 'a' 2>&1")),
    );
    const terminal = project.terminal("run", "Pay", ...model.flags);
    await terminal.reply("approve");
    await terminal.until("| begun");
    terminal.child.stdin.write("\x03");
    assert.match(await terminal.reply("resume"), /may or may not have happened/);
    assert.match(await terminal.reply("leave"), /The run needs you run “\.\/pay\.sh 'a' 2>&1”/);
    await terminal.ended();
    assert.equal(project.read("../bank/paid"), "paid a\n");
  });

  test("a command reaches only its own hosts, and the model is told of the others", async (t) => {
    const project = openProject(t);
    const asked: string[] = [];
    const [granted, other] = await Promise.all(
      ["granted", "other"].map(async (name) => {
        const server = await serve((_, response) => response.end(String(asked.push(name))));
        t.after(() => server.close());
        return new URL(server.origin).host;
      }),
    );
    const line = `curl -s --noproxy '' http://${granted}/ http://${other}/`;
    const { told } = await project.approve(
      draft([], { uses: [uses(line, { reaches: [granted] })] }),
      calls(run(line)),
      END,
    );
    assert.deepEqual(asked, ["granted"]);
    assert.ok(told().includes(`not allowed to reach ${other}`), told());
  });

  test("a command that is stopped changes nothing, and the model is told", async (t) => {
    const project = openProject(t);
    const model = await project.script(
      draft(["a.txt"]),
      calls(run("touch a.txt; echo beg''un; sleep 600")),
      END,
    );
    const terminal = project.terminal("run", "Work", ...model.flags);
    await terminal.reply("approve");
    await terminal.until("| begun");
    terminal.child.stdin.write("\x03");
    assert.match(await terminal.reply("resume"), /stopped .*interrupted/);
    assert.equal((await terminal.ended()).status, 0);
    assert.equal(project.has("a.txt"), false);
    assert.match(model.told(), /It was stopped, because .*It changed nothing/);
  });

  test("what the person changes while a command runs is kept", async (t) => {
    const project = openProject(t, { "a.txt": "old\n" });
    project.write("../signals/ready", "");
    project.write(
      "work.sh",
      "echo new | tee a.txt b.txt; until [ -e ../signals/go ]; do sleep 0.02; done",
    );
    const model = await project.script(
      draft(["*.txt"], { uses: [uses("sh work.sh", { reaches: ["../signals"] })] }),
      calls(run("sh work.sh")),
      END,
    );
    const terminal = project.terminal("run", "Work", ...model.flags);
    await terminal.reply("approve");
    await terminal.until("| new");
    project.write("a.txt", "mine\n");
    project.write("../signals/go", "");
    await terminal.ended();
    assert.deepEqual([project.read("a.txt"), project.has("b.txt")], ["mine\n", false]);
    assert.match(model.told(), /The person changed a\.txt while it ran/);
  });

  test("an approval given with the sandbox holds only with it, and looking voids nothing", async (t) => {
    const project = openProject(t);
    const steps = [
      { id: "1", action: "Touch", calls: [{ tool: "shell", args: { command: "touch a" } }] },
    ];
    const { id, revision } = await project.propose({
      title: "Touch",
      steps,
      schedule: { kind: "calendar", cron: "0 7 29 2 *", zone: "UTC", until: "2099-01-01T00:00" },
    });
    await project.run(["approve", id, revision]);
    project.settings("[sandbox]\nenabled = false");
    const runNow = () => project.run(["run-now", id, "--approve", revision]);
    assert.match((await runNow()).text, /sandbox.*Nothing was changed/);
    assert.equal((await project.json("pause", id)).phase, "paused");
    project.write(".countersign.toml", "[sandbox]\nenabled = true");
    assert.equal((await project.json("resume", id, "--approve", revision)).phase, "scheduled");
    assert.deepEqual([(await runNow()).status, project.has("a")], [0, true]);
  });

  test("without bubblewrap, it says why once, and the card says so too", async (t) => {
    const project = openProject(t);
    project.env.PATH = "/nowhere";
    const model = await project.script(draft([], { uses: [uses("./pay.sh")] }));
    const { stdout, stderr } = await project.run(["plan", "Pay", ...model.flags]);
    assert.equal(stderr.match(/without a sandbox.*bwrap/g)?.length, 1, stderr);
    assert.match(stdout, /not confined/);
  });
});

describe("the loop of edit, test and mend", { concurrency: 2 }, () => {
  test("a check behind a pipe does not pass while the tests fail", async (t) => {
    const project = openProject(t, TEST);
    const { told, text, status } = await project.approve(
      draft(["a.txt"], { check: { command: "./test.sh 2>&1 | tail -5" } }),
      END,
      calls(edit("a.txt", "wrong", "right")),
      END,
    );
    assert.match(told(2), /Refused/);
    assert.match(text, /\| wrong exit 1 changed a\.txt .*│-wrong │\+right .*\| right exit 0/);
    assert.equal(status, 0, text);
  });

  test("a variable before a command, and a bare folder's name, both work", async (t) => {
    const project = openProject(t, { "test.sh": 'echo "CI is $CI"\n', "src/b.py": "" });
    const step = { uses: [uses("CI=1 sh test.sh"), { tool: "write_file", target: "src" }] };
    const { text } = await project.approve(
      draft([], step),
      calls(write("src/a.py", "1\n"), run("CI=1 sh test.sh")),
      END,
    );
    assert.match(text, /\| CI is 1 exit 0/);
    assert.equal(project.read("src/a.py"), "1\n");
  });

  test("tests run in the step that edits, and edits in the step that tests", async (t) => {
    const project = openProject(t, TEST);
    const steps = [
      { action: "Fix the code", uses: [{ tool: "edit_file", target: "a.txt" }] },
      { action: "Run the tests", uses: [uses("./test.sh")] },
    ];
    const { text, status } = await project.approve(
      planned({ kind: "act", title: "Fix", steps }),
      calls(run("./test.sh")),
      calls(edit("a.txt", "wrong", "rihgt"), done("1"), run("./test.sh")),
      calls(edit("a.txt", "rihgt", "right"), run("./test.sh"), done("2"), FINISH),
    );
    assert.equal(status, 0, text);
    assert.doesNotMatch(text, /refused/);
    assert.equal(project.read("a.txt"), "right\n");
  });

  for (const first of [edit("b.txt", "0", "1"), run("echo 1 > b.txt")]) {
    test(`an amendment after ${first[0]} puts the file in the plan`, async (t) => {
      const project = openProject(t, { "b.txt": "0\n" });
      const more = [1, 2, 3, 4].map((count) => edit("b.txt", `${count}`, `${count + 1}`));
      const model = await project.script(
        draft(["a.txt"]),
        calls(first),
        calls(amend),
        calls(...more),
        END,
      );
      const terminal = project.terminal("run", "Work", ...model.flags);
      await terminal.reply("approve");
      const question = await terminal.until("leave? ");
      assert.match(
        question,
        /refused .*b\.txt.*plan (does not allow it|allows)\. .*The run needs you/,
      );
      assert.match(question, /this is the diff changed b\.txt │@@ -1 \+1 @@ │-0 │\+1 /);
      assert.doesNotMatch(question, /you may|ask for an amendment/);
      assert.equal(project.read("b.txt"), "0\n");
      terminal.child.stdin.write("approve\n");
      assert.equal((await terminal.ended()).status, 0);
      assert.equal(project.read("b.txt"), "5\n");
    });
  }
});
