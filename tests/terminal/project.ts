/** A git repository on a desk, with a scripted planner and executing model. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import type { TestContext } from "node:test";
import type { ModelReply } from "../support/model.ts";
import { type Call, calls, done, FINISH, openDesk, planned } from "./desk.ts";

export const run = (command: string, more = {}): Call => ["shell", { command, ...more }];
export const write = (path: string, content: string): Call => ["write_file", { path, content }];
export const edit = (path: string, old: string, text: string): Call => [
  "edit_file",
  { path, old, new: text },
];
export const look = (command: string) =>
  planned({ kind: "look", tool: "shell", args: { command } });
export const uses = (target: string, more = {}) => ({ tool: "shell", target, times: 1, ...more });
/** A draft with one step. */
export const draft = (files: string[], step = {}, more = {}) =>
  planned({ kind: "act", title: "Work", files, steps: [{ action: "Work", ...step }], ...more });
export const END = calls(done(), FINISH);
export const ANSWER = planned({ kind: "answer", text: "That is all." });

export function openProject(t: TestContext, files: Record<string, string> = {}) {
  const desk = openDesk(t);
  const git = (...args: string[]) =>
    execFileSync("git", args, { cwd: desk.workspace, env: desk.env, stdio: "pipe" })
      .toString()
      .trim();
  desk.write("../home/.gitconfig", "[user]\nname = Ada\nemail = ada@example.com\n");
  for (const [path, content] of Object.entries(files)) {
    desk.write(path, content);
    if (content.startsWith("#!")) fs.chmodSync(join(desk.workspace, path), 0o755);
  }
  git("init", "-qb", "main");
  git("add", "-A");
  git("commit", "-qm", "first", "--allow-empty");

  async function script(...replies: ModelReply[]) {
    const model = await desk.model(...replies);
    /** All that the model was sent in one request, by default the last. */
    const told = (turn = -1) =>
      model.requests
        .at(turn)
        ?.body.messages.map((message) => message.content)
        .join("\n") ?? "";
    return { flags: model.flags, requests: model.requests, told };
  }

  return {
    ...desk,
    git,
    script,
    read: (path: string) => fs.readFileSync(join(desk.workspace, path), "utf8"),
    has: (path: string) => fs.existsSync(join(desk.workspace, path)),
    /** A request that ends before any approval. */
    async ask(...replies: ModelReply[]) {
      const model = await script(...replies, ANSWER);
      const ended = await desk.run(["run", "Look", ...model.flags]);
      assert.equal(ended.status, 0, ended.text);
      return { ...ended, told: model.told };
    },
    /** Approves the first card. Any later prompt gets no answer. */
    async approve(...replies: ModelReply[]) {
      const model = await script(...replies);
      const terminal = desk.terminal("run", "Work", ...model.flags);
      const card = await terminal.reply("approve");
      terminal.child.stdout.on("data", (text: string) => {
        if (text.includes("leave? ")) terminal.child.stdin.write("\x04");
      });
      return { ...(await terminal.ended()), card, told: model.told };
    },
  };
}
