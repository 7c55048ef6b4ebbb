/** A model that gives recorded replies. */
import type { Answer, Handler } from "../../support/model.ts";
import { type Hosts, withHosts, withoutHosts } from "../hosts.ts";
import { type Role, roleOf, type Turn } from "./recording.ts";
import { type Control, nameIn, refOf, toldIn } from "./refs.ts";

/** Each `yield` answers one request, and returns what the next one tells, the latest message first. */
export type Replies<T = void> = Generator<Answer, T, string[]>;

/** Starts from what the first request tells. */
export type Part = (told: string[]) => Replies<unknown>;

/** Gives one recorded reply. A replay is faster than a model, so a missing control is waited for once. */
export function* say({ role, answer, controls }: Turn, told: string[]): Replies<string[]> {
  const refs: string[] = [];
  for (const control of controls) {
    if (!refOf(control, told)) told = yield waitFor(control, role);
    const ref = refOf(control, told);
    if (!ref) throw new Error(`The page has no ${control.line}, number ${control.nth + 1}`);
    refs.push(ref);
  }
  const text = JSON.stringify(answer).replace(
    /\{\{(\d+)\}\}/g,
    (all, at) => refs[Number(at)] ?? all,
  );
  return yield JSON.parse(text) as Answer;
}

export function waitFor({ line }: Control, role: Role): Answer {
  const calls = [{ tool: "wait_for", args: { text: nameIn(line) } }];
  return role === "executor" ? { calls } : { content: JSON.stringify({ kind: "look", calls }) };
}

function asRecorded(turns: Turn[], role: Role): Part {
  return function* (told) {
    for (const turn of turns.filter((turn) => turn.role === role)) told = yield* say(turn, told);
  };
}

export interface Player {
  handler: Handler;
  /** Why the recording could not be followed. */
  problems: string[];
}

/** `executor` takes the place of the replies that were recorded after approval. */
export function player(
  turns: Turn[],
  hosts: Hosts,
  executor = asRecorded(turns, "executor"),
): Player {
  const parts = { planner: asRecorded(turns, "planner"), executor };
  const begun: Partial<Record<Role, Replies<unknown>>> = {};
  const problems: string[] = [];
  const handler: Handler = (request) => {
    const role = roleOf(request);
    const told = toldIn(request).map((text) => withoutHosts(text, hosts));
    try {
      const next = (begun[role] ??= parts[role](told)).next(told);
      if (next.done) throw new Error(`The recording has no more replies of the ${role}`);
      return JSON.parse(withHosts(JSON.stringify(next.value), hosts)) as Answer;
    } catch (error) {
      const { message } = error as Error;
      problems.push(message);
      // The extension does not retry after this status.
      return { status: 403, body: JSON.stringify({ error: { message } }) };
    }
  };
  return { handler, problems };
}
