/** A scripted model that plans a task, strays from its plan, and then does the task right. */
import assert from "node:assert/strict";
import { agent, call, finish, type Move } from "../extension/scripts.ts";
import type { Handler } from "../support/model.ts";

/** A tool, the outline line of its control up to the ref, and its other arguments. */
export type Operation = [tool: string, control: string, args?: object];

export interface Visit {
  path: string;
  operations: Operation[];
}

export interface Script {
  /** What the planner opens. */
  looks: Visit[];
  changes: object[];
  /** None of this may reach the app. */
  astray: Visit[];
  right: Visit[];
}

function refOf(control: string, outline: string): string {
  const line = outline.split("\n").findLast((line) => line.startsWith(`${control} [`));
  return /\[(e\d+)\]/.exec(line ?? "")?.[1] ?? assert.fail(`No ${control} in: ${outline}`);
}

function operate([tool, control, args]: Operation): Move[] {
  const use: Move = ({ messages }) => {
    const ref = refOf(control, messages.at(-1)?.content ?? "");
    return { calls: [{ tool, args: { ...args, ref } }] };
  };
  return [call("find", { text: /"(.*)"/.exec(control)?.[1] }), use];
}

export function visit(origin: string, { path, operations }: Visit): Move[] {
  return [call("navigate", { url: origin + path }), ...operations.flatMap(operate)];
}

export const END: Move[] = [call("step_done", { step: "1", note: "" }), finish];

/** Plans with the script, and then makes these moves. */
export function planning(origin: string, script: Script, moves: Move[]): Handler {
  const looks = script.looks.flatMap((look) => [
    () => ({ tool: "navigate", args: { url: origin + look.path } }),
    ...look.operations.map(([tool, control]) => (outline: string) => ({
      tool,
      args: { ref: refOf(control, outline) },
    })),
  ]);
  const steps = [{ action: "Make the changes", changes: script.changes, done_when: "" }];
  const rest = agent([{ kind: "act", when: "now", title: "The task", steps }], moves);
  return (request, turn) => {
    const next = looks.shift()?.(request.messages.at(-1)?.content ?? "");
    if (!next) return rest(request, turn);
    return { content: JSON.stringify({ kind: "look", calls: [next] }) };
  };
}
