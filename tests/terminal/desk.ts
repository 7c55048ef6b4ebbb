/** A scratch workspace and home folder, and the built program in a pseudo-terminal. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { TestContext } from "node:test";
import { fileURLToPath } from "node:url";
import { MODEL_NAME, type ModelReply, startModel } from "../support/model.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PROGRAM = join(ROOT, "dist/countersign");
/** Shared, so that the component is compiled once. */
const CACHE = join(ROOT, "node_modules/.cache");
const IN_A_TERMINAL =
  "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";

export const planned = (plan: object): ModelReply => ({ content: JSON.stringify(plan) });
export const calls = (...list: [string, object | string][]): ModelReply => ({
  calls: list.map(([tool, args]) => ({ tool, args })),
});

export function openDesk(t: TestContext) {
  const top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "desk-")));
  const [workspace, home] = [join(top, "work"), join(top, "home")];
  fs.mkdirSync(workspace);
  const stops: (() => Promise<unknown>)[] = [];
  t.after(async () => {
    await Promise.all(stops.map((stop) => stop()));
    // A program whose terminal has just closed may still be storing its last entry.
    await rm(top, { recursive: true, maxRetries: 10 });
  });
  const env: Record<string, string> = {
    PATH: process.env.PATH ?? "",
    HOME: home,
    XDG_CACHE_HOME: CACHE,
    USER: "ada",
    TZ: "Europe/Lisbon",
  };

  function launch(command: string, args: string[]) {
    const child = spawn(command, args, { cwd: workspace, env });

    // A program that never reads its input may be gone before that is written.
    child.stdin.on("error", (error: NodeJS.ErrnoException) => assert.equal(error.code, "EPIPE"));
    const closed = once(child, "close").then(([status]) => status as number | null);
    stops.push(() => {
      child.kill("SIGKILL");
      return closed;
    });
    const seen = { all: "", stdout: "", from: 0 };
    child.stdout.setEncoding("utf8").on("data", (text: string) => (seen.stdout += text));
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => (seen.all += text));
    }
    /** Waits for the text, and returns all that was printed up to its end. */
    async function until(text: string): Promise<string> {
      while (!seen.all.includes(text, seen.from)) {
        const more = once(child.stdout, "data").then(() => true);
        if (!(await Promise.race([more, closed.then(() => false)]))) {
          assert.ok(seen.all.includes(text, seen.from), `never printed ${text}:\n${seen.all}`);
        }
      }
      const start = seen.from;
      seen.from = seen.all.indexOf(text, start) + text.length;
      return seen.all.slice(start, seen.from).replace(/\s+/g, " ");
    }
    return {
      child,
      until,
      /** Types a line at the next prompt, and returns what was shown before it. */
      async reply(line: string, prompt = "leave? "): Promise<string> {
        const shown = await until(prompt);
        child.stdin.write(`${line}\n`);
        return shown;
      },
      async ended() {
        const status = await closed;
        return { status, stdout: seen.stdout, text: seen.all.replace(/\s+/g, " ") };
      },
    };
  }

  function write(path: string, content: string | Buffer) {
    const file = join(workspace, path);
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }

  const sessions = join(home, ".local/share/countersign/sessions");
  const id = () => fs.readdirSync(sessions)[0] ?? "";
  return {
    workspace,
    env,
    write,
    id,
    journal: () => join(sessions, id(), "journal.jsonl"),
    settings(toml: string) {
      write("../home/.config/countersign/settings.toml", toml);
    },
    /** Every file of the workspace, with its content. */
    files(): Record<string, string> {
      const names = fs.readdirSync(workspace, { recursive: true, encoding: "utf8" });
      const files = names.filter((name) => fs.lstatSync(join(workspace, name)).isFile());
      return Object.fromEntries(
        files.map((name) => [name, fs.readFileSync(join(workspace, name), "utf8")]),
      );
    },
    /** Serves the replies in order, and returns the flags that name the server. */
    async model(...replies: ModelReply[]) {
      const model = await startModel((_, turn) => {
        assert.ok(replies[turn], `no reply is scripted for turn ${turn}`);
        return replies[turn];
      });
      t.after(() => model.close());
      return { ...model, flags: ["--url", model.url, "--model", MODEL_NAME] };
    },
    terminal: (...args: string[]) => launch("python3", ["-c", IN_A_TERMINAL, PROGRAM, ...args]),
    headless: (...args: string[]) => launch(PROGRAM, args),
    run(args: string[], input = "") {
      const program = launch(PROGRAM, args);
      program.child.stdin.end(input);
      return program.ended();
    },
  };
}
