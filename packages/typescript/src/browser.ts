/** The approver that asks in a browser, through the `countersign` program. */
import { fields, optional, someText } from "./checks.ts";
import { CountersignError, messageOf } from "./errors.ts";
import type { OpenSession } from "./host/open-session.ts";
import { findProgram } from "./host/program.ts";
import { WebPage } from "./host/web-page.ts";
import { sessionOf, waitsForPerson } from "./person.ts";
import type { Approver } from "./review.ts";
import { userName } from "./terminal.ts";

export interface BrowserOptions {
  /** The full path of the `countersign` program. The default is `COUNTERSIGN_PROGRAM`, or else the one on `PATH`. */
  program?: string;
  /** The person's name for the journal. The default is the user's. */
  by?: string;
}

/** The program asks whether anything has changed, then for the screen, and then again whether anything has changed. */
const REQUESTS_TO_CATCH_UP = 3;

const pages = new WeakMap<OpenSession, WebPage>();

/** The person decides in the page itself, which then follows the run. Closing it decides nothing. */
export function browserApprover(options: BrowserOptions = {}): Approver {
  fields({ program: optional(someText), by: optional(someText) })(options, "options");
  const by = (options.by ?? userName() ?? "the user").toWellFormed();
  return async (review) => {
    const open = sessionOf(review);
    let page = pages.get(open);
    if (!page?.isOpen) {
      let program: string;
      try {
        program = findProgram(open.environment.workspace, options.program);
      } catch (cause) {
        throw new CountersignError(messageOf(cause), { cause });
      }
      page = new WebPage(open, { program, by, mayPrint: true });
      pages.set(open, page);
    }
    await page.until(() => !waitsForPerson(open), review.signal);
    return undefined;
  };
}

/** Gives an open page the time to show the report, since the process may be about to end. */
export async function letPageCatchUp(open: OpenSession): Promise<void> {
  let answered = 0;
  // The run is over whatever becomes of its page.
  await pages
    .get(open)
    ?.until(() => (answered += 1) >= REQUESTS_TO_CATCH_UP)
    .catch(() => undefined);
}
