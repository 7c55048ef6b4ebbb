import type { Page } from "puppeteer-core";
import { LOGIN } from "./app.ts";

/** Fills in the form at `address`, whose two fields have these names. */
export async function submitLogin(
  page: Page,
  address: string,
  userField: string,
  passwordField = "password",
): Promise<void> {
  await page.goto(address);
  // Nothing is typed, since WordPress moves the focus a moment after its page loads.
  const enter = (field: Element, text: string): void =>
    void ((field as HTMLInputElement).value = text);
  await page.$eval(`input[name=${userField}]`, enter, LOGIN.user);
  await page.$eval(`input[name=${passwordField}]`, enter, LOGIN.password);
  await page.focus(`input[name=${passwordField}]`);
  await Promise.all([page.waitForNavigation(), page.keyboard.press("Enter")]);
}
