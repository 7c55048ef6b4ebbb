/** Moves for a scripted model that knows a page only by what the tools tell it. */
import assert from "node:assert/strict";
import type { Panel } from "./panel.ts";
import { call, type Move } from "./scripts.ts";

/** Waits for the control that the outline writes as `line`, then uses the ref that came with it. */
export function use(tool: string, line: string, args: object = {}, frame?: string): Move[] {
  const operate: Move = (request) => {
    const found = request.messages.at(-1)?.content ?? "";
    const [, after = ""] = found.split(`\n${line} [`);
    const ref = /^e\d+/.exec(after)?.[0];
    assert.ok(ref, `No ${line} in: ${found}`);
    return { calls: [{ tool, args: { ...args, ref } }] };
  };
  return [call("wait_for", { text: line, frame }), operate];
}

/** Makes the next move only if the last result matches. */
export function seeing(result: RegExp, next: Move): Move {
  return (request) => {
    assert.match(request.messages.at(-1)?.content ?? "", result);
    return next(request);
  };
}

export function grant(tool: string, control?: string): object {
  return { tool, context: control === undefined ? {} : { control: { starts_with: control } } };
}

export function oneStepPlan(title: string, sites: string[], allow: object[]): object {
  return { title, sites, steps: [{ id: "1", action: title, allow }] };
}

/** Reads the values on the confirmation card, and lets them go. */
export async function allowSending(panel: Panel, values: RegExp): Promise<void> {
  await panel.shows(values);
  await panel.press("Allow once");
}
