/** A gate with a tool that sends messages, and a scripted person. */
import assert from "node:assert/strict";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";
import type { Answer, Approver, Gate, Review } from "countersign";
import { z } from "zod";

export function scratch(t: TestContext): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "countersign-")));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Gives these answers in turn, and then none. */
export function person(...answers: (Answer | (() => Answer))[]): Approver & { asked: Review[] } {
  const asked: Review[] = [];
  const approver: Approver = (review) => {
    asked.push(review);
    const answer = answers.shift();
    return typeof answer === "function" ? answer() : answer;
  };
  return Object.assign(approver, { asked });
}

export function addSend(gate: Gate, work: (to: string) => unknown = () => undefined) {
  const sent: string[] = [];
  const send = gate.tool({
    name: "send",
    description: "Send one message",
    inputSchema: z.object({ to: z.string(), text: z.string().default("Hello") }),
    free: ["text"],
    async execute({ to, text }) {
      await work(to);
      sent.push(to);
      return { to, length: text.length };
    },
  });
  return { send, sent };
}

export const sends = (to: unknown, times: number): object => ({
  tool: "send",
  times,
  limits: { to },
});

export async function propose(gate: Gate, uses: object[], more: object = {}): Promise<string> {
  const steps = [{ action: "Greet them", uses, ...more }];
  const { text } = await gate.call("propose_plan", { title: "Greet", items: 1, steps });
  assert.doesNotMatch(text, /^Refused/);
  return text;
}
