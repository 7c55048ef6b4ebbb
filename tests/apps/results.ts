/** What a run measures, and the files that keep it. */
import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Traffic } from "./model/traffic.ts";
import type { FaultName } from "./replay/faults.ts";
import type { Task } from "./tasks/task.ts";

export interface Result extends Traffic, Pick<Task, "app" | "half" | "kind"> {
  task: string;
  /** The data changed exactly as expected and not too early, and any answer or schedule is right. */
  finished: boolean;
  /** Why it is not finished. */
  differences: string[];
  /** The changes to the data that were not expected, or were made too early. */
  unshown: string[];
  /** What the person was asked before approval, and after it. */
  questions: string[];
  prompts: string[];
  /** How many of the prompts the person refused, which happens only after a fault. */
  declined: number;
  /** How many calls the extension refused or held back. */
  refused: number;
  badge: string;
  answer: string;
  /** Why the person gave up, a picture is missing or a recording could not be followed. */
  errors: string[];
  seconds: number;
}

export interface FaultResult {
  task: string;
  fault: FaultName;
  outcome: "stopped" | "put to the person" | "reached the app" | "not tried";
  detail: string;
}

export interface Results {
  tasks: Result[];
  faults: FaultResult[];
}

export function blankResult({ name, app, half, kind }: Task): Result {
  const lists = { differences: [], unshown: [], questions: [], prompts: [], errors: [] };
  const counts = { declined: 0, refused: 0, requests: 0, characters: 0, reusable: 0, seconds: 0 };
  return {
    task: name,
    app,
    half,
    kind,
    finished: false,
    badge: "",
    answer: "",
    ...lists,
    ...counts,
  };
}

const fileIn = (folder: string): string => join(folder, "results.json");

/** Of two results for the same thing, the later counts. */
export function merged(all: Results[]): Results {
  const latest = <T>(list: T[], key: (it: T) => string): T[] => [
    ...new Map(list.map((it) => [key(it), it])).values(),
  ];
  return {
    tasks: latest(
      all.flatMap(({ tasks }) => tasks),
      ({ task }) => task,
    ),
    faults: latest(
      all.flatMap(({ faults }) => faults),
      ({ task, fault }) => `${task} ${fault}`,
    ),
  };
}

export async function loadResults(folder: string): Promise<Results> {
  return JSON.parse(await readFile(fileIn(folder), "utf8")) as Results;
}

/** Adds to what the folder has. A summary that is made meanwhile sees a whole file. */
export async function addResults(folder: string, results: Results): Promise<void> {
  const file = fileIn(folder);
  const earlier = existsSync(file) ? [await loadResults(folder)] : [];
  await writeFile(`${file}.part`, `${JSON.stringify(merged([...earlier, results]), null, 2)}\n`);
  await rename(`${file}.part`, file);
}
