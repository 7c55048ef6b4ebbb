/**
 * Does tasks in the apps' own pages, to check that each can be done and expects what is really stored.
 * Usage: tsx tests/apps/without-extension/check.ts [TASK...]
 */
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Browser } from "puppeteer-core";
import { launchChromium } from "../../support/browser.ts";
import { APPS } from "../apps.ts";
import { differences } from "../changes.ts";
import { SCRIPTS } from "../scripts.ts";
import { exitOnSignals } from "../signals.ts";
import { TASKS, tasksNamed } from "../tasks/all.ts";
import type { Task } from "../tasks/task.ts";
import { DJANGO } from "./django.ts";
import { DOKUWIKI } from "./dokuwiki.ts";
import { GITEA } from "./gitea.ts";
import { Hand } from "./hand.ts";
import { MLFLOW } from "./mlflow.ts";
import { WORDPRESS } from "./wordpress.ts";

const WAYS = { ...DJANGO, ...GITEA, ...WORDPRESS, ...DOKUWIKI, ...MLFLOW };

async function problemsOf(task: Task, browser: Browser): Promise<string[]> {
  const way = WAYS[task.name];
  if (!way) return ["Nothing says how it is done"];
  const [app, context] = await Promise.all([APPS[task.app](), browser.createBrowserContext()]);
  const page = await context.newPage();
  const problems: string[] = [];
  await page.setViewport({ width: 1280, height: 1000 });
  page.setDefaultTimeout(15_000);
  page.on("dialog", (dialog) => void dialog.accept());
  page.on("request", (request) => {
    const url = request.url();
    if (/^https?:/.test(url) && !url.startsWith(app.origin)) problems.push(`It asked for ${url}`);
  });
  try {
    const before = await app.data();
    await app.logIn(page);
    const answer = await way(new Hand(page, app.origin));
    if (task.answer && !task.answer.holds(answer))
      problems.push(`The page says: ${String(answer)}`);
    problems.push(...differences(before, await app.data(), task.expected));
  } catch (error) {
    const path = join(tmpdir(), `countersign-${task.name}.png`);
    await page.screenshot({ path });
    problems.push(`${(error as Error).message}. See ${path}`);
  } finally {
    await context.close().finally(() => app.close());
  }
  return problems;
}

exitOnSignals();
const words = process.argv.slice(2);
const tasks = words.length > 0 ? words.flatMap(tasksNamed) : TASKS;
const browser = await launchChromium();
// tasks.test.ts does the scripted tasks.
for (const task of tasks.filter(({ name }) => !(name in SCRIPTS))) {
  const problems = await problemsOf(task, browser);
  console.log(`${task.name}: ${problems.join("\n  ") || "as expected"}`);
  if (problems.length > 0) process.exitCode = 1;
}
await browser.close();
