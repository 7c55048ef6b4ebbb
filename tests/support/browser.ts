import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import puppeteer, { type Browser, type Extension, type LaunchOptions } from "puppeteer-core";

export const BUILT_EXTENSION = fileURLToPath(new URL("../../dist/chrome", import.meta.url));

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const NO_BACKGROUND_NETWORKING = [
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export function findChromium(): string {
  const chosen = process.env.COUNTERSIGN_CHROMIUM;
  if (chosen && !existsSync(chosen)) {
    throw new Error(`COUNTERSIGN_CHROMIUM is ${chosen}, which does not exist.`);
  }
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = chosen || candidates.find((path) => existsSync(path));
  if (!found) throw new Error("Chromium is not on PATH. Install it, or set COUNTERSIGN_CHROMIUM.");
  return found;
}

/** Headless Chromium with a fresh profile, ready for `installExtension`. */
export function launchChromium(options: LaunchOptions = {}): Promise<Browser> {
  // Chromium will not start as root with its sandbox on.
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  return puppeteer.launch({
    executablePath: findChromium(),
    pipe: true,
    enableExtensions: true,
    ...options,
    args: ["--disable-gpu", ...NO_BACKGROUND_NETWORKING, ...asRoot, ...(options.args ?? [])],
  });
}

/** Returns once the toolbar button opens the panel, which the worker arranges as it first starts. */
export async function installCountersign(browser: Browser, folder: string): Promise<Extension> {
  const id = await browser.installExtension(folder);
  const target = await browser.waitForTarget((found) => found.url().endsWith(`${id}/worker.js`));
  const [worker, extension] = [await target.worker(), (await browser.extensions()).get(id)];
  const opens =
    "globalThis.chrome?.sidePanel?.getPanelBehavior().then((it) => it.openPanelOnActionClick)";
  for (let tries = 0; worker && extension && tries < 600; tries += 1) {
    if (await worker.evaluate(opens)) {
      // A worker that is being debugged is never stopped for being idle.
      await worker.client.detach();
      return extension;
    }
    await sleep(50);
  }
  throw new Error(`The extension in ${folder} did not start. Build it again.`);
}
