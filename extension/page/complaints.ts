/** The error messages that a page shows. */
import { isEntry } from "./fields.ts";
import { hasControlRole } from "./roles.ts";
import { visibleText } from "./snapshot.ts";
import { closest, elementsIn, isVisible, lineage, squeeze, startOf } from "./tree.ts";
import { classWords } from "./words.ts";

const LONGEST = 300;
const MOST = 20;
const ERROR_CLASS = /\b(error|errors|errornote|errorlist|invalid feedback)\b/;
/** WordPress gives the class "settings-error" to every notice about settings. */
const SUCCESS_CLASS = /\bsuccess\b/;
const WARNING_COLOUR = /\b(danger|negative|failure|critical)\b/;
const MESSAGE_CLASS = /\b(alert|message|flash|toast|toastify|notification|banner)\b/;
/** Pages announce success as an alert too. */
const FAILURE_WORDS =
  /\b(error|fail(ed|ure)?|invalid|required|denied|cannot|can't|could not|couldn't|unable|wrong|must)\b/i;

function isComplaint(element: Element): boolean {
  const classes = classWords(element).join(" ");
  const isAlert = element.matches("[role=alert]");
  const isMessage = isAlert || MESSAGE_CLASS.test(classes);
  const isMarked =
    ERROR_CLASS.test(classes) ||
    (isMessage && WARNING_COLOUR.test(classes)) ||
    (isAlert && FAILURE_WORDS.test(element.textContent ?? ""));
  if (!isMarked || SUCCESS_CLASS.test(classes)) return false;
  if (hasControlRole(element) || !isVisible(element)) return false;
  // The row of a form is marked too, and a cell may show a record's state.
  return !elementsIn(element).some(isEntry) && (isMessage || !isInPlainCell(element));
}

function isInPlainCell(element: Element): boolean {
  const cell = closest(element, "td");
  return cell !== undefined && !elementsIn(cell).some(isEntry);
}

export function complaints(): string[] {
  const marked = elementsIn().filter((at) => at.matches("[class], [role]") && isComplaint(at));
  const outermost = marked.filter(
    (at) =>
      !lineage(at)
        .slice(1)
        .some((up) => marked.includes(up)),
  );
  const texts = outermost.map((at) => startOf(squeeze(visibleText(at)), LONGEST));
  return [...new Set(texts)].filter(Boolean).slice(0, MOST);
}
