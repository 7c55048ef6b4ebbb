/** Compares a page with how it was before an action. */
import { lastControl } from "./actions.ts";
import { asksForLogin, isLoginPage, isStoppedByCaptcha } from "./challenges.ts";
import { complaints } from "./complaints.ts";
import { pageConfirmation } from "./confirmation.ts";
import { tidied } from "./context.ts";
import { visiblePopups } from "./popups.ts";
import type { Aftermath, Mark } from "./protocol.ts";
import { DIALOG, MENU } from "./regions.ts";
import { address, echoMasker } from "./secrets.ts";
import { observeChanges } from "./settle.ts";
import { elementsIn } from "./tree.ts";
import { currentValue, isField, labelOf } from "./values.ts";

const DOCUMENT = crypto.getRandomValues(new Uint32Array(2)).join("-");

interface Watch {
  popups: Element[];
  confirming: boolean;
  values: string;
  changed: boolean;
  /** What the browser said of the fields that kept a form from being sent. */
  invalid: string[];
  stop(): void;
}

let watch: Watch | undefined;

const allValues = (): string => JSON.stringify(elementsIn().filter(isField).map(currentValue));

/** A message that only tells of success may have the class of a popup too. */
const openPopups = (): Element[] =>
  visiblePopups().filter(
    (at) => at.matches(`${DIALOG}, ${MENU}`) || at.querySelector("button, a[href], input"),
  );

function startWatch(): Watch {
  const changes = new MutationObserver(() => {
    started.changed = true;
    changes.disconnect();
  });
  const onInvalid = ({ target }: Event): void => {
    if (!(target instanceof Element && "validationMessage" in target)) return;
    started.invalid.push(`${labelOf(target)}: ${String(target.validationMessage)}`);
  };
  const started: Watch = {
    popups: openPopups(),
    confirming: pageConfirmation() !== undefined,
    values: allValues(),
    changed: false,
    invalid: [],
    stop() {
      changes.disconnect();
      removeEventListener("invalid", onInvalid, true);
    },
  };
  observeChanges(changes);
  addEventListener("invalid", onInvalid, true);
  return started;
}

export function mark(): Mark {
  watch?.stop();
  watch = startWatch();
  const shown = complaints().map(echoMasker());
  return { document: DOCUMENT, url: address(), login: asksForLogin(), complaints: shown };
}

export function aftermath(before: Mark): Aftermath {
  const same = before.document === DOCUMENT ? watch : undefined;
  const stayed = before.url === address();
  const asks = pageConfirmation() !== undefined && !(same?.confirming && stayed);
  // A new document may have menus that are always open.
  const isNew = (at: Element): boolean => (same ? !same.popups.includes(at) : at.matches(DIALOG));
  const shown = [...complaints(), ...(same?.invalid ?? [])].map(echoMasker());
  return tidied({
    opened: asks || openPopups().some(isNew),
    confirming: asks && !same,
    unchanged: !!same && stayed && !same.changed && same.values === allValues(),
    complaints: shown.filter((text) => !before.complaints.includes(text)),
    login: asksForLogin() && !before.login,
    login_page: !(same && stayed) && !before.login && isLoginPage(),
    captcha: isStoppedByCaptcha(lastControl()),
  });
}
