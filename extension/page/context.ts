/** Puts together what is observed about a call. */
import { alsoListed } from "./confirmation.ts";
import { fieldsSentBy } from "./fields.ts";
import { fieldsWith, inputsOf, pageFields } from "./inputs.ts";
import type { Context } from "./messages.ts";
import { hasOnlyCodeName, nameOf } from "./names.ts";
import type { Operation } from "./operation.ts";
import { pageRecords, recordsOf, textsShownFor } from "./records.ts";
import { roleOf } from "./roles.ts";
import { address, echoMasker } from "./secrets.ts";
import { dialogOf, signsOf } from "./signs.ts";

/** These hold addresses, or words of our own. */
const NEVER_MASKED = new Set(["url", "link", "role", "kind", "element", "key", "method"]);

/** Masks secrets, and leaves out what is false or empty, as the core does. */
export function tidied<T extends object>(facts: T): T {
  const hide = echoMasker();
  function tidy(value: unknown, key: string): unknown {
    if (typeof value === "string") return NEVER_MASKED.has(key) ? value : hide(value);
    if (Array.isArray(value)) return value.map((item) => tidy(item, ""));
    if (typeof value !== "object" || value === null) return value;
    if (key === "fields") {
      return Object.fromEntries(Object.entries(value).map((pair) => pair.map(hide)));
    }
    const kept = Object.entries(value).filter(([name, member]) => {
      if (Array.isArray(member)) return member.length > 0;
      return member === "" ? ["value", "given", "control"].includes(name) : Boolean(member);
    });
    return Object.fromEntries(kept.map(([name, member]) => [name, tidy(member, name)]));
  }
  return tidy(facts, "") as T;
}

function pageContext(): Context {
  return { record: pageRecords(), inputs: inputsOf(pageFields()), also: alsoListed(undefined) };
}

function controlContext(control: Element, operation: Operation): Context {
  const { kind, link, secret, fill, chooses } = operation;
  const signs = signsOf(control, operation);
  const onlyMoves = kind === "point" || (signs.element === "link" && !signs.request);
  const sent = kind === "press" && !onlyMoves ? fieldsSentBy(control) : [];
  const records = recordsOf(control);
  const fields = [...sent, ...(operation.fields ?? []), ...(chooses ? [chooses] : [])];
  const near = onlyMoves ? [] : fieldsWith(control);
  const inputs = inputsOf(near, control, fill, records.length > 1);
  const [[field], [input]] = [near, inputs];
  if (near.length === 1 && field && input && hasOnlyCodeName(field)) input.about = signs.dialog;
  if (chooses) inputs.push({ label: chooses[0], value: chooses[1], kind: "text", edited: true });
  return {
    control: nameOf(control),
    role: roleOf(control),
    link,
    fields: fields.length > 0 ? Object.fromEntries(fields) : undefined,
    secret,
    record: records,
    inputs,
    also: kind === "point" ? [] : alsoListed(dialogOf(control)),
    signs,
  };
}

export function contextOf(operation: Operation): Context {
  const { control, kind } = operation;
  const url = address();
  if (control) return tidied({ url, ...controlContext(control, operation) });
  if (kind === "read") return tidied({ url, ...pageContext() });
  return kind === "point" ? { url, signs: {} } : { url };
}

/** The context as the gate judges it. What its records show may change at any moment, so it is not compared later. */
export function contextForGate(operation: Operation): Context {
  const context = contextOf(operation);
  const { control, kind } = operation;
  if (!control || !context.record || kind === "point") return context;
  const shown = textsShownFor(control);
  const record = context.record.map((found, at) => tidied({ ...found, shows: shown[at] }));
  return { ...context, record };
}

export function withoutShownTexts(context: Context): Context {
  return { ...context, record: context.record?.map((found) => ({ ...found, shows: undefined })) };
}
