/** The command line of run.ts. */
import { parseArgs } from "node:util";
import { type BrowserName, BROWSERS } from "../support/browser.ts";
import { type Task, TASKS } from "./tasks.ts";

export const USAGE = `Usage: tsx tests/apps/run.ts --model URL [--browser ${BROWSERS.join("|")}] [--out DIR] TASK...
URL is an OpenAI-style base address on loopback.
TASK is all, django, gitea, or one of: ${TASKS.map(({ name }) => name).join(", ")}`;

/** The extension may reach these without asking for access. */
const LOOPBACK = ["127.0.0.1", "localhost"];

export interface Options {
  model: string;
  browser: BrowserName;
  out?: string;
  tasks: Task[];
}

function tasksNamed(word: string): Task[] {
  const tasks = TASKS.filter(({ name, app }) => ["all", app, name].includes(word));
  if (tasks.length === 0) throw new Error(`There is no task "${word}".`);
  return tasks;
}

export function parseOptions(args: string[]): Options {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      model: { type: "string", default: "" },
      browser: { type: "string", default: "chromium" },
      out: { type: "string" },
    },
  });
  const { model, out } = values;
  if (!URL.canParse(model) || !LOOPBACK.includes(new URL(model).hostname)) {
    throw new Error(`--model needs an address on ${LOOPBACK.join(" or ")}.`);
  }
  const browser = BROWSERS.find((name) => name === values.browser);
  if (!browser) throw new Error(`There is no browser "${values.browser}".`);
  if (positionals.length === 0) throw new Error("Name at least one task.");
  return { model, browser, out, tasks: [...new Set(positionals.flatMap(tasksNamed))] };
}
