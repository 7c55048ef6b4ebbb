/**
 * Times real side panels from the start of their navigation until Approve is drawn.
 * Prints three medians in milliseconds: the trivial panel, Countersign's, and Countersign's with its worker stopped.
 */
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "puppeteer-core";
import { builtExtension } from "../tests/support/browser.ts";
import { Chromium } from "../tests/support/chromium.ts";

const STORED_PLANS = 1000;
const SAMPLES = 15;
/** Loaded first by both panels. */
const STOPWATCH = `new MutationObserver((_, observer) => {
  if (![...document.querySelectorAll("button")].some((it) => it.textContent === "Approve")) return;
  observer.disconnect();
  globalThis.readyAt = performance.now();
}).observe(document, { childList: true, subtree: true });`;

const folder = await mkdtemp(join(tmpdir(), "countersign-bench-"));
const profile = await Chromium.launch({ userDataDir: join(folder, "profile") });

/** Countersign's extension, with the files of `overlay` in place of its own. */
async function install(name: string, overlay?: string): Promise<Page> {
  const copy = join(folder, name);
  for (const source of [builtExtension("chromium"), ...(overlay ? [overlay] : [])]) {
    await cp(source, copy, { recursive: true });
  }
  const html = await readFile(join(copy, "panel.html"), "utf8");
  await writeFile(
    join(copy, "panel.html"),
    html.replace("<title>", '<script src="stopwatch.js"></script>$&'),
  );
  await writeFile(join(copy, "stopwatch.js"), STOPWATCH);
  // The first run then looks for no model server.
  const preset = { label: "None", api: "openai", url: "http://127.0.0.1:1/v1", local: false };
  await writeFile(join(copy, "presets.json"), JSON.stringify([preset]));
  await profile.install(copy);
  return profile.browser.newPage();
}

async function median(tab: Page, before?: () => Promise<void>): Promise<number> {
  const times: number[] = [];
  while (times.length < SAMPLES) {
    await before?.();
    const panel = await profile.openPanel(tab);
    times.push(Number(await (await panel.waitForFunction("globalThis.readyAt")).jsonValue()));
    await profile.closePanel(panel);
  }
  return times.sort((one, other) => one - other)[SAMPLES >> 1] ?? NaN;
}

/** Stores them as the panel would, and leaves the last one open. */
async function store(tab: Page): Promise<void> {
  const panel = await profile.openPanel(tab);
  for (let stored = 0; stored < STORED_PLANS; stored += 1) {
    await panel.evaluate(async () => {
      const Open = { request: "", source: { Example: 0 }, tab: { id: 0, url: "" } };
      const { value }: { value: string } = await chrome.runtime.sendMessage({ Open });
      localStorage.setItem(
        `1:window:${(await chrome.windows.getCurrent()).id}`,
        JSON.stringify(value),
      );
    });
  }
  await profile.closePanel(panel);
}

try {
  const trivial = await median(await install("trivial", process.argv[2]));
  await profile.uninstall();
  const tab = await install("countersign");
  await store(tab);
  console.log(
    JSON.stringify([trivial, await median(tab), await median(tab, () => profile.stopWorker())]),
  );
} finally {
  await profile.quit();
  await rm(folder, { recursive: true, force: true });
}
