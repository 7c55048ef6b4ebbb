/** The actions made in this document, and how later ones relate to them. */
import { isSame } from "./compare.ts";
import { acceptValues, noteFill, watchPress } from "./edits.ts";
import { noteTypedIn } from "./editors.ts";
import { isEntry } from "./fields.ts";
import { isFrame } from "./frames.ts";
import { fieldsWith, type Fill } from "./inputs.ts";
import type { ActRequest, Context } from "./messages.ts";
import type { Operation } from "./operation.ts";
import { rememberHeadings } from "./page-names.ts";
import { watchForPopups } from "./popups.ts";
import type { PageExtras } from "./protocol.ts";
import { asOpener } from "./records.ts";
import { isEditor } from "./roles.ts";
import { rememberRow } from "./rows.ts";
import { echoMasker, isSecret } from "./secrets.ts";
import { startOf } from "./tree.ts";
import { currentValue, fieldOf, isField } from "./values.ts";

interface Action {
  number: number | undefined;
  maySend: boolean;
  control: Element;
  context: Context;
  /** The field that it filled in, if it was a fill. */
  filled: Element | undefined;
  chooses: Operation["chooses"];
  /** The fields that went with it, and their values. */
  values: Map<Element, string>;
}

/** A page that retries a request does so long before this many more actions. */
const MOST_KEPT = 500;

const QUOTED = 300;
const FRAME_OPERATED = "countersign-frame-operated";

const actions: Action[] = [];
let lastFill: Fill | undefined;
let stepsLeft: (() => void)[] = [];

function filledBy({ control, kind }: Operation): Element | undefined {
  return control && kind !== "point" && isField(control) ? fieldOf(control) : undefined;
}

function valuesWith(control: Element, fill: Fill | undefined): Map<Element, string> {
  const values = new Map(fieldsWith(control).map((field) => [field, currentValue(field)]));
  return fill ? values.set(fill.field, fill.value) : values;
}

/** Notes what the page is like, tells the network guard, and runs `perform`. */
export function asAction<T>(
  request: ActRequest & PageExtras,
  operation: Operation,
  perform: () => T,
): T {
  const { control, kind, fill, chooses } = operation;
  const [filled, maySend] = [filledBy(operation), request.may_send === true];
  if (control) {
    const values = valuesWith(control, fill);
    const { action: number, context } = request;
    actions.push({ number, maySend, control, context, filled: fill?.field, chooses, values });
    actions.splice(0, actions.length - MOST_KEPT);
    watchForPopups(asOpener(control));
    rememberRow(control);
    rememberHeadings();
    if (filled) noteFill(filled);
    if (kind !== "point" && !isEntry(control)) watchPress(control);
  }
  lastFill = kind === "fill" ? fill : undefined;
  if (kind !== "point") tellOuterPage(lastFill && isEditor(lastFill.field) ? lastFill.value : null);
  return announced(request, perform);
}

/** Tells the hook whose doing the page's next requests are. */
function announced<T>(request: ActRequest & PageExtras, perform: () => T): T {
  const detail = JSON.stringify({ action: request.action, may_send: request.may_send === true });
  dispatchEvent(new CustomEvent("countersign-action", { detail }));
  try {
    return perform();
  } finally {
    dispatchEvent(new CustomEvent("countersign-action-end"));
  }
}

export function leaveSteps(request: ActRequest & PageExtras, steps: (() => void)[]): void {
  stepsLeft = steps.map((step) => () => announced(request, step));
}

/** Says whether more steps are left. */
export function takeStep(): boolean {
  stepsLeft.shift()?.();
  return stepsLeft.length > 0;
}

/** The form around an editor's frame sends its text, so the outer page must know of whatever may change it. */
function tellOuterPage(typed: string | null): void {
  window.frameElement?.dispatchEvent(new CustomEvent(FRAME_OPERATED, { detail: typed }));
}

export function followFramedEditors(): void {
  const onOperated = (event: Event): void => {
    const { target, detail } = event as CustomEvent<string | null>;
    if (!(target instanceof Element) || !isFrame(target)) return;
    noteFill(target);
    if (detail !== null) noteTypedIn(target, String(detail));
  };
  addEventListener(FRAME_OPERATED, onOperated, true);
}

export function lastControl(): Element | undefined {
  return actions.at(-1)?.control;
}

/** What is wrong with the field that the last action filled in, or nothing. Call it once the page has settled. */
export function readBack(): string {
  const fill = lastFill;
  lastFill = undefined;
  if (!fill?.field.isConnected) return "";
  const value = currentValue(fill.field);
  if (value === fill.value) return "";
  const holds = isSecret(fill.field) ? "another value" : JSON.stringify(startOf(value, QUOTED));
  return echoMasker()(`The page did not keep that value. The field now holds ${holds}.`);
}

/** Whether the last action on the control was not allowed to send. */
export function wasHeld(control: Element): boolean {
  return actions.findLast((action) => action.control === control)?.maySend === false;
}

/** One dialog's button serves many records, so being the same control is not enough. */
export function vouchedBy({ control, fill, chooses }: Operation, context: Context): number[] {
  if (!control) return [];
  const values = valuesWith(control, fill);
  const stillHas = (earlier: Action, field: Element): boolean =>
    values.has(field) && values.get(field) === earlier.values.get(field);
  const isVouched = (earlier: Action): boolean => {
    if (earlier.filled && values.has(earlier.filled)) return stillHas(earlier, earlier.filled);
    return (
      earlier.control === control &&
      String(earlier.chooses) === String(chooses) &&
      isSame(earlier.context.record, context.record) &&
      [...earlier.values.keys()].every((field) => stillHas(earlier, field))
    );
  };
  return actions.filter(isVouched).flatMap(({ number }) => number ?? []);
}

export function noteSent(number: number): boolean {
  const index = actions.findIndex((action) => action.number === number);
  const action = actions[index];
  if (!action) return false;
  const later = actions.slice(index + 1);
  acceptValues(action.values, new Set(later.flatMap(({ filled }) => filled ?? [])), action.control);
  return true;
}
