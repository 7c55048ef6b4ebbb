/** Plans, and what the scripted model does with them. */
import assert from "node:assert/strict";
import { PEOPLE } from "../../examples/site/repository.ts";
import type { ChatRequest, Handler, ModelReply } from "../support/model.ts";

export const REQUEST = "Follow the first ten stargazers";

export type Move = (request: ChatRequest) => ModelReply | Promise<ModelReply>;

export function follows(count: number): string[] {
  return PEOPLE.slice(0, count).map((name) => `/users/${name}/follow`);
}

export function followPlan(origin: string, count: number) {
  const follow = {
    tool: "click",
    max_calls: count,
    context: { control: { starts_with: "Follow" } },
  };
  const next = {
    tool: "click",
    max_calls: 1,
    context: { role: { equals: "link" }, control: { equals: "Next" } },
  };
  return {
    title: "Follow the first stargazers",
    goal: "Follow the first people who starred acme/widget",
    sites: [origin],
    steps: [
      {
        id: "read",
        action: "Read the list of stargazers",
        done_when: "The names on the first page are known",
      },
      {
        id: "follow",
        action: "Follow each person in turn",
        done_when: "The page counts them as followed",
        allow: [follow, next],
      },
    ],
    memory: { ledger: { action: "follow", expected: count } },
    risks: ["Each person is notified"],
  };
}

export function reply(value: object): ModelReply {
  return { content: JSON.stringify(value) };
}

export function call(tool: string, args: object = {}): Move {
  return () => ({ calls: [{ tool, args }] });
}

/** Resolves the rows that were acted on first, if the plan keeps a ledger. */
export function done(step: string): Move {
  return ({ tools = [] }) => {
    const keepsLedger = tools.some((tool) => tool.function.name === "update_ledger");
    const rows = keepsLedger ? [{ tool: "update_ledger", args: { status: "processed" } }] : [];
    return { calls: [...rows, { tool: "step_done", args: { step, note: "" } }] };
  };
}

export const finish = call("finish", { summary: "All **done**." });

/** Finds a control, then uses the ref that the page gave. */
export function operate(tool: string, name: string, args: object = {}): Move[] {
  const use: Move = (request) => {
    const found = request.messages.at(-1)?.content ?? "";
    const ref = new RegExp(`"${name}" \\[(e\\d+)\\]`).exec(found)?.[1];
    assert.ok(ref, `No "${name}" in: ${found}`);
    return { calls: [{ tool, args: { ...args, ref } }] };
  };
  return [call("find", { text: name }), use];
}

export function click(name: string): Move[] {
  return operate("click", name);
}

export function follow(from: number, to: number): Move[] {
  return PEOPLE.slice(from, to).flatMap((name) =>
    operate("click", `Follow ${name}`, { ledger_row: name }),
  );
}

/** A move that never answers, and a flag for when the model has come to it. */
export function hang(): Move & { reached: boolean } {
  const move = Object.assign(
    (): ModelReply => {
      move.reached = true;
      return { hang: true };
    },
    { reached: false },
  );
  return move;
}

/** Only the executor is offered tools. Every other request gets the next of `replies`, or the last. */
export function agent(replies: object[], moves: Move[] = []): Handler {
  let replied = 0;
  return (request) => {
    if (!request.tools?.length)
      return reply(replies[Math.min(replied++, replies.length - 1)] ?? {});
    const move = moves.shift();
    assert.ok(move, `The script has no move left after: ${request.messages.at(-1)?.content}`);
    return move(request);
  };
}

/** A move that waits to be released, and a flag for when the model has come to it. */
export function held(move: Move): Move & { reached: boolean; release(): void } {
  let release = (): void => undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  const wait: Move = async (request) => {
    waiting.reached = true;
    await released;
    return move(request);
  };
  const waiting = Object.assign(wait, { reached: false, release });
  return waiting;
}
