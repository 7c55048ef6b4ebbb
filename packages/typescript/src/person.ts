/** Puts a review to the approver, and passes its answer on. Apart from the page in a browser, nothing else speaks for the person. */
import {
  type Check,
  fields,
  isObject,
  listOf,
  mistake,
  oneOf,
  optional,
  someText,
  text,
} from "./checks.ts";
import { CountersignError } from "./errors.ts";
import type { OpenSession } from "./host/open-session.ts";
import type { Answer, Approver, Review } from "./review.ts";
import { plainView } from "./view.ts";

const FITTING: Record<Review["kind"], Answer["action"][]> = {
  plan: ["approve", "reject", "ask-for-changes"],
  questions: ["answer", "reject", "ask-for-changes"],
  call: ["allow", "reject"],
  step: ["allow", "reject"],
  amendment: ["allow", "approve", "reject"],
  paused: ["resume", "ask-for-changes"],
};

const FIELDS: Record<Answer["action"], Record<string, Check>> = {
  approve: { by: optional(someText) },
  allow: { by: optional(someText) },
  reject: { reason: optional(text) },
  "ask-for-changes": { feedback: text },
  answer: { texts: listOf(text) },
  resume: { by: optional(someText) },
};

function check({ kind }: Review, answer: unknown): void {
  if (!isObject(answer)) {
    throw mistake(
      "answer",
      `an object such as { action: "${FITTING[kind][0]}" }, or undefined`,
      answer,
    );
  }
  oneOf(FITTING[kind])(answer.action, `answer.action, for a review of kind "${kind}"`);
  fields({ action: text, ...FIELDS[answer.action as Answer["action"]] })(answer, "answer");
}

/** Whether it is the person's turn, as it also is after a run has failed. */
export function waitsForPerson(open: OpenSession): boolean {
  const waitsFor = open.waitsFor();
  return waitsFor === "person" || waitsFor === "retry";
}

const sessions = new WeakMap<Review, OpenSession>();

/** For the package's own approvers. No other is given the session. */
export function sessionOf(review: Review): OpenSession {
  const open = sessions.get(review);
  if (!open) throw mistake("review", "the very review that a gate gave its approver", review);
  return open;
}

function pendingReview(open: OpenSession): Review | undefined {
  if (!waitsForPerson(open)) return undefined;
  const [view, text] = open.use((session) => [plainView(session.view()), session.reviewText()]);
  const { waiting, phase, message } = view;
  if (waiting) return { kind: waiting.kind, text, view };
  if (phase === "questions") return { kind: "questions", text, view };
  if (phase === "proposed" || phase === "stale") return { kind: "plan", text, view };
  const standing = `The run is ${phase}. ${message.replace(/\s+/g, " ")}`.trimEnd();
  return { kind: "paused", text: `${text}${standing}\n`, view };
}

/** What an answer names. It is taken before the approver gets the view, which it could change. */
interface Shown {
  revision: string;
  question: number | undefined;
}

function passOn(open: OpenSession, { revision, question }: Shown, answer: Answer): void {
  const by = (("by" in answer && answer.by) || "the user").toWellFormed();
  if (answer.action === "approve") return open.approve(revision, by);
  open.use((session, { person }) => {
    switch (answer.action) {
      case "allow":
        return person.allow(session, BigInt(question ?? 0), by);
      case "reject":
        if (question !== undefined) return person.decline(session, BigInt(question));
        return person.reject(session, (answer.reason ?? "").toWellFormed());
      case "ask-for-changes":
        return person.askForChanges(session, answer.feedback.toWellFormed());
      case "answer":
        return person.answer(
          session,
          answer.texts.map((it) => it.toWellFormed()),
        );
      case "resume": {
        const controls = session.controls();
        if (controls.includes("retry")) return person.retry(session, by);
        const isVoid = controls.includes("review-again") && !controls.includes("resume");
        return isVoid ? person.reviewAgain(session) : person.resume(session, by);
      }
    }
  });
}

/** Asks until nothing waits for the person, or the approver has no answer. */
export async function askPerson(
  open: OpenSession,
  approver: Approver,
  signal?: AbortSignal,
): Promise<void> {
  let problems: string[] = [];
  for (let review; !signal?.aborted && (review = pendingReview(open));) {
    const { card, waiting } = review.view;
    const shown = { revision: card?.revision ?? "", question: waiting?.question };
    const asked = { ...review, problem: problems.at(-1), signal };
    sessions.set(asked, open);
    const answer = await approver(asked);
    if (answer === undefined || signal?.aborted) return;
    check(review, answer);
    try {
      passOn(open, shown, answer);
      problems = [];
    } catch (error) {
      if (open.isClosed || !(error instanceof CountersignError)) throw error;
      // An approver that always gives the same answer must not be asked for ever.
      if (problems.includes(error.message)) return;
      problems.push(error.message);
    }
  }
}
