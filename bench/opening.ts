/**
 * Times a newly started worker, from the panel's request until it has opened a schedule and described it.
 * Prints two medians in milliseconds: with 100 runs behind it, and with 10,000.
 */
import assert from "node:assert/strict";
import { cp, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { addRuns, readSample, replaceStoredData } from "../tests/extension/sample.ts";
import { builtExtension } from "../tests/support/browser.ts";
import { Chromium } from "../tests/support/chromium.ts";
import { startModel } from "../tests/support/model.ts";

const SAMPLES = 15;

const folder = await mkdtemp(join(tmpdir(), "countersign-bench-"));
const profile = await Chromium.launch({ userDataDir: join(folder, "profile") });
const model = await startModel(() => assert.fail("The model was called"));

/** Runs in the panel. The first request starts the worker, which is not what is measured. */
async function timeOpening(): Promise<number> {
  await chrome.runtime.sendMessage("History");
  const began = performance.now();
  const { value }: { value: { phase: string }[] } = await chrome.runtime.sendMessage("Schedules");
  if (value[0]?.phase !== "scheduled") throw new Error("The schedule did not open");
  return performance.now() - began;
}

async function median(runs: number): Promise<number> {
  const [copy, sample] = [join(folder, `${runs}`), await readSample(model.url)];
  await cp(builtExtension("chromium"), copy, { recursive: true });
  const preset = { label: "Scripted", api: "openai", url: model.url, local: false };
  await writeFile(join(copy, "presets.json"), JSON.stringify([preset]));
  await profile.install(copy);
  const panel = await profile.openPanel(await profile.browser.newPage());
  addRuns(sample, runs - 1);
  await panel.evaluate(replaceStoredData, sample);
  const times: number[] = [];
  while (times.length < SAMPLES) {
    await profile.stopWorker();
    times.push(await panel.evaluate(timeOpening));
  }
  await profile.closePanel(panel);
  await profile.uninstall();
  return times.sort((one, other) => one - other)[SAMPLES >> 1] ?? NaN;
}

try {
  console.log(JSON.stringify([await median(100), await median(10_000)]));
} finally {
  await Promise.all([profile.quit(), model.close()]);
  await rm(folder, { recursive: true, force: true });
}
