/** The side panel, as a person uses it: by the words on its buttons and fields. */
import assert from "node:assert/strict";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import axe from "axe-core";
import type { ElementHandle, Page } from "puppeteer-core";

const PATIENCE = { timeout: 60_000, polling: 50 };

export class Panel {
  constructor(readonly page: Page) {}

  /** The nth enabled element that matches `selector` and has this text. */
  private async find(selector: string, text: string, nth = 0): Promise<ElementHandle<HTMLElement>> {
    const found = this.page.waitForFunction(
      (selector, text, nth) => {
        const all = [...document.querySelectorAll<HTMLElement>(selector)].filter((element) =>
          element.checkVisibility(),
        );
        const exact = all.filter((element) =>
          [element.textContent.trim(), element.ariaLabel].includes(text),
        );
        // These go on with a note, a date or a count.
        const near = all.filter(
          (element) =>
            !element.matches("button:not(.row)") && element.textContent.trim().startsWith(text),
        );
        const element = (exact.length > 0 ? exact : near)[nth];
        return element && !element.matches(":disabled") && element;
      },
      PATIENCE,
      selector,
      text,
      nth,
    );
    return (await this.explained(found, `${selector} "${text}"`)) as ElementHandle<HTMLElement>;
  }

  private async explained<T>(waiting: Promise<T>, wanted: string): Promise<T> {
    return waiting.catch(async (cause: unknown) => {
      throw new Error(`The panel never showed ${wanted}. It shows:\n${await this.text()}`, {
        cause,
      });
    });
  }

  async offers(button: string): Promise<void> {
    await this.find("button", button);
  }

  /** Presses a button, a fold or a choice. */
  async press(text: string, nth = 0): Promise<void> {
    const element = await this.find("button, summary, label.choice", text, nth);
    // The header and the actions float over the ends of the page.
    await element.evaluate((element) => element.scrollIntoView({ block: "center" }));
    await element.click();
  }

  /** A slow double click, whose second half comes once the button `next` has appeared. */
  async pressTwice(text: string, next: string): Promise<void> {
    const element = await this.find("button", text);
    await element.evaluate((element) => element.scrollIntoView({ block: "center" }));
    const { x, y } = await element.clickablePoint();
    const { mouse } = this.page;
    // Firefox's automation counts clicks by itself, and only those that come together.
    if (await this.page.evaluate("location.protocol === 'moz-extension:'")) {
      await mouse.click(x, y, { count: 2 });
      return this.offers(next);
    }
    await mouse.click(x, y);
    // Wherever the layout puts it, the second click lands on it.
    const target = await (await this.find("button", next)).clickablePoint();
    const session = await this.page.createCDPSession();
    for (const type of ["mousePressed", "mouseReleased"] as const) {
      await session.send("Input.dispatchMouseEvent", {
        type,
        ...target,
        button: "left",
        clickCount: 2,
      });
    }
    await session.detach();
  }

  private async field(label: string, nth: number): Promise<ElementHandle<HTMLInputElement>> {
    const name = await this.find("label.field > span", label, nth);
    return name.evaluateHandle((name) => name.nextElementSibling as HTMLInputElement);
  }

  async fill(label: string, text: string, nth = 0): Promise<void> {
    const field = await this.field(label, nth);
    // A date or a time is typed in parts, in an order that depends on the browser's language.
    if (await field.evaluate((field) => /date|time/.test(field.type))) {
      return field.evaluate((field, text) => {
        field.value = text;
        field.dispatchEvent(new Event("input", { bubbles: true }));
      }, text);
    }
    await field.focus();
    await field.evaluate((field) => field.select());
    await this.page.evaluate((text) => document.execCommand("insertText", false, text), text);
  }

  async choose(label: string, option: string): Promise<void> {
    const list = await this.field(label, 0);
    const options = await list.$$eval("option", (options) => options.map((option) => option.text));
    assert.ok(options.includes(option), `${option} is not among ${options.join(", ")}`);
    await list.select(String(options.indexOf(option)));
  }

  async value(label: string, nth = 0): Promise<string> {
    return (await this.field(label, nth)).evaluate((field) => field.value);
  }

  text(selector = "body"): Promise<string> {
    return this.page.$$eval(selector, (found) =>
      found.map((element) => (element as HTMLElement).innerText).join("\n"),
    );
  }

  async shows(text: string | RegExp, selector = "body"): Promise<void> {
    const pattern = typeof text === "string" ? text.replace(/[^\w\s]/g, "\\$&") : text.source;
    const found = this.page.waitForFunction(
      (pattern, selector) =>
        [...document.querySelectorAll<HTMLElement>(selector)].some((element) =>
          new RegExp(pattern, "i").test(element.innerText),
        ),
      PATIENCE,
      pattern,
      selector,
    );
    await this.explained(found, `${String(text)} in ${selector}`);
  }

  reaches(phase: string): Promise<void> {
    return this.shows(phase, ".status .badge");
  }

  async ask(request: string): Promise<void> {
    await this.fill("Your request", request);
    await this.press("Send");
  }

  async paste(plan: object): Promise<void> {
    await this.press("Paste a plan");
    await this.fill("Plan text", JSON.stringify(plan));
    await this.press("Review plan");
  }

  async openFile(path: string): Promise<void> {
    await (await this.page.waitForSelector(".drop input"))?.uploadFile(path);
  }

  async attach(...paths: string[]): Promise<void> {
    await (await this.page.waitForSelector(".attach input"))?.uploadFile(...paths);
  }

  /** Moves with the Tab key alone to the control that has these words. */
  async tabTo(text: string): Promise<void> {
    for (let presses = 0; presses < 80; presses += 1) {
      await this.page.keyboard.press("Tab");
      const reached = await this.page.$eval("html", () => {
        const focused = document.activeElement;
        const named = focused?.closest("label")?.querySelector("span") ?? focused;
        return named?.ariaLabel ?? named?.textContent.trim();
      });
      if (reached === text) return;
    }
    assert.fail(`The Tab key never reached "${text}"`);
  }

  /** Turns the dark rules on or off, in a way that every browser allows. */
  private async wear(theme: string): Promise<void> {
    await this.page.evaluate((theme) => {
      document.documentElement.style.colorScheme = theme;
      for (const rule of [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules])) {
        if (rule instanceof CSSMediaRule && rule.cssText.includes("--page")) {
          rule.media.mediaText = theme === "dark" ? "all" : "not all";
        }
      }
    }, theme);
  }

  async drop(text: string): Promise<void> {
    await this.page.$eval(
      ".page",
      (page, text) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "plan.json"));
        page.dispatchEvent(
          new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }),
        );
      },
      text,
    );
  }

  /** Checks this state in both themes, and saves pictures if COUNTERSIGN_SCREENSHOTS names a folder. */
  async inspect(name: string): Promise<void> {
    // Each state is checked once, in Chromium.
    if (await this.page.evaluate("location.protocol === 'moz-extension:'")) return;
    const folder = process.env.COUNTERSIGN_SCREENSHOTS;
    if (!(await this.page.evaluate("window.axe !== undefined")))
      await this.page.evaluate(axe.source);
    await this.page.mouse.move(0, 0);
    for (const theme of ["dark", "light"]) {
      await this.wear(theme);
      if (folder) {
        await mkdir(folder, { recursive: true });
        await this.page.screenshot({ path: join(folder, `${name}-${theme}.png`) });
      }
      // The themes differ only in colour.
      const rules = theme === "dark" ? `runOnly: ["color-contrast"]` : "";
      const run = `axe.run({ resultTypes: ["violations"], ${rules} })`;
      const { violations } = (await this.page.evaluate(run)) as axe.AxeResults;
      const serious = violations.filter(
        ({ impact }) => impact === "serious" || impact === "critical",
      );
      assert.deepEqual(
        serious.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`),
        [],
      );
    }
    // Firefox's sidebar starts at 240 pixels.
    for (const width of ["240px", ""]) {
      const spill = await this.page.$eval(
        "body",
        (body, width) => {
          body.style.width = width;
          return body.scrollWidth - body.clientWidth;
        },
        width,
      );
      assert.equal(spill, 0, `The panel scrolls sideways ${width}`);
    }
  }
}
