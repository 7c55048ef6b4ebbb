import { cp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type BrowserName, builtExtension } from "../support/browser.ts";

/** Copies the built extension into `folder`, so that the only server it knows of is this model. */
export async function copyExtension(
  browser: BrowserName,
  modelUrl: string,
  folder: string,
  built = builtExtension(browser),
): Promise<void> {
  await cp(built, folder, { recursive: true });
  const presets = [{ label: "Model under test", api: "openai", url: modelUrl, local: true }];
  await writeFile(join(folder, "presets.json"), JSON.stringify(presets));
  // The examples name the practice site, which is not running.
  await writeFile(join(folder, "examples.json"), "[]");
}
