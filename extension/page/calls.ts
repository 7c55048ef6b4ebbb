/** `observe` and `act` prepare a call the same way, so what was judged is what is done. */
import { asAction, leaveSteps, vouchedBy, wasHeld } from "./actions.ts";
import { differingKeys } from "./compare.ts";
import { contextForGate, contextOf, withoutShownTexts } from "./context.ts";
import { covers } from "./covers.ts";
import { drag } from "./dragging.ts";
import { noteWritten } from "./edits.ts";
import { download, upload } from "./files.ts";
import { isFrame } from "./frames.ts";
import { pressKey } from "./keys.ts";
import type { ActRequest, ObserveRequest } from "./messages.ts";
import { divertingNewTab } from "./new-tab.ts";
import {
  choiceArgument,
  NotRun,
  type Operation,
  pageArgument,
  type Performed,
  textArgument,
} from "./operation.ts";
import { click, doubleClick, hover, rightClick, setChecked, submit } from "./pointer.ts";
import type { Args, Observation, PageExtras, PageOutcome } from "./protocol.ts";
import { find, lookFor, readPage, VIEWS } from "./reading.ts";
import { elementFor } from "./refs.ts";
import { DIRECTIONS, scroll } from "./scroll.ts";
import { address, echoMasker } from "./secrets.ts";
import { watchForLeaving } from "./settle.ts";
import { checkSize, focusedElement } from "./tree.ts";
import { selectOption, typeText } from "./typing.ts";

const MAX_TEXT = 100_000;
const MAX_NAME = 1000;

function focusedControl(): Element {
  const focused = focusedElement();
  if (isFrame(focused)) throw new Error('The focus is in a frame. Give the "ref" of a control.');
  return focused;
}

function prepare({ tool, args = {}, written }: ObserveRequest & PageExtras): Operation {
  checkSize();
  noteWritten(written ?? []);
  const text = (name: string): string => textArgument(args, name, MAX_NAME);
  const target = (): Element => elementFor(text("ref"));
  const given = (name: string): boolean => args[name] != null && args[name] !== "";
  const frame = given("frame") ? String(args.frame) : "";
  switch (tool) {
    case "read_page": {
      const [view, page] = [
        choiceArgument(args, "view", [...VIEWS], "outline"),
        pageArgument(args),
      ];
      return { kind: "read", perform: () => readPage(view, page, frame) };
    }
    case "find": {
      const [query, page] = [text("text"), pageArgument(args)];
      return { kind: "read", perform: () => find(query, page, frame) };
    }
    case "wait_for": {
      const query = given("text") ? text("text") : "";
      const gone = choiceArgument(args, "gone", [true, false], false);
      return { kind: "watch", perform: () => lookFor(query, gone, frame) };
    }
    case "screenshot": {
      const output = "Black boxes cover passwords, card details and frames.";
      return { kind: "watch", perform: () => ({ output, covers: covers() }) };
    }
    case "click":
      return click(target());
    case "double_click":
      return doubleClick(target());
    case "right_click":
      return rightClick(target());
    case "drag":
      return drag(target(), elementFor(text("onto")));
    case "type_text":
      return typeText(target(), textArgument(args, "text", MAX_TEXT));
    case "select_option":
      return selectOption(target(), text("option"));
    case "set_checked":
      return setChecked(target(), choiceArgument(args, "checked", [true, false]));
    case "press_key":
      return pressKey(given("ref") ? target() : focusedControl(), text("key"));
    case "submit":
      return submit(target());
    case "hover":
      return hover(target());
    case "scroll":
      return scroll(
        given("ref") ? target() : undefined,
        choiceArgument(args, "to", [...DIRECTIONS]),
      );
    case "download":
      return download(target());
    case "upload":
      return upload(target(), text("file"));
    default:
      throw new Error(`The page has no tool named ${JSON.stringify(tool)}.`);
  }
}

const onlyLooks = ({ kind }: Operation): boolean => kind === "read" || kind === "watch";

function perform(request: ActRequest & PageExtras, operation: Operation): PageOutcome {
  const { control, link } = operation;
  const again = request.may_send === true && control !== undefined && wasHeld(control);
  const run = (): PageOutcome => {
    const result = operation.perform({ attachment: request.attachment, again });
    const { steps, ...told }: Performed = typeof result === "string" ? { output: result } : result;
    if (steps) {
      leaveSteps(request, steps);
      told.unfinished = true;
    }
    return { outcome: told.pending ? "failed" : "succeeded", ...told };
  };
  if (onlyLooks(operation)) return run();
  const hide = echoMasker();
  watchForLeaving();
  const [outcome, opens] = asAction(request, operation, (): [PageOutcome, boolean] =>
    control && link?.startsWith("http") ? divertingNewTab(control, run) : [run(), false],
  );
  return { ...outcome, output: hide(outcome.output), ...(opens ? { opens: link } : {}) };
}

function messageOf(error: unknown): string {
  return echoMasker()(error instanceof Error ? error.message : String(error));
}

function notRun(error: unknown): PageOutcome {
  return { outcome: "not-run", output: `Nothing was done. ${messageOf(error)}` };
}

export function observe(request: ObserveRequest & PageExtras): Observation {
  try {
    const args: Args = { ...request.args };
    return { ok: true, args, context: contextForGate(prepare({ ...request, args })) };
  } catch (error) {
    return { ok: false, error: messageOf(error) };
  }
}

/** Throws unless the call is still what was judged. */
function prepareAsJudged(request: ActRequest & PageExtras): Operation {
  const operation = prepare({ ...request, args: { ...request.args } });
  // A read is judged by its address, and must work on a page that is still changing.
  const changed = onlyLooks(operation)
    ? differingKeys({ url: address() }, { url: request.context.url })
    : differingKeys(contextOf(operation), withoutShownTexts(request.context));
  if (changed.length > 0) {
    throw new Error(`The page has changed since the verdict (${changed.join(", ")}).`);
  }
  return operation;
}

export function vouchedActions(request: ActRequest & PageExtras): number[] {
  try {
    return vouchedBy(prepareAsJudged(request), request.context);
  } catch {
    // `act` will say what is wrong.
    return [];
  }
}

/**
 * Synchronous on purpose: the page cannot run between the check and the action, and the result is
 * on its way before a navigation that the action starts can replace the document.
 */
export function act(request: ActRequest & PageExtras): PageOutcome {
  let operation: Operation;
  try {
    operation = prepareAsJudged(request);
  } catch (error) {
    return notRun(error);
  }
  try {
    return perform(request, operation);
  } catch (error) {
    return error instanceof NotRun
      ? notRun(error)
      : { outcome: "failed", output: messageOf(error) };
  }
}
