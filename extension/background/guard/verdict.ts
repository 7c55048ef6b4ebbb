/** Whether a request may leave. The rule reads from top to bottom. */
import { carriesAny, isTrivial, repeatedBy, signatureOf } from "../../hook/matching.ts";
import type { Attempt } from "../../hook/protocol.ts";
import { openGrants, standingRefusals } from "./grant.ts";
import { isChange } from "./judge.ts";
import { state, type TabGroup } from "./state.ts";

export type Verdict =
  /** It changes nothing. */
  | "look"
  | "person"
  /** The page sends it by itself. */
  | "page"
  | "granted"
  | "held";

export function isHeartbeat({ request, polled }: Attempt, { entered }: TabGroup): boolean {
  const known = state.heartbeats.includes(signatureOf(request)) || (polled && isTrivial(request));
  // A signature leaves out numbers, so an autosave of one that the agent entered would fit it.
  return known && !carriesAny(request, entered);
}

export function verdictOn(attempt: Attempt, group: TabGroup): Verdict {
  const { request, cause, hookedAt, personActive } = attempt;
  if (!isChange(request, group)) return "look";
  if (cause === "person" || group.mode === "passive") return "person";

  const refusals = standingRefusals(group).filter(({ unread }) => !unread);
  if (repeatedBy(request, refusals).length > 0) return "held";

  const grant = openGrants.get(group);
  const isFirst = grant?.copiesOf(request).every(({ status }) => status === 401);
  if (cause !== undefined) return grant?.covers(cause) && isFirst ? "granted" : "held";

  if (group.mode === "released" || personActive) return "person";
  if (hookedAt > group.operatedAt || isHeartbeat(attempt, group)) return "page";
  return isFirst ? "granted" : "held";
}
