import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { until, type World } from "./world.ts";

/** Presses a button in the panel, and gives the text of the file whose name has this ending. Chromium only. */
export async function download(world: World, button: string, ending: string): Promise<string> {
  const client = await world.browser.target().createCDPSession();
  await client.send("Browser.setDownloadBehavior", {
    behavior: "allow",
    downloadPath: world.folder,
  });
  await world.panel.press(button);
  const saved = () => readdirSync(world.folder).find((name) => name.endsWith(ending));
  await until(() => saved() !== undefined);
  await client.detach();
  return readFileSync(join(world.folder, saved() ?? ""), "utf8");
}
