/** Keeps "Leave this page?" from stopping a run, where all that is unsaved is the agent's. */
import { wasOperated } from "./cause.ts";
import { LEAVING } from "./protocol.ts";
import { currentState } from "./state.ts";

/** The agent's typing sends none of these as a trusted event. */
const PERSON_ENTRIES = ["keydown", "paste", "drop"];

export function hookLeaving(): void {
  // In a page that was open before it was hooked, the person may have typed already.
  let mayHoldPersonsWork = document.readyState !== "loading";
  for (const type of PERSON_ENTRIES) {
    addEventListener(type, ({ isTrusted }) => (mayHoldPersonsWork ||= isTrusted), true);
  }
  const onLeaving = (event: Event): void => {
    const isAgentsPage = currentState()?.mode === "guarded" && wasOperated() && !mayHoldPersonsWork;
    if (!isAgentsPage) return;
    event.stopImmediatePropagation();
    dispatchEvent(new Event(LEAVING));
  };
  addEventListener("beforeunload", onLeaving, true);
}
