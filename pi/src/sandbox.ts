/** The sandbox of one Pi session, by way of `countersign exec`. */
import { execFile, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { type BashOperations, createLocalBashOperations } from "@earendil-works/pi-coding-agent";
import {
  type Changed,
  findProgram,
  messageOf,
  type Outcome,
  type Permission,
  type Ran,
} from "#countersign";

const PROBE_MS = 60_000;
/** The status with which `exec --apply` says that it changed nothing. */
const NOT_APPLIED = 123;
const OUTCOMES: Outcome[] = ["succeeded", "failed", "not-run", "unknown"];

export type RunOptions = Parameters<BashOperations["exec"]>[2];

interface Report {
  outcome: Outcome;
  changed?: Changed;
}

/** A command that did not come to its own end has an error in place of an exit code. */
export type Finished = Report & ({ exitCode: number | null } | { error: unknown });

function quoted(word: string): string {
  return `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

const hiding = (paths: string[]): string[] => paths.map((path) => `--hide=${path}`);

const complaint = (stderr: string): string => stderr.trim().replace(/^countersign: /, "");

function readReport(file: string): Report {
  const { outcome, changed } = JSON.parse(readFileSync(file, "utf8")) as Report;
  if (!OUTCOMES.includes(outcome)) throw new Error("it names no outcome");
  if (!changed) return { outcome };
  // Patches are for rehearsals, which a plan in Pi does not have.
  const files = changed.files.map(({ path, change, ignored }) => ({ path, change, ignored }));
  return { outcome, changed: { id: changed.id, files } };
}

export class Sandbox {
  readonly program: string;
  readonly #workspace: string;
  readonly #layer = `--layer=pi-${randomUUID()}`;
  readonly #closing = new AbortController();
  #hasLayer = false;

  private constructor(program: string, workspace: string) {
    this.program = program;
    this.#workspace = workspace;
  }

  /** It throws if commands cannot be confined here, with the cause and the fix. */
  static open(workspace: string, hidden: string[]): Sandbox {
    const program = findProgram(workspace);
    const { status, stderr, error } = spawnSync(program, ["exec", "--probe", ...hiding(hidden)], {
      cwd: workspace,
      encoding: "utf8",
      timeout: PROBE_MS,
    });
    if (status === 0) return new Sandbox(program, workspace);
    const why = error?.message ?? complaint(stderr);
    const isTooOld = why.includes("unrecognized subcommand");
    throw new Error(
      isTooOld ? `${program} has no sandbox. Update it.` : `${program} exec --probe failed: ${why}`,
    );
  }

  /** Runs a line, and holds its changes for `apply`. */
  async run(
    line: string,
    permission: Permission,
    hidden: string[],
    options: RunOptions,
  ): Promise<Finished> {
    const folder = mkdtempSync(join(tmpdir(), "countersign-report-"));
    const file = join(folder, "report.json");
    const words = [
      ...[this.program, "exec", "--hold", `--report=${file}`, this.#layer],
      ...(permission.granted ? ["--granted"] : []),
      ...permission.keeps.map((path) => `--keep=${path}`),
      ...permission.reaches.map((place) => `--reach=${place}`),
      ...[...hiding(hidden), "--", line],
    ];
    const signal = AbortSignal.any([this.#closing.signal, options.signal ?? this.#closing.signal]);
    // The shell that starts the program is not confined, so it must read no start-up file.
    const env = { ...options.env, BASH_ENV: undefined };
    this.#hasLayer = true;
    try {
      // Pi's own way to run a process keeps its timeouts and its cleaning up on exit.
      const { exitCode } = await createLocalBashOperations().exec(
        `exec ${words.map(quoted).join(" ")}`,
        this.#workspace,
        { ...options, signal, env },
      );
      try {
        return { ...readReport(file), exitCode };
      } catch (cause) {
        const what = `${this.program} ended with status ${exitCode} and no report that can be read`;
        throw new Error(`The sandbox failed, so nothing was changed: ${what}.`, { cause });
      }
    } catch (error) {
      // Its changes are dropped, so it can have had an effect only outside.
      const mayHaveActed = permission.reaches.length > 0 && existsSync(file);
      return { outcome: mayHaveActed ? "unknown" : "not-run", error };
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }

  /** All of the changes or none. Escape does not stop it. */
  async apply(id: string): Promise<Ran> {
    try {
      await this.#exec(`--apply=${id}`);
      return { outcome: "succeeded", output: "" };
    } catch (error) {
      const { code, stderr = "" } = error as { code?: number | string; stderr?: string };
      const didNothing = code === NOT_APPLIED || code === "ENOENT";
      const output = complaint(stderr) || messageOf(error);
      return { outcome: didNothing ? "not-run" : "unknown", output };
    }
  }

  /** Stops a command that is still running, and removes the layer. */
  async close(): Promise<void> {
    this.#closing.abort();
    // The program itself removes a layer that is left unused.
    if (this.#hasLayer) await this.#exec("--forget").catch(() => undefined);
  }

  #exec(task: string): Promise<unknown> {
    return promisify(execFile)(this.program, ["exec", task, this.#layer], { cwd: this.#workspace });
  }
}
