/** WebDriver BiDi has no commands for an extension's button, sidebar or worker, so these use Firefox's own window. */
import assert from "node:assert/strict";
import type { Browser, LaunchOptions, Page } from "puppeteer-core";
import { launchFirefox } from "./browser.ts";
import type { Profile } from "./profile.ts";
import { until } from "./until.ts";

interface Connection {
  send<T>(method: string, parameters: object): Promise<{ result: T }>;
}

interface Evaluated {
  result?: { value?: unknown };
  exceptionDetails?: { text: string };
}

export class Firefox implements Profile {
  private id = "";

  private constructor(readonly browser: Browser) {}

  static async launch(options: LaunchOptions): Promise<Firefox> {
    const args = ["--remote-allow-system-access"];
    // With no desktop to show it, a system notification closes at once.
    const extraPrefsFirefox = { "alerts.useSystemBackend": false, ...options.extraPrefsFirefox };
    return new Firefox(
      await launchFirefox({ defaultViewport: null, args, ...options, extraPrefsFirefox }),
    );
  }

  /** Runs the body of an async function in a browser window, where `extension` is Countersign. */
  private async inWindow(body: string): Promise<unknown> {
    const { connection } = this.browser as unknown as { connection: Connection };
    const { result: tree } = await connection.send<{ contexts: { context: string }[] }>(
      "browsingContext.getTree",
      { "moz:scope": "chrome", maxDepth: 0 },
    );
    const { result } = await connection.send<Evaluated>("script.evaluate", {
      expression: `(async (extension) => { ${body} })(WebExtensionPolicy.getByID("${this.id}")?.extension)`,
      target: { context: tree.contexts[0]?.context },
      awaitPromise: true,
    });
    assert.equal(result.exceptionDetails?.text, undefined);
    return result.result?.value;
  }

  /** An expression for the element that holds this page, to use in `inWindow`. */
  private async holderOf(page: Page): Promise<string> {
    const id = await this.inWindow(`
      const { NavigableManager } = ChromeUtils.importESModule("chrome://remote/content/shared/NavigableManager.sys.mjs");
      return NavigableManager.getBrowserById("${(page.mainFrame() as unknown as { _id: string })._id}").browserId;`);
    return `BrowsingContext.getCurrentTopByBrowserId(${String(id)}).embedderElement`;
  }

  async install(folder: string): Promise<void> {
    this.id = await this.browser.installExtension(folder);
    await until(() => this.workerIsRunning());
  }

  async uninstall(): Promise<void> {
    // A browser that was restarted still has the preferences that `quit` set.
    await this.keepStorage(false);
    await this.browser.uninstallExtension(this.id);
  }

  private async keepStorage(keep: boolean): Promise<void> {
    await this.inWindow(`
      for (const kept of ["Storage", "Uuid"]) {
        Services.prefs.setBoolPref("extensions.webextensions.keep" + kept + "OnUninstall", ${keep});
      }`);
  }

  async pressButton(tab: Page): Promise<void> {
    const button = `toolbarbutton[data-extensionid="${this.id}"]`;
    await this.inWindow(
      `${await this.holderOf(tab)}.ownerDocument.querySelector('${button}').click();`,
    );
  }

  /** What the real sidebar shows, or nothing while it is closed. */
  async sidebarText(): Promise<string> {
    const text = await this.inWindow(`
      const sidebar = extension.views.values().find((view) => view.viewType === "sidebar");
      const messages = sidebar?.xulBrowser.messageManager;
      return messages && new Promise((resolve) => {
        messages.addMessageListener("text", ({ data }) => resolve(data));
        messages.loadFrameScript('data:,sendAsyncMessage("text", content.document.body?.innerText)', false);
        setTimeout(resolve, 1000);
      });`);
    return String(text ?? "");
  }

  /** Answers Firefox's own request for site access, once this panel has caused one. */
  async answerPrompt(panel: Page, allow: boolean): Promise<void> {
    const holder = await this.holderOf(panel);
    await until(() =>
      this.inWindow(`
        const prompt = PopupNotifications.getNotification("addon-webext-permissions", ${holder});
        prompt?.${allow ? "mainAction" : "secondaryActions[0]"}.callback({});
        prompt?.remove();
        return Boolean(prompt);`),
    );
  }

  /** BiDi cannot operate a sidebar, so the panel's page opens in a tab that is drawn but not selected. */
  async openPanel(tab: Page): Promise<Page> {
    await tab.bringToFront();
    const panel = await this.browser.newPage({ background: true });
    const holder = await this.holderOf(panel);
    await this.inWindow(`
      const triggeringPrincipal = Services.scriptSecurityManager.getSystemPrincipal();
      ${holder}.loadURI(Services.io.newURI(extension.getURL("panel.html")), { triggeringPrincipal });`);
    await until(() => panel.evaluate("location.protocol === 'moz-extension:'").catch(() => false));
    await this.inWindow(`${holder}.docShellIsActive = true;`);
    return panel;
  }

  closePanel(panel: Page): Promise<void> {
    return panel.close();
  }

  async stopWorker(): Promise<void> {
    await this.inWindow(`await extension.terminateBackground({ disableResetIdleForTest: true });`);
  }

  async workerIsRunning(): Promise<boolean> {
    return (await this.inWindow(`return extension?.backgroundState;`)) === "running";
  }

  /** Firefox uninstalls a temporary extension as it closes. */
  async quit(): Promise<void> {
    await this.keepStorage(true);
    await this.browser.close();
  }
}
