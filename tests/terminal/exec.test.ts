/** `countersign exec`. What the sandbox confines is tested in crates/sandbox. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { openDesk } from "./desk.ts";

const onLinux = { skip: process.platform !== "linux" };

interface Report {
  outcome: string;
  changed: { id: string; files: object[] } | null;
}

test("output is masked and inert, and the status is the command's", onLinux, async (t) => {
  const desk = openDesk(t);
  desk.write(".env", "KEY=hunter2\n");
  const line = `cat .env; printf 'hunter2 ghp_%030d \\033[2J\\n' 1
    echo '-----BEGIN PRIVATE KEY-----'; sleep 0.1; echo MC4CAQAw; echo '-----END PRIVATE KEY-----'; exit 7`;
  const { status, stdout } = await desk.run(["exec", "--", line]);
  assert.deepEqual([status, stdout], [7, "[hidden] [masked] <U+001B>[2J\n-----BEGIN [masked]\n"]);
  assert.equal((await desk.run(["exec", "--", "echo", "a  $b"])).stdout, "a  $b\n");
});

test("changes are applied only if --changes covers them all", onLinux, async (t) => {
  const desk = openDesk(t);
  const before = { ".gitignore": "dist\n", "src/a": "old\n", b: "old\n" };
  Object.entries(before).forEach(([path, text]) => desk.write(path, text));
  const refusals: [string[], string, RegExp][] = [
    [[], "rm b", /changed b, and there is no --changes/],
    [["--changes", "src"], "sed -i s/old/new/ src/a b", /--changes does not cover "b" $/],
    [["--changes", "**"], "mkdir -p .git/hooks; touch .git/hooks/pre-commit", /pre-commit/],
  ];
  for (const [flags, line, why] of refusals) {
    const { status, text } = await desk.run(["exec", ...flags, "--", line]);
    assert.deepEqual([status, desk.files()], [123, before], text);
    assert.match(text, why);
  }
  const line = "sed -i s/old/new/ src/a; mkdir dist; touch dist/c";
  const { status, text } = await desk.run([
    "exec",
    "--changes=src",
    "--changes=dist/**",
    "--",
    line,
  ]);
  assert.deepEqual(
    [status, desk.files()],
    [0, { ...before, "src/a": "new\n", "dist/c": "" }],
    text,
  );
});

test("a host holds changes, reads the report, and applies them later", onLinux, async (t) => {
  const desk = openDesk(t);
  const [file, layer] = [join(desk.workspace, "../report.json"), ["--layer", "host"]];
  async function hold(line: string) {
    await desk.run(["exec", "--hold", "--report", file, "--hide", "own", ...layer, "--", line]);
    return JSON.parse(fs.readFileSync(file, "utf8")) as Report;
  }
  const apply = async (id = "") => (await desk.run(["exec", "--apply", id, ...layer])).status;
  desk.write("own/store", "");
  const { outcome, changed } = await hold("test ! -e own && echo new | tee a /tmp/warm");
  const patch = { before: null, diff: "@@ -0,0 +1 @@\n+new\n" };
  assert.deepEqual(
    [outcome, changed?.files],
    ["succeeded", [{ path: "a", change: "added", ignored: false, patch }]],
  );
  assert.deepEqual(await hold("test ! -e /tmp/warm"), { outcome: "failed", changed: null });
  const overtaken = await hold("echo other > a");
  assert.deepEqual(
    [await apply(changed?.id), await apply(overtaken.changed?.id), await apply("../x-1")],
    [0, 123, 123],
  );
  assert.equal(desk.files().a, "new\n");
  await desk.run(["exec", "--forget", ...layer]);
  assert.equal((await desk.run(["exec", ...layer, "--", "test ! -e /tmp/warm"])).status, 0);
  await desk.run(["exec", "--forget", ...layer]);
});

test("--reach opens one port, and the settings add a variable", onLinux, async (t) => {
  const desk = openDesk(t);
  const server = createServer((request, response) => response.end(request.url));
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  t.after(() => server.close());
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  desk.env.PAGE = "hello";
  desk.settings('[sandbox]\nnetwork_variables = ["PAGE"]\n');
  const line = `curl -s ${host}/$PAGE`;
  assert.equal((await desk.run(["exec", "--", line])).status, 7);
  assert.equal((await desk.run(["exec", "--reach", host, "--", line])).stdout, "/hello");
});

test(
  "a signal stops it, and after a kill the layer holds none of its edits",
  onLinux,
  async (t) => {
    const desk = openDesk(t);
    const exec = ["exec", "--layer", "signals", "--changes", "a", "--"];
    for (const signal of ["SIGINT", "SIGKILL"] as const) {
      const program = desk.headless(...exec, "touch a; echo begun; sleep 60");
      await program.until("begun");
      program.child.kill(signal);
      assert.equal((await program.ended()).status, signal === "SIGINT" ? 124 : null);
      assert.deepEqual([(await desk.run([...exec, "true"])).status, desk.files()], [0, {}]);
    }
    await desk.run(["exec", "--forget", "--layer", "signals"]);
  },
);

test("with no sandbox nothing runs", async (t) => {
  const desk = openDesk(t);
  assert.equal((await desk.run(["exec", "--probe"])).status, onLinux.skip ? 125 : 0);
  desk.env.PATH = "/nowhere";
  for (const task of [["--probe"], ["--changes", "a", "--", "echo > a"]]) {
    const { status, text } = await desk.run(["exec", ...task]);
    assert.deepEqual([status, desk.files()], [125, {}]);
    assert.match(text, /no sandbox.*(install bubblewrap|only on Linux)/);
  }
});

test("a reader that closes the pipe is not taken for the person", onLinux, async (t) => {
  const desk = openDesk(t);
  const intoHead = ["bash", "-c", 'set -o pipefail; "$0" "$@" | head -1'];
  const quiet = await desk.under(intoHead, "exec", "--", "yes");
  assert.deepEqual([quiet.status, quiet.stdout, quiet.stderr], [124, "y\n", ""]);
  const { status, text } = await desk.under(intoHead, "exec", "--changes=a", "--", "touch a; yes");
  assert.match(
    text,
    /because the program that read its output closed the pipe. None of its changes/,
  );
  assert.deepEqual([status, desk.files()], [124, {}]);
});
