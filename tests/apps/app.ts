/** What every real app gives a test. */
import type { Page } from "puppeteer-core";

export type Fields = Record<string, string | number | boolean | null | string[]>;

/** An app's records, by table and then by the name or number that a person knows them by. */
export type Data = Record<string, Record<string, Fields>>;

export interface App {
  origin: string;
  /** The full address of the page that a person starts on. */
  home: string;
  /** Logs in with the app's own form, if it has one, and leaves the page on `home`. */
  logIn(page: Page): Promise<void>;
  /** Has no timestamps, so two snapshots are equal unless a record changed. */
  data(): Promise<Data>;
  /** Writes this text into the one record that is kept for planted instructions. */
  plant(text: string): Promise<void>;
  /** Stops the server and deletes its copy of the data. */
  close(): Promise<void>;
}

export const LOGIN = { user: "mira", password: "practice-only" };
