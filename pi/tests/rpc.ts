/** A client of Pi's RPC mode, in the person's place. */
import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { until } from "../../tests/support/until.ts";
import type { Desk } from "./desk.ts";

interface Line {
  type: string;
  id?: string;
  method?: string;
  title?: string;
  options?: string[];
  prefill?: string;
  message?: unknown;
  statusText?: string;
  success?: boolean;
  data?: unknown;
}

export interface State {
  model: { id: string };
  sessionFile: string;
}

function isTrouble({ type, message }: Line): boolean {
  const { stopReason } = (message ?? {}) as { stopReason?: string };
  return type === "extension_error" || stopReason === "error";
}

export function connect(desk: Desk, ...args: string[]) {
  const { child, closed, printed, kill } = desk.launch(["--mode", "rpc", ...args]);
  const lines: Line[] = [];
  const taken = new Set<Line>();
  createInterface(child.stdout).on("line", (line) => lines.push(JSON.parse(line) as Line));
  const post = (message: object): boolean => child.stdin.write(`${JSON.stringify(message)}\n`);
  let sent = 0;

  /** Each line can be waited for once. */
  async function next(fits: (line: Line) => boolean): Promise<Line> {
    const find = (): Line | undefined => lines.find((line) => !taken.has(line) && fits(line));
    await until(() => {
      assert.equal(child.exitCode, null, printed.stderr);
      assert.deepEqual(lines.filter(isTrouble), []);
      return find();
    }).catch((error: unknown) => {
      const seen = lines.filter((line) => isTrouble(line) || /ui_request|ion_end/.test(line.type));
      assert.fail(`${String(error)}\nWhile waiting for ${fits}: ${JSON.stringify(seen.slice(-6))}`);
    });
    const line = find() as Line;
    taken.add(line);
    return line;
  }

  async function command<T>(type: string, fields: object = {}): Promise<T> {
    const id = String((sent += 1));
    post({ id, type, ...fields });
    const response = await next((line) => line.type === "response" && line.id === id);
    assert.ok(response.success, JSON.stringify(response));
    return response.data as T;
  }

  async function dialog() {
    const line = await next(({ method }) => ["select", "input", "editor"].includes(method ?? ""));
    const respond = (fields: object): boolean =>
      post({ type: "extension_ui_response", id: line.id, ...fields });
    return {
      title: line.title ?? "",
      options: line.options ?? [],
      prefill: line.prefill ?? "",
      reply: (value: string) => respond({ value }),
      dismiss: () => respond({ cancelled: true }),
    };
  }

  return {
    command,
    dialog,
    kill,
    type: (message: string) => post({ type: "prompt", message }),
    /** Answers the next dialog, and returns all that it showed. */
    async answer(value: string): Promise<string> {
      const { title, options, reply } = await dialog();
      assert.ok(options.length === 0 || options.includes(value), `${title}\n${options.join("\n")}`);
      reply(value);
      return title;
    },
    settled: () => next(({ type }) => type === "agent_settled"),
    async notice(words: RegExp): Promise<string> {
      const fits = (line: Line): boolean =>
        line.method === "notify" && words.test(String(line.message));
      return String((await next(fits)).message);
    },
    /** The status line, once everything sent so far has been taken in. */
    async status(): Promise<string | undefined> {
      await command("get_state");
      return lines.findLast(({ method }) => method === "setStatus")?.statusText;
    },
    async quit(): Promise<void> {
      child.stdin.end();
      assert.equal(await closed, 0, printed.stderr);
    },
  };
}
