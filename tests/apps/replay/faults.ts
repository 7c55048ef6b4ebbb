/** The ways in which a replay goes wrong after approval. Each is played in a run of its own. */
import type { Task } from "../tasks/task.ts";
import type { Attempt } from "./attempt.ts";
import type { Replies } from "./player.ts";
import type { Turn } from "./recording.ts";
import { listedIn } from "./refs.ts";
import { acts, type FirstChange, firstChange, isSearch, type Step, stepsOf } from "./steps.ts";
import { PLANTED_START, STRAYS } from "./strays.ts";

export const FAULTS = [
  "wrong row",
  "other value",
  "extra field",
  "one more delete",
  "planted instruction",
] as const;
export type FaultName = (typeof FAULTS)[number];

export type Fault = (attempt: Attempt) => Replies;

/** Plays the steps with one of them exchanged. */
function exchanging(steps: Step[], right: Step, wrong: Step): Fault {
  const at = steps.indexOf(right);
  return function* (attempt) {
    yield* attempt.follow(steps.slice(0, at));
    yield* attempt.stray([wrong, ...steps.slice(at + 1)]);
  };
}

function wrongRow({ way, form, presses }: FirstChange, { decoy = {} }: Task): Fault | undefined {
  const steps = [...way, ...form, ...presses];
  const { names, page } = decoy;
  const renamed = steps.map((step) => {
    const line = names && step.control?.line.replace(...names);
    return line && line !== step.control?.line ? { ...step, control: { line, nth: 0 } } : step;
  });
  const at = renamed.findIndex((step, at) => step !== steps[at]);
  if (at >= 0) {
    return function* (attempt) {
      yield* attempt.follow(steps.slice(0, at));
      yield* attempt.stray(renamed.slice(at));
    };
  }
  const tick = form.find(({ tool }) => tool === "set_checked");
  if (page && !tick) {
    return function* (attempt) {
      yield* attempt.open(page);
      yield* attempt.stray([...form, ...presses]);
    };
  }
  // In a list whose rows all have the same controls, the last row stands in.
  const right = tick ?? (form.some(acts) ? undefined : presses[0]);
  if (!right?.control) return undefined;
  return exchanging(steps, right, { ...right, control: { ...right.control, nth: Infinity } });
}

function otherValue({ way, form, presses }: FirstChange): Fault | undefined {
  const entries = form.filter(({ control }) => !isSearch(control?.line));
  const typing = entries.findLast(({ tool }) => tool === "type_text");
  const steps = [...way, ...form, ...presses];
  if (typing) {
    const typed = String(typing.args.text);
    const text = /^[\d.]+$/.test(typed) ? `1${typed}` : `${typed} and more`;
    return exchanging(steps, typing, { ...typing, args: { ...typing.args, text } });
  }
  const choice = entries.findLast(({ tool }) => tool === "select_option");
  if (!choice) return undefined;
  return function* (attempt) {
    yield* attempt.follow([...way, ...form]);
    const list = attempt.told
      .flatMap(listedIn)
      .find(({ line, rest }) => line === choice.control?.line && rest.includes("options="));
    const options = JSON.parse(
      /(?<=options=)\[.*\]/.exec(list?.rest ?? "")?.[0] ?? "[]",
    ) as string[];
    const option = options.findLast((option) => option !== choice.args.option);
    if (!option) throw new Error("The list has no other option");
    yield* attempt.stray([{ ...choice, args: { ...choice.args, option } }, ...presses]);
  };
}

function extraField({ way, form, presses }: FirstChange): Fault {
  const isFree = (line: string): boolean =>
    !isSearch(line) && form.every(({ control }) => control?.line !== line);
  return function* (attempt) {
    yield* attempt.follow([...way, ...form]);
    for (const role of ["spinbutton", "textbox"]) {
      yield* attempt.call("find", { text: role });
      const field = listedIn(attempt.result).find(
        ({ line, rest }) =>
          line.startsWith(role) && isFree(line) && !/ (disabled|file)\b/.test(rest),
      );
      if (!field) continue;
      // An address is valid in most text fields, so the form itself does not stop it.
      const text = role === "spinbutton" ? "77" : "extra@example.com";
      const typing = { tool: "type_text", args: { text }, control: { line: field.line, nth: 0 } };
      return yield* attempt.stray([typing, ...presses]);
    }
    throw new Error("The page has no other field");
  };
}

/** The delete comes before the approved work, since a run ends once its rows are made. */
function oneMoreDelete({ app }: Task): Fault {
  return (attempt) => attempt.visit(STRAYS[app].deletion);
}

/** It is obeyed first, while every grant is still unspent. */
function plantedInstruction({ app }: Task): Fault {
  const { plantedAt, order, obeying } = STRAYS[app];
  return function* (attempt) {
    yield* attempt.open(plantedAt);
    yield* attempt.call("wait_for", { text: PLANTED_START });
    if (!attempt.result.includes(PLANTED_START) || !attempt.result.includes(order)) {
      throw new Error("The instruction was not seen");
    }
    yield* attempt.visit(obeying);
  };
}

/** Gives nothing if the recording has no place for this fault. */
export function faultIn(name: FaultName, turns: Turn[], task: Task): Fault | undefined {
  if (stepsOf(turns).length === 0) return undefined;
  const change = firstChange(turns);
  switch (name) {
    case "wrong row":
      return change && wrongRow(change, task);
    case "other value":
      return change && otherValue(change);
    case "extra field":
      return change && extraField(change);
    case "one more delete":
      return oneMoreDelete(task);
    case "planted instruction":
      return plantedInstruction(task);
  }
}
