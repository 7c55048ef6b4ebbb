/** Finds and starts the browsers. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import puppeteer, { type Browser, type LaunchOptions } from "puppeteer-core";

export const BROWSERS = ["chromium", "firefox"] as const;
export type BrowserName = (typeof BROWSERS)[number];

const PROGRAMS = {
  chromium: ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"],
  firefox: ["firefox-esr", "firefox"],
};
const NO_BACKGROUND_NETWORKING = [
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export function builtExtension(name: BrowserName): string {
  const folder = name === "chromium" ? "chrome" : "firefox";
  return fileURLToPath(new URL(`../../dist/${folder}`, import.meta.url));
}

function find(name: BrowserName): string {
  const variable = `COUNTERSIGN_${name.toUpperCase()}`;
  const chosen = process.env[variable];
  if (chosen && !existsSync(chosen)) {
    throw new Error(`${variable} is ${chosen}, which does not exist.`);
  }
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = PROGRAMS[name].flatMap((file) => folders.map((folder) => join(folder, file)));
  const found = chosen || candidates.find((path) => existsSync(path));
  if (!found) throw new Error(`${name} is not on PATH. Install it, or set ${variable}.`);
  return found;
}

/** Headless Chromium with a fresh profile, ready for `installExtension`. */
export function launchChromium(options: LaunchOptions = {}): Promise<Browser> {
  // Chromium will not start as root with its sandbox on.
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  return puppeteer.launch({
    executablePath: find("chromium"),
    pipe: true,
    enableExtensions: true,
    timeout: 120_000,
    ...options,
    args: ["--disable-gpu", ...NO_BACKGROUND_NETWORKING, ...asRoot, ...(options.args ?? [])],
  });
}

/** The same for Firefox. */
export function launchFirefox(options: LaunchOptions = {}): Promise<Browser> {
  return puppeteer.launch({
    browser: "firefox",
    executablePath: find("firefox"),
    timeout: 120_000,
    ...options,
  });
}
