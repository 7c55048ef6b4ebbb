/** Saves what the person sees. */
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "puppeteer-core";
import type { Person } from "./person.ts";

const PANEL = { width: 360, height: 800 };

/** The viewport is made as tall as the content, since the buttons float at its foot. */
async function screenshotPanel(panel: Page, path: string): Promise<void> {
  await panel.setViewport(PANEL);
  const height = await panel.evaluate(() => document.documentElement.scrollHeight);
  await panel.setViewport({ ...PANEL, height });
  await panel.screenshot({ path });
  await panel.setViewport(null);
}

/** Writes NAME.txt and NAME.png of the panel, and NAME-tab.png of the person's tab. */
export async function capture({ panel, tab }: Person, folder: string, name: string): Promise<void> {
  await writeFile(join(folder, `${name}.txt`), await panel.text());
  await screenshotPanel(panel.page, join(folder, `${name}.png`));
  // The run may have closed it.
  if (!tab.isClosed()) await tab.screenshot({ path: join(folder, `${name}-tab.png`) });
}
