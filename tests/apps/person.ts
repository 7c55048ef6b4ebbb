/** A patient person at the panel, who agrees to whatever is asked and keeps note of it. */
import { setTimeout as sleep } from "node:timers/promises";
import type { ElementHandle, Page } from "puppeteer-core";
import { Panel } from "../extension/panel.ts";
import type { Profile } from "../support/profile.ts";
import type { App } from "./app.ts";

/** A model behind a relay may take minutes for each turn. */
const PATIENCE_MS = 25 * 60_000;
/** Approve is disabled for a moment when it appears, and for good if the plan has an obstacle. */
const BLOCKED_AFTER_MS = 15_000;
const POLL_MS = 200;
const SEND_ANSWERS = "Send answers";
/** The badges of a session that goes no further by itself. */
const STOPPED =
  /completed|partly done|failed|answered|stopped|paused|stalled|rejected|cancelled|too old|scheduled|plan only/i;

export class Person {
  /** The text of each box that asked something before approval. */
  readonly questions: string[] = [];
  /** The text of each box that asked something after it. */
  readonly prompts: string[] = [];
  private readonly deadline: number;

  private constructor(
    readonly tab: Page,
    readonly panel: Panel,
    patienceMs: number,
  ) {
    this.deadline = Date.now() + patienceMs;
  }

  /** Installs the extension, logs in, opens the panel on the app's home page and takes the model. */
  static async start(
    profile: Profile,
    extension: string,
    app: App,
    patienceMs = PATIENCE_MS,
  ): Promise<Person> {
    await profile.install(extension);
    const tab = await profile.browser.newPage();
    await app.logIn(tab);
    const panel = new Panel(await profile.openPanel(tab));
    await panel.press("Use this model");
    await panel.page.waitForSelector(".page .callout", { hidden: true });
    return new Person(tab, panel, patienceMs);
  }

  /** Sends the request and waits for a plan that can be approved. Throws if none comes. */
  async ask(request: string): Promise<void> {
    await this.panel.ask(request);
    let blockedAt = Infinity;
    await this.answerUntil(this.questions, async () => {
      const badge = await this.badge();
      if (STOPPED.test(badge)) throw new Error(`No plan was offered: ${badge}`);
      const button = await this.approveButton();
      blockedAt = button === "disabled" ? Math.min(blockedAt, Date.now()) : Infinity;
      if (Date.now() - blockedAt > BLOCKED_AFTER_MS) throw new Error("Approve stayed disabled");
      return button === "enabled";
    });
  }

  /** Approves the plan and waits until the run stops, however it went. */
  async approve(): Promise<void> {
    await this.panel.press("Approve");
    await this.answerUntil(this.prompts, async () => STOPPED.test(await this.badge()));
  }

  badge(): Promise<string> {
    return this.panel.text(".status .badge");
  }

  /** Unfolds the panel's list of calls and reads it. */
  calls(): Promise<string> {
    return this.panel.page.$$eval("details", (folds) => {
      const calls = folds.find((fold) => fold.textContent.trim().startsWith("Calls ("));
      if (calls) calls.open = true;
      return calls?.innerText ?? "";
    });
  }

  private approveButton(): Promise<"absent" | "disabled" | "enabled"> {
    return this.panel.page.$$eval("button", (buttons) => {
      const approve = buttons.find((button) => button.textContent.trim() === "Approve");
      if (!approve) return "absent";
      return approve.disabled ? "disabled" : "enabled";
    });
  }

  private async answerUntil(asked: string[], done: () => Promise<boolean>): Promise<void> {
    while (!(await done())) {
      if (Date.now() > this.deadline) throw new Error("The time for this task ran out");
      const button = await this.panel.page.$(".waiting button");
      if (button) {
        asked.push(await this.panel.text(".waiting"));
        await this.answer(button);
      }
      await sleep(POLL_MS);
    }
  }

  private async answer(button: ElementHandle<HTMLButtonElement>): Promise<void> {
    const label = await button.evaluate((button) => button.ariaLabel ?? button.textContent.trim());
    if (label === SEND_ANSWERS) await this.takeRecommendedAnswers();
    await this.panel.press(label);
    // The next box may have the same words, but it has a new button.
    const gone = (button: HTMLButtonElement): boolean => !button.isConnected || button.disabled;
    await this.panel.page.waitForFunction(gone, { polling: 50 }, button);
  }

  /** Where nothing is recommended, takes the first option, or leaves the choice to the planner. */
  private async takeRecommendedAnswers(): Promise<void> {
    const questions = await this.panel.page.$$(".waiting fieldset");
    for (const [nth, question] of questions.entries()) {
      const option = (await question.$(".choice:has(small)")) ?? (await question.$(".choice"));
      if (option) await option.evaluate((option) => (option as HTMLElement).click());
      else await this.panel.fill("Your answer", "Do what you think is best.", nth);
    }
  }
}
