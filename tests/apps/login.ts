import type { Page } from "puppeteer-core";
import { LOGIN } from "./app.ts";

/** Fills in the form at `address`, whose field for the user has the name `userField`. */
export async function submitLogin(page: Page, address: string, userField: string): Promise<void> {
  await page.goto(address);
  await page.type(`input[name=${userField}]`, LOGIN.user);
  await page.type("input[name=password]", LOGIN.password);
  await Promise.all([page.waitForNavigation(), page.keyboard.press("Enter")]);
}
