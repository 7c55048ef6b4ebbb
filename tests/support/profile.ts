import type { Browser, Page } from "puppeteer-core";

/** A running browser, and what each kind does in its own way. It holds one Countersign at a time. */
export interface Profile {
  readonly browser: Browser;
  /** Returns once the toolbar button works. */
  install(folder: string): Promise<void>;
  /** Also deletes all that the extension stored. */
  uninstall(): Promise<void>;
  /** Presses the toolbar button in this tab's window. */
  pressButton(tab: Page): Promise<void>;
  /** Opens the panel in this tab's window. */
  openPanel(tab: Page): Promise<Page>;
  closePanel(panel: Page): Promise<void>;
  /** Stops the worker, as the browser may at any moment. */
  stopWorker(): Promise<void>;
  workerIsRunning(): Promise<boolean>;
  /** Closes the browser, and keeps what the extension stored. */
  quit(): Promise<void>;
}
