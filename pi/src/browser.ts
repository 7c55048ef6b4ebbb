/** The plan's page in a browser. While it is open, the person can decide there as well as in Pi. */
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { findProgram, messageOf, type OpenSession, WebPage } from "#countersign";
import { visible } from "./draw.ts";
import { say } from "./screen.ts";

export class Browser {
  /** Set by whatever can start and stop the agent. It is called when the person acts in the page and Pi is not asking. */
  follow: (ctx: ExtensionContext) => Promise<void> = async () => undefined;
  #page: WebPage | undefined;
  #changes = new AbortController();
  #reviews = 0;

  /** Aborted when the person next acts in the page, which outdates any question that Pi is asking. */
  get nextChange(): AbortSignal {
    return this.#changes.signal;
  }

  /** A review that is under way in Pi takes up the page's changes by itself. */
  async whileReviewing(work: () => Promise<void>): Promise<void> {
    this.#reviews += 1;
    try {
      await work();
    } finally {
      this.#reviews -= 1;
    }
  }

  open(ctx: ExtensionContext, plan: OpenSession, by: string): void {
    if (this.#page?.isOpen && this.#page.session === plan) {
      return say(
        ctx,
        "The plan's page is open already. For a new one, close it and wait ten seconds.",
      );
    }
    this.#page?.close();
    const program = findProgram(plan.environment.workspace);
    // Once the plan is closed, Pi's session may have gone too, and its context with it.
    const warn = (error: unknown): void => {
      if (error && !plan.isClosed) say(ctx, visible(messageOf(error)), "warning");
    };
    this.#page = new WebPage(plan, { program, by }).on("ended", warn).on("changed", () => {
      this.#changes.abort();
      this.#changes = new AbortController();
      if (this.#reviews === 0) this.follow(ctx).catch(warn);
    });
    say(ctx, "The plan is opening in your browser. You can decide there or here.");
  }
}
