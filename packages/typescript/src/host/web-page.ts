/** The page of `countersign review --web --stdio`, for a session that this process holds. See docs/web-review.md. */
import { type ChildProcess, spawn } from "node:child_process";
import { EventEmitter } from "node:events";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { CountersignError, messageOf } from "../errors.ts";
import type { OpenSession } from "./open-session.ts";

export interface WebPageOptions {
  /** The full path of the `countersign` program, which must be of the same release. */
  program: string;
  /** The person's name for the journal. */
  by: string;
  /** Lets the program print the page's address, if standard error is a terminal. */
  mayPrint?: boolean;
}

interface Events {
  /** The person has acted in the page, and that is stored. */
  changed: [];
  /** One of the page's requests was answered. Several come every second. */
  answered: [];
  /** This is never a decision. */
  ended: [failure: CountersignError | undefined];
}

export class WebPage extends EventEmitter<Events> {
  readonly session: OpenSession;
  readonly #child: ChildProcess;
  #isOpen = true;

  /** It opens the browser. The page ends with its session, and keeps this process alive only during `until`. */
  constructor(session: OpenSession, { program, by, mayPrint = false }: WebPageOptions) {
    super();
    this.session = session;
    const stderr = mayPrint && process.stderr.isTTY ? "inherit" : "pipe";
    const child = spawn(program, ["review", "--web", "--stdio"], {
      cwd: session.environment.workspace,
      stdio: ["pipe", "pipe", stderr],
    });
    this.#child = child;
    let said = "";
    child.stderr?.setEncoding("utf8").on("data", (text: string) => (said += text));
    // It may end at any time.
    child.stdin?.on("error", () => undefined);
    child.on("error", (error) => this.#end(error.message));
    child.on("close", (status) => {
      const why =
        said.trim().replace(/^countersign: /, "") || `${program} ended with status ${status}`;
      this.#end(status === 0 ? undefined : why);
    });
    if (child.stdout) createInterface(child.stdout).on("line", (line) => this.#answer(line, by));
    this.#keepAlive(false);
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** Waits until this holds, the page ends or `signal` is aborted. It throws if the page failed. */
  async until(holds: () => boolean, signal?: AbortSignal): Promise<void> {
    if (!this.#isOpen || signal?.aborted) return;
    let stop = (): void => undefined;
    this.#keepAlive(true);
    try {
      await new Promise<void>((resolve, reject) => {
        const look = (): void => {
          try {
            if (signal?.aborted || holds()) resolve();
          } catch (error) {
            reject(error as Error);
          }
        };
        const ended = (failure?: Error): void => (failure ? reject(failure) : resolve());
        this.on("answered", look).on("ended", ended);
        stop = () => void this.off("answered", look).off("ended", ended);
      });
    } finally {
      stop();
      if (this.listenerCount("answered") === 0) this.#keepAlive(false);
    }
  }

  close(): void {
    this.#end(undefined);
  }

  /** It is called from a stream's event, where an exception would end the process. */
  #answer(request: string, by: string): void {
    if (!this.#isOpen || this.session.isClosed) return this.close();
    try {
      const { line, hasChanged } = this.session.answerPage(request, by);
      this.#child.stdin?.write(`${line}\n`);
      if (hasChanged) this.emit("changed");
      this.emit("answered");
    } catch (error) {
      this.#end(messageOf(error));
    }
  }

  #end(why: string | undefined): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    this.#child.stdin?.end();
    const failure =
      why === undefined
        ? undefined
        : new CountersignError(`The review in a browser failed: ${why}`);
    this.emit("ended", failure);
  }

  #keepAlive(isWanted: boolean): void {
    const pipes = this.#child.stdio as unknown as (Socket | null)[] | undefined;
    for (const handle of [this.#child, ...(pipes ?? [])]) handle?.[isWanted ? "ref" : "unref"]();
  }
}
