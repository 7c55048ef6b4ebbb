/** The approver that asks at the terminal. */
import type { Readable, Writable } from "node:stream";
import { fields, is, isObject, optional } from "./checks.ts";
import { Queue } from "./lane.ts";
import { dropTypedAhead, readLine } from "./lines.ts";
import type { Answer, Approver, Review } from "./review.ts";

const [YES, NO] = [/^(y|yes)$/i, /^(n|no)$/i];

type Ask = (question: string, ...allowed: RegExp[]) => Promise<string | undefined>;

/** Several gates can share an input, and an answer must go to the card that is in view. */
const queues = new WeakMap<Readable, Queue>();

export const userName = (): string | undefined =>
  process.env.USER || process.env.USERNAME || undefined;

async function answerTo({ kind, view }: Review, ask: Ask): Promise<Answer | undefined> {
  const by = userName();
  if (kind === "questions") {
    const texts: string[] = [];
    for (const { text } of view.questions) {
      const said = await ask(text);
      if (said === undefined) return undefined;
      texts.push(said);
    }
    return { action: "answer", texts };
  }
  if (kind === "paused") {
    return YES.test((await ask("Resume? [y/n]", YES, NO)) ?? "")
      ? { action: "resume", by }
      : undefined;
  }
  const said = await (kind === "plan"
    ? ask("Approve? [y/n, or say what to change]")
    : kind === "amendment"
      ? ask("Allow this call once? [y/n, or approve to amend the plan]", YES, NO, /^approve$/i)
      : ask("Allow? [y/n]", YES, NO));
  if (said === undefined) return undefined;
  if (NO.test(said)) return { action: "reject" };
  if (kind !== "plan") return { action: YES.test(said) ? "allow" : "approve", by };
  return YES.test(said) ? { action: "approve", by } : { action: "ask-for-changes", feedback: said };
}

const stream = (method: string): ReturnType<typeof is> =>
  optional(is("a stream", (value) => isObject(value) && typeof value[method] === "function"));

/**
 * Asks on standard error and reads standard input. Unless both are a terminal, it answers nothing.
 *
 * With `input` and `output` it uses those streams, whatever they are. Only a person may be writing to `input`.
 */
export function terminalApprover(streams: { input?: Readable; output?: Writable } = {}): Approver {
  fields({ input: stream("read"), output: stream("write") })(streams, "streams");
  return (review) => {
    const { input = process.stdin, output = process.stderr } = streams;
    const isSomeoneThere =
      (streams.input || process.stdin.isTTY) && (streams.output || process.stderr.isTTY);
    if (!isSomeoneThere) return undefined;

    // Enter alone answers nothing.
    const ask: Ask = async (question, ...allowed) => {
      for (;;) {
        output.write(`${question}\n`);
        const said = await readLine(input, review.signal);
        if (said === undefined) return undefined;
        if (allowed.length > 0 ? allowed.some((it) => it.test(said)) : said !== "") return said;
      }
    };
    const queue = queues.get(input) ?? new Queue();
    queues.set(input, queue);
    return queue.add(async () => {
      await dropTypedAhead(input);
      output.write(`${review.text.trimEnd()}\n${review.problem ? `${review.problem}\n` : ""}`);
      return answerTo(review, ask);
    });
  };
}
