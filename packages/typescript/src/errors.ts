/** What the package throws, and what a tool may throw. */

/** Countersign cannot do what was asked. The message says why. */
export class CountersignError extends Error {
  override name = "CountersignError";
}

/** The journal cannot be read or written. No call is made that could not be recorded. */
export class StoreError extends CountersignError {
  override name = "StoreError";
}

/** The component was stopped, as at its limit of time or memory. */
export class ComponentError extends CountersignError {
  override name = "ComponentError";
}

/** A tool throws this when it is sure that nothing happened. The call then uses up no grant. */
export class NotRun extends Error {
  override name = "NotRun";
}

/** A tool throws this when it cannot tell whether it had its effect. The person is asked before a repeat. */
export class OutcomeUnknown extends Error {
  override name = "OutcomeUnknown";
}

export function messageOf(thrown: unknown): string {
  const hasMessage = typeof thrown === "object" && thrown !== null && "message" in thrown;
  return String(hasMessage ? thrown.message : thrown);
}
