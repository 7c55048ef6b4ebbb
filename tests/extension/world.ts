/** One test's newly installed extension, practice site and scripted model, all on loopback. */
import assert from "node:assert/strict";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import type { Browser, Page } from "puppeteer-core";
import { type Site, startSite } from "../../examples/site/server.ts";
import { type BrowserName, BROWSERS, builtExtension } from "../support/browser.ts";
import { type Handler, type Model, startModel } from "../support/model.ts";
import { borrow, giveBack, restart } from "../support/pool.ts";
import type { Profile } from "../support/profile.ts";
import { Panel } from "./panel.ts";

export { until } from "../support/until.ts";

export const STARGAZERS = "/acme/widget/stargazers";
const EXAMPLES_ORIGIN = "http://127.0.0.1:8765";

export class World {
  profile!: Profile;
  /** The tab that shows the practice site. */
  tab!: Page;
  panel!: Panel;
  /** What the model does. A test that sets none must not call it. */
  script: Handler = () => assert.fail("The model was called");
  model!: Model;
  private readonly panelErrors: unknown[] = [];

  private constructor(
    readonly folder: string,
    readonly site: Site,
    readonly browserName: BrowserName,
  ) {}

  /** Opens the panel beside the stargazers. No model is set yet. `hosts` are granted at install, and `withheld` permissions are not. */
  static async start(
    t: TestContext,
    browser: BrowserName = "chromium",
    hosts: string[] = [],
    withheld: string[] = [],
  ): Promise<World> {
    const world = new World(
      await mkdtemp(join(tmpdir(), "countersign-")),
      await startSite(0),
      browser,
    );
    world.model = await startModel((request, turn) => world.script(request, turn));
    t.after(() => world.end());
    await world.copyExtension(hosts, withheld);
    world.profile = await borrow(browser);
    await world.install();
    // It moves what is below it when it appears.
    await world.panel.offers("Use this model");
    return world;
  }

  /** The same, having taken the model that the first run finds. */
  static async withModel(t: TestContext, script: (origin: string) => Handler): Promise<World> {
    const world = await World.start(t);
    await world.useModel(script(world.site.origin));
    return world;
  }

  async useModel(script: Handler): Promise<void> {
    this.script = script;
    await this.panel.press("Use this model");
    await this.panel.page.waitForSelector(".page .callout", { hidden: true });
  }

  get browser(): Browser {
    return this.profile.browser;
  }

  /** The paths that the site was asked to change. */
  get changes(): string[] {
    return this.site.changes.map(({ path }) => path);
  }

  /** The presets and the examples name only this test's own servers. */
  private async copyExtension(hosts: string[], withheld: string[]): Promise<void> {
    const copy = join(this.folder, "extension");
    await cp(builtExtension(this.browserName), copy, { recursive: true });
    const manifest = await readFile(join(copy, "manifest.json"), "utf8");
    const granted = JSON.parse(manifest) as { host_permissions: string[]; permissions: string[] };
    granted.permissions = granted.permissions.filter((name) => !withheld.includes(name));
    granted.host_permissions.push(...hosts);
    await writeFile(join(copy, "manifest.json"), JSON.stringify(granted));
    const presets = [
      { label: "Hosted", api: "openai", url: `${this.site.origin}/hosted/v1`, local: false },
      { label: "Not a model server", api: "openai", url: `${this.site.origin}/v1`, local: true },
      { label: "Scripted server", api: "openai", url: this.model.url, local: true },
    ];
    await writeFile(join(copy, "presets.json"), JSON.stringify(presets));
    const examples = await readFile(join(copy, "examples.json"), "utf8");
    await writeFile(
      join(copy, "examples.json"),
      examples.replaceAll(EXAMPLES_ORIGIN, this.site.origin),
    );
  }

  private async install(): Promise<void> {
    await this.profile.install(join(this.folder, "extension"));
    this.tab = await this.browser.newPage();
    await this.tab.goto(this.site.origin + STARGAZERS);
    await this.openPanel();
  }

  /** Opens the panel of this tab's window, which becomes `panel`. */
  async openPanel(tab = this.tab): Promise<Panel> {
    this.panel = new Panel(await this.profile.openPanel(tab));
    this.panel.page.on("pageerror", (error) => this.panelErrors.push(error));
    await this.panel.shows("Countersign", "h1");
    return this.panel;
  }

  closePanel(): Promise<void> {
    return this.profile.closePanel(this.panel.page);
  }

  stopWorker(): Promise<void> {
    return this.profile.stopWorker();
  }

  /** Rewrites each record of a table in the extension's database, and returns what they held. */
  rewrite(table: string, from: string, to: string): Promise<string[]> {
    return this.panel.page.evaluate(
      (table, from, to) =>
        new Promise<string[]>((resolve) => {
          const opening = indexedDB.open("countersign");
          opening.onsuccess = () => {
            const held: string[] = [];
            const transaction = opening.result.transaction(table, "readwrite");
            const walk = transaction.objectStore(table).openCursor();
            walk.onsuccess = () => {
              if (!walk.result) return;
              const text = String(walk.result.value);
              held.push(text);
              walk.result.update(text.replace(from, to));
              walk.result.continue();
            };
            transaction.oncomplete = () => resolve(held);
            // An open connection would keep the database from being replaced.
            opening.result.close();
          };
        }),
      table,
      from,
      to,
    );
  }

  stored(table: string): Promise<string[]> {
    return this.rewrite(table, "", "");
  }

  /** Sends the request, and approves the plan that comes back. */
  async approve(request: string): Promise<Panel> {
    await this.panel.ask(request);
    await this.panel.press("Approve");
    return this.panel;
  }

  async restartBrowser(whileClosed?: () => Promise<void>): Promise<Panel> {
    this.profile = await restart(this.profile, whileClosed);
    await this.install();
    return this.panel;
  }

  private async end(): Promise<void> {
    try {
      if (this.profile) await giveBack(this.profile);
    } finally {
      // An open server would keep the test process from ending.
      await Promise.all([this.site.close(), this.model.close()]);
      await rm(this.folder, { recursive: true, maxRetries: 5 });
    }
    assert.deepEqual(this.panelErrors, []);
  }
}

/** Declares the same test for each browser. */
export function inBothBrowsers(
  title: string,
  body: (world: World, t: TestContext) => Promise<void>,
): void {
  for (const browser of BROWSERS) {
    test(`${title} (${browser})`, async (t) => body(await World.start(t, browser), t));
  }
}

/** For a slow test whose parts other tests cover in Firefox. COUNTERSIGN_ALL_TASKS=1 runs it there too. */
export function usuallyInChromium(
  title: string,
  body: (world: World, t: TestContext) => Promise<void>,
): void {
  if (process.env.COUNTERSIGN_ALL_TASKS) inBothBrowsers(title, body);
  else test(`${title} (chromium)`, async (t) => body(await World.start(t), t));
}
