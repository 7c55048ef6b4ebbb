import assert from "node:assert/strict";
import type { Browser, Extension, LaunchOptions, Page, Target } from "puppeteer-core";
import { launchChromium } from "./browser.ts";
import type { Profile } from "./profile.ts";
import { until } from "./until.ts";

const PATIENCE = { timeout: 120_000 };
const BUTTON_OPENS_PANEL =
  "globalThis.chrome?.sidePanel?.getPanelBehavior().then((it) => it.openPanelOnActionClick)";

export class Chromium implements Profile {
  private id = "";
  private extension!: Extension;
  private readonly panels = new Map<Page, Target>();

  private constructor(readonly browser: Browser) {}

  static async launch(options: LaunchOptions): Promise<Chromium> {
    const args = ["--window-size=1280,1000", "--screen-info={1280x1000}"];
    return new Chromium(await launchChromium({ defaultViewport: null, args, ...options }));
  }

  private serves(target: Target, file: string): boolean {
    return target.url().endsWith(`${this.id}/${file}`);
  }

  async install(folder: string): Promise<void> {
    this.id = await this.browser.installExtension(folder);
    const target = await this.browser.waitForTarget((it) => this.serves(it, "worker.js"), PATIENCE);
    const worker = await target.worker();
    const extension = (await this.browser.extensions()).get(this.id);
    assert.ok(worker && extension, `The extension in ${folder} did not start. Build it again.`);
    this.extension = extension;
    await until(() => worker.evaluate(BUTTON_OPENS_PANEL));
    // A worker that is being debugged is never stopped for being idle.
    await worker.client.detach();
  }

  uninstall(): Promise<void> {
    this.panels.clear();
    return this.browser.uninstallExtension(this.id);
  }

  pressButton(tab: Page): Promise<void> {
    return this.extension.triggerAction(tab);
  }

  async openPanel(tab: Page): Promise<Page> {
    const earlier = new Set(this.browser.targets());
    await this.pressButton(tab);
    const isNewPanel = (it: Target): boolean => this.serves(it, "panel.html") && !earlier.has(it);
    const target = await this.browser.waitForTarget(isNewPanel, PATIENCE);
    const panel = await target.asPage();
    this.panels.set(panel, target);
    return panel;
  }

  async closePanel(panel: Page): Promise<void> {
    await panel.evaluate(() => void setTimeout(() => window.close()));
    await until(() => !this.browser.targets().some((it) => it === this.panels.get(panel)));
  }

  async stopWorker(): Promise<void> {
    const [tab] = await this.browser.pages();
    const client = await tab?.createCDPSession();
    assert.ok(client, "No tab is open");
    await client.send("ServiceWorker.enable");
    await client.send("ServiceWorker.stopAllWorkers");
    await client.detach();
  }

  async workerIsRunning(): Promise<boolean> {
    const client = await this.browser.target().createCDPSession();
    const { targetInfos } = await client.send("Target.getTargets");
    await client.detach();
    return targetInfos.some(({ url }) => url.endsWith(`${this.id}/worker.js`));
  }

  quit(): Promise<void> {
    return this.browser.close();
  }
}
