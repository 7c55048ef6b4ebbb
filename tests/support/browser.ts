import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import puppeteer, { type Browser, type LaunchOptions } from "puppeteer-core";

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
