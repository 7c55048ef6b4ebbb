/** A scratch workspace and home folder, and the built program in a pseudo-terminal. */
import assert from "node:assert/strict";
import { execFileSync, spawn, type SpawnOptionsWithoutStdio } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { TestContext } from "node:test";
import { fileURLToPath } from "node:url";
import { type Handler, MODEL_NAME, type ModelReply, startModel } from "../support/model.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PROGRAM = join(ROOT, "dist/countersign");
/** Shared, so that the component is compiled once. */
const CACHE = join(ROOT, "node_modules/.cache");
/** A version manager's shim would add a tenth of a second to every start. */
const PYTHON = execFileSync("python3", [
  "-c",
  "import sys; print(sys.executable, end='')",
]).toString();
const IN_A_TERMINAL =
  "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
const SAYING_ITS_PID = 'echo "pid $$;"; exec "$0" "$@"';

export const planned = (plan: object): ModelReply => ({ content: JSON.stringify(plan) });
export const calls = (...list: [string, object | string][]): ModelReply => ({
  calls: list.map(([tool, args]) => ({ tool, args })),
});

export type Call = [string, object];
export const done = (step = "1"): Call => ["step_done", { step, note: "" }];
export const FINISH: Call = ["finish", { summary: "All written" }];
export const shell = (command: string) => ({ tool: "shell", args: { command } });

/** Settings under which a command changes the workspace while it runs. */
export const NO_SANDBOX = "[sandbox]\nenabled = false\n";

/** What `--json` prints of a session, as far as the tests look. */
export interface Session {
  id: string;
  phase: string;
  revision: string;
  plan: { steps: { calls?: object[]; allow?: object[] }[] };
  questions: { text: string }[];
  scratchpad: Record<string, string>;
  schedule: { next: string | null; results: { outcome: string; summary: string }[] };
  report: { changes: string[]; unknown: string[]; partial: boolean };
}

export type Desk = ReturnType<typeof openDesk>;

/** For `under`. `-f` limits each file that is written and `-d` the memory, both in KiB. */
export const ulimit = (limit: string) => ["bash", "-c", `ulimit ${limit} && exec "$0" "$@"`];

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

  function launch(command: string, args: string[], where: SpawnOptionsWithoutStdio = {}) {
    const child = spawn(command, args, { cwd: workspace, env, ...where });

    // A program that never reads its input may be gone before that is written.
    child.stdin.on("error", (error: NodeJS.ErrnoException) => assert.equal(error.code, "EPIPE"));
    const closed = once(child, "close").then(([status]) => status as number | null);
    stops.push(() => {
      child.kill("SIGKILL");
      return closed;
    });
    const seen = { all: "", stdout: "", stderr: "", from: 0 };
    child.stdout.setEncoding("utf8").on("data", (text: string) => (seen.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text: string) => (seen.stderr += text));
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
        const { stdout, stderr } = seen;
        return { status, stdout, stderr, text: seen.all.replace(/\s+/g, " ") };
      },
    };
  }

  function write(path: string, content: string | Buffer) {
    const file = join(workspace, path);
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }

  function run(args: string[], input = "") {
    const program = launch(PROGRAM, args);
    program.child.stdin.end(input);
    return program.ended();
  }

  async function json<T = Session>(...args: string[]): Promise<T> {
    const { stdout, text } = await run([...args, "--json"]);
    assert.notEqual(stdout, "", text);
    return JSON.parse(stdout) as T;
  }

  async function serve(handler: Handler) {
    const model = await startModel(handler);
    t.after(() => model.close());
    return { ...model, flags: ["--url", model.url, "--model", MODEL_NAME] };
  }

  const sessions = join(home, ".local/share/countersign/sessions");
  const id = () => fs.readdirSync(sessions)[0] ?? "";
  return {
    workspace,
    env,
    write,
    id,
    sessions,
    run,
    json,
    serve,
    journal: (of = id()) => join(sessions, of, "journal.jsonl"),
    /** Stores a plan, as a proposal. */
    propose(plan: object, ...flags: string[]) {
      write("../plan.json", JSON.stringify(plan));
      return json("plan", "--plan", "../plan.json", ...flags);
    },
    /** Settings that name the scripted MCP server, which then behaves as `script` says. */
    mcpServer(name: string, script: string) {
      const [command, args] = [PYTHON, ["-S", join(ROOT, "tests/terminal/mcp-server.py"), script]];
      return `[mcpServers.${name}]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}\n`;
    },
    /** Starts `run-due` as cron does: in the home folder, and with few variables. */
    cron(variables: Record<string, string> = {}) {
      const few = { HOME: home, XDG_CACHE_HOME: CACHE, PATH: "/usr/bin:/bin", ...variables };
      return launch(PROGRAM, ["run-due"], { cwd: home, env: few });
    },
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
    model(...replies: ModelReply[]) {
      return serve((_, turn) => {
        assert.ok(replies[turn], `no reply is scripted for turn ${turn}`);
        return replies[turn];
      });
    },
    terminal: (...args: string[]) => launch(PYTHON, ["-Sc", IN_A_TERMINAL, PROGRAM, ...args]),
    /** Under a command that limits it, such as `prlimit`. */
    under([command = "", ...flags]: string[], ...args: string[]) {
      const program = launch(command, [...flags, PROGRAM, ...args]);
      program.child.stdin.end();
      return program.ended();
    },
    headless: (...args: string[]) => launch(PROGRAM, args),
    /** In a terminal too, but it first prints `pid N;`. */
    killable: (...args: string[]) =>
      launch(PYTHON, ["-Sc", IN_A_TERMINAL, "sh", "-c", SAYING_ITS_PID, PROGRAM, ...args]),
  };
}
