/** The command line of run.ts. */
import { parseArgs } from "node:util";
import { type BrowserName, BROWSERS } from "../support/browser.ts";
import { APPS } from "./apps.ts";
import { isRecorded } from "./replay/recording.ts";
import { TASKS, tasksNamed } from "./tasks/all.ts";
import type { Task } from "./tasks/task.ts";

export const USAGE = `Usage: ./dev bench tasks --model URL [--name MODEL] [--key-variable VAR] [--record DIR] [OPTIONS] [TASK...]
       ./dev bench tasks --replay DIR [--faults] [OPTIONS] [TASK...]
       ./dev bench tasks --summary DIR...

  --model URL         An OpenAI-style base address, such as http://127.0.0.1:8080/v1
  --name MODEL        The model, if that address has several
  --key-variable VAR  The environment variable that holds its key
  --record DIR        Save the model's replies, a file for each task
  --replay DIR        Play saved replies, with no model
  --faults            Play them once for each fault that is put in after approval
  --summary DIR...    Print the tables for these folders of results

OPTIONS
  --browser B         ${BROWSERS.join(" or ")}
  --out DIR           Where the results go. Each run needs a folder of its own
  --minutes N         How long one task may take (120)

TASK is all (the default), tuning, held-out, an app, or a task:
${Object.keys(APPS)
  .map(
    (app) =>
      `  ${app}: ${TASKS.filter((task) => task.app === app)
        .map(({ name }) => name)
        .join(" ")}`,
  )
  .join("\n")}`;

export interface Run {
  source:
    | { url: string; name?: string; key?: string; record?: string }
    | { replay: string; faults: boolean };
  browser: BrowserName;
  out?: string;
  patienceMs: number;
  tasks: Task[];
}

export type Options = Run | { summary: string[] } | { help: true };

function keyIn(variable: string | undefined): string | undefined {
  if (variable && !process.env[variable]) throw new Error(`The variable ${variable} is not set.`);
  return variable && process.env[variable];
}

/** Of an app or a half, those tasks that were recorded. */
function recordedTasks(word: string, folder: string): Task[] {
  const tasks = tasksNamed(word).filter(({ name }) => isRecorded(folder, name));
  if (tasks.length === 0) throw new Error(`${folder} has no recording for "${word}".`);
  return tasks;
}

export function parseOptions(args: string[]): Options {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      model: { type: "string" },
      name: { type: "string" },
      "key-variable": { type: "string" },
      record: { type: "string" },
      replay: { type: "string" },
      faults: { type: "boolean", default: false },
      summary: { type: "boolean" },
      browser: { type: "string", default: "chromium" },
      out: { type: "string" },
      minutes: { type: "string", default: "120" },
      help: { type: "boolean", short: "h" },
    },
  });
  const { model: url = "", name, record, replay, faults, out } = values;
  if (values.help) return { help: true };
  if (values.summary) {
    if (positionals.length === 0) throw new Error("--summary needs a folder of results.");
    return { summary: positionals };
  }
  if (replay && (url || record))
    throw new Error("--replay goes with neither --model nor --record.");
  if (faults && !replay) throw new Error("--faults needs --replay.");
  if (!replay && !(URL.canParse(url) && /^https?:/.test(url))) {
    throw new Error("--model needs an http or https address.");
  }
  const browser = BROWSERS.find((name) => name === values.browser);
  if (!browser) throw new Error(`There is no browser "${values.browser}".`);
  const patienceMs = Number(values.minutes) * 60_000;
  if (!(patienceMs > 0)) throw new Error("--minutes needs a number above 0.");
  const words = positionals.length > 0 ? positionals : ["all"];
  const tasks = words.flatMap((word) => (replay ? recordedTasks(word, replay) : tasksNamed(word)));
  const source = replay
    ? { replay, faults }
    : { url, name, key: keyIn(values["key-variable"]), record };
  return { source, browser, out, patienceMs, tasks: [...new Set(tasks)] };
}
