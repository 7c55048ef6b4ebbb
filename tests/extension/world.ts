/** One test's browser, extension, practice site and scripted model, all on loopback. */
import assert from "node:assert/strict";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";
import type { Browser, Extension, Page, Target } from "puppeteer-core";
import { type Site, startSite } from "../../examples/site/server.ts";
import { BUILT_EXTENSION, installCountersign, launchChromium } from "../support/browser.ts";
import { type Handler, type Model, startModel } from "../support/model.ts";
import { Panel } from "./panel.ts";

export const STARGAZERS = "/acme/widget/stargazers";
const EXAMPLES_ORIGIN = "http://127.0.0.1:8765";

export class World {
  browser!: Browser;
  /** The tab that shows the practice site. */
  tab!: Page;
  panel!: Panel;
  /** What the model does. A test that sets none must not call it. */
  script: Handler = () => assert.fail("The model was called");
  model!: Model;
  private extension!: Extension;
  private readonly panelErrors: unknown[] = [];

  private constructor(
    readonly folder: string,
    readonly site: Site,
  ) {}

  /** Opens the panel beside the stargazers. No model is set yet. */
  static async start(t: TestContext): Promise<World> {
    const world = new World(await mkdtemp(join(tmpdir(), "countersign-")), await startSite(0));
    world.model = await startModel((request, turn) => world.script(request, turn));
    t.after(() => world.end());
    await world.copyExtension();
    await world.launch();
    return world;
  }

  /** The same, having taken the model that the first run finds. */
  static async withModel(t: TestContext, script: (origin: string) => Handler): Promise<World> {
    const world = await World.start(t);
    world.script = script(world.site.origin);
    await world.panel.press("Use this model");
    await world.panel.page.waitForSelector(".page .callout", { hidden: true });
    return world;
  }

  /** The paths that the site was asked to change. */
  get changes(): string[] {
    return this.site.changes.map(({ path }) => path);
  }

  /** The presets and the examples name only this test's own servers. */
  private async copyExtension(): Promise<void> {
    const copy = join(this.folder, "extension");
    await cp(BUILT_EXTENSION, copy, { recursive: true });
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

  private async launch(): Promise<void> {
    this.browser = await launchChromium({
      userDataDir: join(this.folder, "profile"),
      defaultViewport: null,
      args: ["--window-size=1280,1000", "--screen-info={1280x1000}"],
    });
    this.extension = await installCountersign(this.browser, join(this.folder, "extension"));
    this.tab = await this.browser.newPage();
    await this.tab.goto(this.site.origin + STARGAZERS);
    await this.openPanel();
  }

  async openPanel(): Promise<Panel> {
    await this.extension.triggerAction(this.tab);
    const target = await this.browser.waitForTarget((target) =>
      target.url().endsWith("/panel.html"),
    );
    this.panel = new Panel(await target.asPage());
    this.panel.page.on("pageerror", (error) => this.panelErrors.push(error));
    await this.panel.shows("Countersign", "h1");
    return this.panel;
  }

  async closePanel(): Promise<void> {
    const isPanel = (target: Target): boolean => target.url().endsWith("/panel.html");
    await this.panel.page.evaluate(() => void setTimeout(() => window.close()));
    await until(() => !this.browser.targets().some(isPanel));
  }

  /** Stops the worker as Chromium may at any moment. */
  async stopWorker(): Promise<void> {
    const client = await this.tab.createCDPSession();
    await client.send("ServiceWorker.enable");
    await client.send("ServiceWorker.stopAllWorkers");
    await client.detach();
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

  async restartBrowser(): Promise<Panel> {
    await this.browser.close();
    await this.launch();
    return this.panel;
  }

  private async end(): Promise<void> {
    await this.browser?.close();
    await this.site.close();
    await rm(this.folder, { recursive: true, maxRetries: 5 });
    await this.model.close();
    assert.deepEqual(this.panelErrors, []);
  }
}

export async function until(holds: () => boolean): Promise<void> {
  for (let tries = 0; !holds(); tries += 1) {
    assert.ok(tries < 4000, `This never came true: ${String(holds)}`);
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
}
