/** Serves the practice site, and opens it in a fresh browser that has the extension. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { builtExtension } from "../tests/support/browser.ts";
import { Chromium } from "../tests/support/chromium.ts";
import { Firefox } from "../tests/support/firefox.ts";
import { startSite } from "./site/server.ts";

/** The example plans name this port. */
const PORT = 8765;

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

const { firefox } = parseArgs({ options: { firefox: { type: "boolean" } } }).values;
const folder = builtExtension(firefox ? "firefox" : "chromium");
if (!existsSync(join(folder, "manifest.json"))) {
  fail("The extension is not built. Run: ./dev build extension");
}
const site = await startSite(PORT).catch((error: unknown) =>
  fail(`Cannot serve the practice site on port ${PORT}: ${String(error)}\nStop what is using it.`),
);
const profile = firefox
  ? await Firefox.launch({ headless: false })
  : await Chromium.launch({
      headless: false,
      args: ["--window-size=1280,860"],
      ignoreDefaultArgs: ["--enable-automation"],
    });
const { browser } = profile;
const closed = new Promise((resolve) => browser.process()?.once("exit", resolve));

await profile.install(folder);
const [page = await browser.newPage()] = await browser.pages();
await page.goto(`${site.origin}/acme/widget/stargazers`);
await profile.pressButton(page);
console.log(`The practice site is at ${site.origin}. Pick an example in the panel.`);
console.log("To open the panel again, click Countersign in the toolbar or under its puzzle piece.");
console.log("Close the browser to stop. Its profile is then deleted.");

await closed;
await browser.close();
await site.close();
