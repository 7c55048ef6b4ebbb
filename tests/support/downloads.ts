import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { LaunchOptions } from "puppeteer-core";
import type { BrowserName } from "./browser.ts";

export const downloadsOf = (profile: string): string => join(profile, "downloads");

/** Launch options for a profile that keeps what it downloads to itself. */
export async function withOwnDownloads(name: BrowserName, profile: string): Promise<LaunchOptions> {
  const folder = downloadsOf(profile);
  await mkdir(folder, { recursive: true });
  if (name === "firefox") {
    const extraPrefsFirefox = { "browser.download.folderList": 2, "browser.download.dir": folder };
    return { userDataDir: profile, extraPrefsFirefox };
  }
  await mkdir(join(profile, "Default"), { recursive: true });
  const preferences = JSON.stringify({ download: { default_directory: folder } });
  // A profile that is restarted has its preferences already.
  await writeFile(join(profile, "Default", "Preferences"), preferences, { flag: "wx" }).catch(
    (error: NodeJS.ErrnoException) => (error.code === "EEXIST" ? undefined : Promise.reject(error)),
  );
  return { userDataDir: profile };
}
