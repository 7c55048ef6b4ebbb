/** What an approver is asked, and what it may answer. */
import type { View } from "./view.ts";

/** Something that only the person can settle. */
export interface Review {
  kind: "plan" | "questions" | "call" | "step" | "amendment" | "paused";
  /** All of it as plain text, which is safe to print. */
  text: string;
  view: View;
  /** Why the last answer to it could not be taken. */
  problem?: string;
  /** Aborted when the answer is no longer wanted. */
  signal?: AbortSignal;
}

/** `by` is the person's name for the journal. */
export type Answer =
  /** Approves a plan or an amendment. */
  | { action: "approve"; by?: string }
  /** Allows one call, also in place of an amendment, or confirms a step. */
  | { action: "allow"; by?: string }
  /** Rejects a plan, which ends the session, or says no to a call, a step or an amendment. */
  | { action: "reject"; reason?: string }
  /** Sends a plan back to the model. */
  | { action: "ask-for-changes"; feedback: string }
  /** One text for each of the view's questions, in order. This never approves. */
  | { action: "answer"; texts: readonly string[] }
  /** Goes on with a run that is paused or has failed. If its approval is void, the plan is reviewed again. */
  | { action: "resume"; by?: string };

/** Passes on a person's own answer, and never a model's. With no one there it gives `undefined`, and nothing is approved. */
export type Approver = (review: Review) => Answer | undefined | Promise<Answer | undefined>;
