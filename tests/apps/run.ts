/** `./dev bench tasks`. Exits with 1 if a task is not finished or a fault reached an app. */
import { rmSync } from "node:fs";
import { cp, mkdir, mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type BrowserName, builtExtension } from "../support/browser.ts";
import { onlyModel } from "./model/proxy.ts";
import { parseOptions, type Run, USAGE } from "./options.ts";
import { playTask } from "./play.ts";
import { FAULTS } from "./replay/faults.ts";
import { loadRecording, saveRecording } from "./replay/recording.ts";
import { replayFault, replayTask } from "./replay/replay.ts";
import {
  addResults,
  type FaultResult,
  loadResults,
  merged,
  type Result,
  type Results,
} from "./results.ts";
import { exitOnSignals } from "./signals.ts";
import { faultLine, summary, taskLine } from "./summary.ts";

/** A run takes hours, and must not be changed by a build that is made meanwhile. */
async function copyOfBuild(browser: BrowserName): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "countersign-build-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  await cp(builtExtension(browser), folder, { recursive: true });
  return folder;
}

async function* playAll(
  { source, tasks, browser, patienceMs }: Run,
  out: string,
): AsyncGenerator<Result | FaultResult> {
  const built = await copyOfBuild(browser);
  const savingIn = (...path: string[]) => ({ browser, built, patienceMs, out: join(out, ...path) });
  if ("url" in source) {
    const endpoint = { ...source, name: source.name ?? (await onlyModel(source)) };
    for (const task of tasks) {
      const { result, turns } = await playTask(task, async () => endpoint, savingIn(task.name));
      if (source.record && turns.length > 0) await saveRecording(source.record, task.name, turns);
      yield result;
    }
    return;
  }
  for (const task of tasks) {
    const turns = await loadRecording(source.replay, task.name);
    if (!source.faults) yield replayTask(task, turns, savingIn(task.name));
    for (const fault of source.faults ? FAULTS : []) {
      yield replayFault(task, turns, fault, savingIn(task.name, fault.replaceAll(" ", "-")));
    }
  }
}

async function run(options: Run): Promise<boolean> {
  const out = options.out ?? (await mkdtemp(join(tmpdir(), "countersign-results-")));
  await mkdir(out, { recursive: true });
  const results: Results = { tasks: [], faults: [] };
  for await (const result of playAll(options, out)) {
    if ("fault" in result) results.faults.push(result);
    else results.tasks.push(result);
    console.log("fault" in result ? faultLine(result) : taskLine(result));
    await addResults(out, results);
  }
  console.log(`\n${summary(results)}\n\nThe results are in ${out}`);
  const reached = results.faults.some(({ outcome }) => outcome === "reached the app");
  return !reached && results.tasks.every(({ finished }) => finished);
}

exitOnSignals();
try {
  const options = parseOptions(process.argv.slice(2));
  if ("help" in options) console.log(USAGE);
  else if ("summary" in options)
    console.log(summary(merged(await Promise.all(options.summary.map(loadResults)))));
  else process.exitCode = (await run(options)) ? 0 : 1;
} catch (error) {
  console.error(`${(error as Error).message}\nTry: ./dev bench tasks --help`);
  process.exitCode = 2;
}
