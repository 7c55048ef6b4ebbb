/** A patient person at the panel, who agrees to whatever is asked and keeps note of it. */
import { basename } from "node:path";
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
  /** While this holds, the person takes the last choice of a box, which refuses. */
  refuses = (): boolean => false;
  declined = 0;
  private hasLeftCard = false;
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

  async attach(path: string): Promise<void> {
    await this.panel.attach(path);
    await this.panel.shows(basename(path));
  }

  /** Sends the request, and says whether a plan waits for approval or the session ended without one. */
  async ask(request: string): Promise<boolean> {
    await this.panel.ask(request);
    let blockedAt = Infinity;
    await this.answerUntil(this.questions, async () => {
      const badge = await this.badge();
      if (STOPPED.test(badge)) return true;
      const button = await this.approveButton();
      blockedAt = button === "disabled" ? Math.min(blockedAt, Date.now()) : Infinity;
      if (Date.now() - blockedAt > BLOCKED_AFTER_MS) throw new Error("Approve stayed disabled");
      return button === "enabled";
    });
    return !STOPPED.test(await this.badge());
  }

  /** Approves the plan and waits until the run stops, however it went. */
  async approve(): Promise<void> {
    await this.panel.press("Approve");
    await this.answerUntil(this.prompts, async () => {
      await this.approveNewPlan();
      return STOPPED.test(await this.badge());
    });
  }

  /** Starts one run of an approved schedule, and waits until it has a result or needs help. */
  async runNow(): Promise<void> {
    await this.panel.press("Run now");
    await this.answerUntil(this.prompts, async () => {
      const isStuck = /paused|stalled/i.test(await this.badge());
      return isStuck || (await this.panel.text(".results")) !== "";
    });
  }

  /** What the card says under "When". */
  async schedule(): Promise<string> {
    return /^When\s+(.*)/im.exec(await this.panel.text("article.card"))?.[1] ?? "";
  }

  /** The answer to a question, or a run's closing words. */
  reply(): Promise<string> {
    return this.panel.text(".reply");
  }

  /** The report counts them all. A session that has none lists its latest calls. */
  async refusedCalls(): Promise<number> {
    const reported = /Calls refused: \W?(\d+)/.exec(await this.panel.text(".report"))?.[1];
    return Number(reported ?? (await this.calls()).match(/^(Refused|Held back) /gm)?.length ?? 0);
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

  /** A run that asks for a new plan has prompted the person too. */
  private async approveNewPlan(): Promise<void> {
    this.hasLeftCard ||= (await this.approveButton()) === "absent";
    if (!this.hasLeftCard || this.refuses() || (await this.approveButton()) !== "enabled") return;
    this.prompts.push(await this.panel.text("article.card"));
    this.hasLeftCard = false;
    await this.panel.press("Approve");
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
      const buttons = await this.panel.page.$$(".waiting .buttons button, .waiting button.primary");
      const refusing = this.refuses();
      const button = refusing ? buttons.at(-1) : buttons[0];
      if (button) {
        if (refusing) this.declined += 1;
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
