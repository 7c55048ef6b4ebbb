/** `observe` and `act` prepare a call the same way, so what was judged is what is done. */
import { fieldsSentBy } from "./fields.ts";
import { pressKey } from "./keys.ts";
import { nameOf } from "./names.ts";
import { click, selectOption, typeText } from "./operate.ts";
import { type Operation, textArgument } from "./operation.ts";
import { find, readPage } from "./outline.ts";
import type {
  ActRequest,
  Args,
  Context,
  Observation,
  ObserveRequest,
  Outcome,
} from "./protocol.ts";
import { NOTHING_DONE } from "./protocol.ts";
import { elementFor } from "./refs.ts";
import { roleOf } from "./roles.ts";
import { echoMasker } from "./secrets.ts";
import { watchForLeaving } from "./settle.ts";
import { focusedElement } from "./tree.ts";

const MAX_TEXT = 100_000;
const MAX_NAME = 1000;
const CONTEXT_KEYS = ["url", "control", "role", "effect", "fields", "link"] as const;

function pageArgument(args: Args): number {
  const page = args.page ?? 1;
  if (typeof page === "number" && Number.isInteger(page) && page >= 1) return page;
  throw new Error('The argument "page" must be a whole number, from 1.');
}

function prepare(tool: string, args: Args): Operation {
  const target = (): Element => elementFor(textArgument(args, "ref", MAX_NAME));
  switch (tool) {
    case "read_page": {
      const page = pageArgument(args);
      return { perform: () => readPage(page) };
    }
    case "find": {
      const query = textArgument(args, "text", MAX_NAME);
      const page = pageArgument(args);
      return { perform: () => find(query, page) };
    }
    case "click":
      return click(target());
    case "type_text":
      return typeText(target(), textArgument(args, "text", MAX_TEXT));
    case "select_option":
      return selectOption(target(), textArgument(args, "option", MAX_NAME));
    case "press_key":
      return pressKey(
        args.ref == null ? focusedElement() : target(),
        textArgument(args, "key", MAX_NAME),
      );
    default:
      throw new Error(`The page has no tool named ${JSON.stringify(tool)}.`);
  }
}

function contextOf({ control, effect, link }: Operation): Context {
  const context: Context = { url: location.href };
  if (!control) return context;
  const hide = echoMasker();
  context.control = hide(nameOf(control));
  context.role = roleOf(control);
  if (link !== undefined) context.link = link;
  if (effect !== "plain") context.effect = "destructive";
  const fields = effect === "sends" ? fieldsSentBy(control) : [];
  if (fields.length > 0) {
    context.fields = Object.fromEntries(fields.map(([label, value]) => [hide(label), hide(value)]));
  }
  return context;
}

/** Key order does not survive the trip through the background. */
function canonical(value: Context[keyof Context]): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value ?? null);
  return JSON.stringify(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function observe(request: ObserveRequest): Observation {
  try {
    const args = { ...request.args };
    const operation = prepare(request.tool, args);
    const observation = { ok: true, args, context: contextOf(operation) } as const;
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
    const now = contextOf(operation);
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
    if (operation.control) watchForLeaving();
    return { ok: true, output: operation.perform() };
  } catch (error) {
    return { ok: false, output: messageOf(error) };
  }
}
