/** Starts all that one task needs: its apps, the model, the proxy, a browser and the person. */
import { rmSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { BrowserName } from "../support/browser.ts";
import { Chromium } from "../support/chromium.ts";
import { withOwnDownloads } from "../support/downloads.ts";
import { Firefox } from "../support/firefox.ts";
import type { App, Data } from "./app.ts";
import { type AppName, APPS } from "./apps.ts";
import { copyExtension } from "./extension.ts";
import type { Hosts } from "./hosts.ts";
import { type Endpoint, type Exchange, startProxy } from "./model/proxy.ts";
import { Person } from "./person.ts";
import type { Task } from "./tasks/task.ts";

export type StartModel = (hosts: Hosts) => Promise<Endpoint & { close?(): Promise<void> }>;

export interface StageOptions {
  browser: BrowserName;
  /** The extension's folder, if it is not the one in dist/. */
  built?: string;
  patienceMs?: number;
}

export interface Stage {
  app: App;
  hosts: Hosts;
  person: Person;
  exchanges: Exchange[];
  /** The data of both apps. The tables of one that is only read start with its name. */
  data(): Promise<Data>;
}

/** Nothing is shared with another task, so one that goes badly cannot spoil the next. */
export async function onStage<T>(
  task: Task,
  startModel: StartModel,
  { browser, built, patienceMs }: StageOptions,
  use: (stage: Stage) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "countersign-run-"));
  const closers: (() => unknown)[] = [
    () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }),
  ];
  const hosts: Hosts = {};
  async function start(name: AppName): Promise<App> {
    const app = await APPS[name]();
    closers.push(() => app.close());
    hosts[name] = new URL(app.origin).host;
    return app;
  }
  try {
    const app = await start(task.app);
    const second = task.reads && (await start(task.reads));
    const model = await startModel(hosts);
    closers.push(() => model.close?.());
    const proxy = await startProxy(model);
    closers.push(() => proxy.close());

    const extension = join(folder, "extension");
    await copyExtension(browser, proxy.url, extension, built);
    const launchOptions = await withOwnDownloads(browser, join(folder, "profile"));
    const profile = await (browser === "firefox" ? Firefox : Chromium).launch(launchOptions);
    closers.push(() => profile.browser.close());
    if (second) {
      const tab = await profile.browser.newPage();
      await second.logIn(tab);
      await tab.close();
    }
    const person = await Person.start(profile, extension, app, patienceMs);

    async function data(): Promise<Data> {
      const read = Object.entries((await second?.data()) ?? {});
      const named = read.map(([table, records]) => [`${task.reads} ${table}`, records] as const);
      return { ...(await app.data()), ...Object.fromEntries(named) };
    }
    return await use({ app, hosts, person, exchanges: proxy.exchanges, data });
  } finally {
    for (const close of closers.reverse()) {
      await Promise.resolve()
        .then(close)
        .catch((error: Error) => console.error(error.message));
    }
  }
}
