/** Plays tasks on the real apps with a model of your choice. Exits with 1 unless all are finished. */
import { rmSync } from "node:fs";
import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Chromium } from "../support/chromium.ts";
import { withOwnDownloads } from "../support/downloads.ts";
import { Firefox } from "../support/firefox.ts";
import type { Profile } from "../support/profile.ts";
import { copyExtension } from "./extension.ts";
import { type Options, parseOptions, USAGE } from "./options.ts";
import { playTask, type Result } from "./play.ts";
import { exitOnSignals } from "./signals.ts";

function summary(result: Result): string {
  const parts = [
    `${result.task}: ${result.finished ? "finished" : "NOT finished"}`,
    `prompts: ${result.prompts.length}`,
    `questions: ${result.questions.length}`,
    `badge: ${result.badge || "none"}`,
    `${result.seconds} s`,
    ...result.changedWhilePlanning.map((line) => `while planning, ${line}`),
    ...result.differences,
    ...(result.error ? [result.error] : []),
  ];
  return parts.join(" | ").replace(/\s+/g, " ");
}

/** Leaves one blank tab and no extension, so that no task sees what the last one stored. */
async function reset(profile: Profile): Promise<void> {
  await profile.uninstall();
  const used = await profile.browser.pages();
  await profile.browser.newPage();
  await Promise.all(used.filter((page) => !page.isClosed()).map((page) => page.close()));
  await profile.browser.deleteCookie(...(await profile.browser.cookies()));
}

async function playAll({ model, browser, tasks }: Options, out: string): Promise<Result[]> {
  const folder = await mkdtemp(join(tmpdir(), "countersign-run-"));
  const extension = join(folder, "extension");
  const results: Result[] = [];
  let profile: Profile | undefined;
  try {
    await copyExtension(browser, model, extension);
    const launchOptions = await withOwnDownloads(browser, join(folder, "profile"));
    profile = await (browser === "firefox" ? Firefox : Chromium).launch(launchOptions);
    for (const task of tasks) {
      const result = await playTask(profile, extension, task, join(out, task.name));
      results.push(result);
      console.log(summary(result));
      await writeFile(join(out, "results.json"), `${JSON.stringify(results, null, 2)}\n`);
      await reset(profile);
    }
  } finally {
    await profile?.browser.close();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
  return results;
}

function optionsOrExit(): Options {
  try {
    return parseOptions(process.argv.slice(2));
  } catch (error) {
    console.error(`${(error as Error).message}\n${USAGE}`);
    return process.exit(2);
  }
}

const options = optionsOrExit();
exitOnSignals();
const out = options.out ?? (await mkdtemp(join(tmpdir(), "countersign-results-")));
await mkdir(out, { recursive: true });
const results = await playAll(options, out);
const finished = results.filter((result) => result.finished).length;
console.log(`${finished} of ${results.length} finished. The results are in ${out}`);
process.exitCode = finished === results.length ? 0 : 1;
