/** Serves the practice site, and opens it in a fresh browser that has the extension. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { BUILT_EXTENSION, installCountersign, launchChromium } from "../tests/support/browser.ts";
import { startSite } from "./site/server.ts";

/** The example plans name this port. */
const PORT = 8765;

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

if (!existsSync(join(BUILT_EXTENSION, "manifest.json"))) {
  fail("The extension is not built. Run: ./dev build extension");
}
const site = await startSite(PORT).catch((error: unknown) =>
  fail(`Cannot serve the practice site on port ${PORT}: ${String(error)}\nStop what is using it.`),
);
const browser = await launchChromium({
  headless: false,
  defaultViewport: null,
  args: ["--window-size=1280,860"],
  ignoreDefaultArgs: ["--enable-automation"],
});
const closed = new Promise((resolve) => browser.once("disconnected", resolve));

const extension = await installCountersign(browser, BUILT_EXTENSION);
const [page = await browser.newPage()] = await browser.pages();
await page.goto(`${site.origin}/acme/widget/stargazers`);
await extension.triggerAction(page);
console.log(`The practice site is at ${site.origin}. Pick an example in the side panel.`);
console.log("To open the panel again, click the puzzle piece in the toolbar, then Countersign.");
console.log("Close the browser to stop. Its profile is then deleted.");

await closed;
await browser.close();
await site.close();
