/** What crates/panel imports, when the program serves it. The extension's is ../panel/bridge.ts. */

import { TranslatableError } from "../panel/wording.js";
import { savedPhrases } from "./language.js";
import { message } from "./panel.js";
import { post } from "./server.js";

export { download, focus, focusAgain, reveal, startAtTop } from "../panel/dom.js";
export { localTime, weekdays, zones } from "../panel/wording.js";
export { languages } from "./language.js";

/**
 * @template T
 * @typedef {{ value: T, error?: string }} Reply
 */
/**
 * @typedef {object} Update
 * @property {number} number
 * @property {Reply<{ is_over: boolean, needs_person: boolean }>} status
 * @property {Reply<{ view: { card: { title: string } | null } }>} screen
 */

/** @type {((screen: unknown) => void) | undefined} */
let listener;
/** @type {unknown} */
let latest;

const NAME = document.title;

export const isWebReview = () => true;

/** @param {unknown} request */
export async function send(request) {
  const reply = /** @type {Reply<unknown>} */ (await post("ask", request));
  if (reply.error !== undefined) throw new Error(reply.error);
  return reply.value;
}

/**
 * @param {string} _session
 * @param {(screen: unknown) => void} onScreen
 */
export function watch(_session, onScreen) {
  listener = onScreen;
  // The panel is in the middle of drawing.
  if (latest) queueMicrotask(() => listener?.(latest));
}

/** The session is still followed, since that is how the program knows that the page is open. */
export function unwatch() {
  listener = undefined;
}

/**
 * It waits on a request and not on a timer, which a browser slows down in a tab that is not showing.
 * @param {Promise<void>} loaded Settles once the panel's module can be called.
 */
export async function follow(loaded) {
  // A reload does not wait for the module, so that a slow one does not look like a page that has gone.
  if (!savedPhrases()) await loaded;
  let [after, isOver] = [0, false];
  try {
    for (;;) {
      const update = /** @type {Update | null} */ (await post(`watch?after=${after}`, "Screen"));
      if (!update) continue;
      const { number, status, screen } = update;
      if (screen.error !== undefined) throw new Error(screen.error);
      [after, isOver] = [number, status.value.is_over];
      setTitle(screen.value.view.card?.title, status.value.needs_person);
      show({ Ok: screen.value });
    }
  } catch (error) {
    setTitle(undefined, false);
    // A report stays true, but any other screen would go out of date.
    if (isOver) return;
    await loaded;
    const { message: text } = /** @type {Error} */ (error);
    show({ Err: error instanceof TranslatableError ? message(error.messageKey) : text });
  }
}

/** @param {unknown} screen */
function show(screen) {
  latest = screen;
  listener?.(screen);
}

/**
 * @param {string | undefined} plan
 * @param {boolean} needsPerson
 */
function setTitle(plan, needsPerson) {
  document.title = `${needsPerson ? "● " : ""}${plan ? `${plan} – ${NAME}` : NAME}`;
}

// The plan runs in no tab of this browser, so there is none to name and no site to ask for.
export const currentTab = async () => ({ id: 0, url: "" });
export const requestAccess = async () => true;

/** The module imports these too, for parts of the panel that this page never draws. */
function onlyInTheExtension() {
  throw new Error("This needs the Countersign extension.");
}
export {
  onlyInTheExtension as downloadBackup,
  onlyInTheExtension as offerFile,
  onlyInTheExtension as originOf,
  onlyInTheExtension as readBase64,
  onlyInTheExtension as showingOrigin,
};
