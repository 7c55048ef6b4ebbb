/** Operates an app's own pages as a person would, with no extension. */
import type { ElementHandle, Page } from "puppeteer-core";
import { attached } from "../tasks/task.ts";

/** For each task, how it is done. A question's way returns the text that answers it. */
export type Ways = Record<string, (hand: Hand) => Promise<unknown>>;

export class Hand {
  constructor(
    readonly page: Page,
    private readonly origin: string,
  ) {}

  /** Some pages keep a request open for good. */
  async settle(): Promise<void> {
    await this.page.waitForNetworkIdle({ timeout: 2500 }).catch(() => undefined);
  }

  async open(path: string): Promise<void> {
    await this.page.goto(this.origin + path);
  }

  /** The first element that matches and shows, and has this text if one is given. */
  async find(selector: string, text = ""): Promise<ElementHandle<HTMLInputElement>> {
    const found = this.page.waitForFunction(
      (selector, text) =>
        [...document.querySelectorAll<HTMLElement>(selector)].find(
          (it) =>
            it.checkVisibility() &&
            !it.matches(":disabled") &&
            (!text || it.textContent.trim() === text),
        ),
      { polling: 100 },
      selector,
      text,
    );
    return (await found.catch(() => {
      throw new Error(`The page has no ${selector} ${text}`);
    })) as ElementHandle<HTMLInputElement>;
  }

  async click(selector: string, text?: string): Promise<void> {
    await (await this.find(selector, text)).click();
  }

  /** Clicks what loads another page. */
  async submit(selector: string, text?: string): Promise<void> {
    await Promise.all([this.page.waitForNavigation(), this.click(selector, text)]);
  }

  /** Clicks what saves without loading one. */
  async save(selector: string, text?: string): Promise<void> {
    await this.click(selector, text);
    await this.settle();
  }

  async fill(selector: string, text: string): Promise<void> {
    const field = await this.find(selector);
    await field.focus();
    await field.evaluate((field) => field.select());
    await this.page.keyboard.press("Backspace");
    if (text) await this.page.keyboard.sendCharacter(text);
  }

  async choose(selector: string, value: string): Promise<void> {
    await (await this.find(selector)).select(value);
  }

  async upload(selector: string, name: string): Promise<void> {
    const field = (await this.page.waitForSelector(selector)) as ElementHandle<HTMLInputElement>;
    await field.uploadFile(attached(name).path);
  }

  /** The text of every element that matches. */
  async read(selector: string): Promise<string[]> {
    await this.find(selector);
    return this.page.$$eval(selector, (all) =>
      all.map((it) => (it as HTMLElement).innerText.trim()),
    );
  }
}
