/** `observe` and `act` prepare a call the same way, so what was judged is what is done. */
import { covers } from "./covers.ts";
import { fieldsSentBy } from "./fields.ts";
import { download, upload } from "./files.ts";
import { isFrame } from "./frames.ts";
import { caughtSubmitting, guardAgainstSubmits, liftGuard } from "./guard.ts";
import { pressKey } from "./keys.ts";
import { nameOf } from "./names.ts";
import { divertingNewTab } from "./new-tab.ts";
import { choiceArgument, type Operation, pageArgument, textArgument } from "./operation.ts";
import { click, hover, setChecked, submit } from "./pointer.ts";
import type {
  ActRequest,
  Args,
  Context,
  Observation,
  ObserveRequest,
  Outcome,
} from "./protocol.ts";
import { NOTHING_DONE } from "./protocol.ts";
import { find, lookFor, readPage, VIEWS } from "./reading.ts";
import { elementFor } from "./refs.ts";
import { roleOf } from "./roles.ts";
import { DIRECTIONS, scroll } from "./scroll.ts";
import { address, echoMasker } from "./secrets.ts";
import { watchForLeaving } from "./settle.ts";
import { checkSize, focusedElement } from "./tree.ts";
import { selectOption, typeText } from "./typing.ts";

const MAX_TEXT = 100_000;
const MAX_NAME = 1000;
const CONTEXT_KEYS = ["url", "control", "role", "effect", "fields", "link"] as const;

function focusedControl(): Element {
  const focused = focusedElement();
  if (isFrame(focused)) throw new Error('The focus is in a frame. Give the "ref" of a control.');
  return focused;
}

function prepare(tool: string, args: Args): Operation {
  checkSize();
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
      return { perform: () => readPage(view, page, frame) };
    }
    case "find": {
      const [query, page] = [text("text"), pageArgument(args)];
      return { perform: () => find(query, page, frame) };
    }
    case "wait_for": {
      const query = given("text") ? text("text") : "";
      const gone = choiceArgument(args, "gone", [true, false], false);
      return { perform: () => lookFor(query, gone, frame) };
    }
    case "screenshot": {
      const output = "Black boxes cover passwords, card details and frames.";
      return { perform: () => ({ output, covers: covers() }) };
    }
    case "click":
      return click(target());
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

function sends(tool: string, { control, effect }: Operation): boolean {
  return (
    effect === "sends" || (control !== undefined && caughtSubmitting(tool, control) !== undefined)
  );
}

function contextOf(tool: string, operation: Operation): Context {
  const { control, effect, link } = operation;
  const context: Context = { url: address() };
  if (!control) return context;
  const hide = echoMasker();
  context.control = hide(nameOf(control));
  context.role = roleOf(control);
  if (link !== undefined) context.link = link;
  const sending = sends(tool, operation);
  if (sending || effect === "secret") context.effect = "destructive";
  const sender = caughtSubmitting(tool, control)?.form ?? control;
  const fields = [...(sending ? fieldsSentBy(sender) : []), ...(operation.fields ?? [])];
  if (fields.length > 0) {
    context.fields = Object.fromEntries(fields.map(([label, value]) => [hide(label), hide(value)]));
  }
  return context;
}

function perform({ tool, attachment }: ActRequest, operation: Operation): Outcome {
  const { control, link } = operation;
  const run = (): Outcome => {
    const result = operation.perform(attachment);
    const told = typeof result === "string" ? { output: result } : result;
    return { ok: !told.pending, ...told };
  };
  if (!control) return run();
  const hide = echoMasker();
  liftGuard();
  if (!sends(tool, operation)) guardAgainstSubmits(tool, control);
  watchForLeaving();
  const [outcome, opens] = link?.startsWith("http")
    ? divertingNewTab(control, run)
    : [run(), false];
  return { ...outcome, output: hide(outcome.output), ...(opens ? { opens: link } : {}) };
}

/** Key order does not survive the trip through the background. */
function canonical(value: Context[keyof Context]): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value ?? null);
  return JSON.stringify(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

function messageOf(error: unknown): string {
  return echoMasker()(error instanceof Error ? error.message : String(error));
}

export function observe(request: ObserveRequest): Observation {
  try {
    const args = { ...request.args };
    const operation = prepare(request.tool, args);
    const observation = { ok: true, args, context: contextOf(request.tool, operation) } as const;
    return operation.effect === "secret" ? { ...observation, secret: true } : observation;
  } catch (error) {
    return { ok: false, error: messageOf(error) };
  }
}

/**
 * Synchronous on purpose: the page cannot run between the check and the action, and the result is
 * on its way before a navigation that the action starts can replace the document.
 */
export function act(request: ActRequest): Outcome {
  let operation: Operation;
  try {
    operation = prepare(request.tool, { ...request.args });
    const now = contextOf(request.tool, operation);
    const changed = CONTEXT_KEYS.filter(
      (key) => canonical(now[key]) !== canonical(request.context[key]),
    );
    if (changed.length > 0) {
      throw new Error(`The page has changed since the verdict (${changed.join(", ")}).`);
    }
  } catch (error) {
    return { ok: false, output: `${NOTHING_DONE} ${messageOf(error)}` };
  }
  try {
    return perform(request, operation);
  } catch (error) {
    return { ok: false, output: messageOf(error) };
  }
}
