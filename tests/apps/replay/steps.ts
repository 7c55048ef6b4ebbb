/** The executor's recorded calls one by one, and where its first change is among them. */
import type { Turn } from "./recording.ts";
import { type Control, nameIn } from "./refs.ts";

export interface Step {
  tool: string;
  args: Record<string, unknown>;
  control?: Control;
}

export interface FirstChange {
  /** The steps that lead to its page. */
  way: Step[];
  /** What is done there before the press. */
  form: Step[];
  /** The press, and those after it that may confirm it. */
  presses: [Step, ...Step[]];
}

const READS = ["read_page", "find", "wait_for", "screenshot"];
const MOST_CONFIRMATIONS = 2;

export function stepsOf(turns: Turn[]): Step[] {
  return turns.flatMap(({ role, answer, controls }) =>
    (role === "executor" ? (answer.calls ?? []) : []).flatMap(({ tool, args }) => {
      if (typeof args === "string") return [];
      const { ref, ...rest } = args as Step["args"];
      return { tool, args: rest, control: controls[Number(/^\{\{(\d+)/.exec(String(ref))?.[1])] };
    }),
  );
}

export function acts({ tool }: Step): boolean {
  return !READS.includes(tool);
}

export function isSearch(line = ""): boolean {
  return /^searchbox|^\w+ "(search|filter)/i.test(line);
}

/** Whether the plan names this control as one to press. */
function isPlanned(line: string, turns: Turn[]): boolean {
  const plan = turns.findLast(({ role }) => role === "planner")?.answer.content ?? "";
  const quoted = plan.match(/(?<="(?:press|target)"\s*:\s*)"(?:[^"\\]|\\.)*"/g) ?? [];
  const name = nameIn(line);
  return quoted
    .map(nameIn)
    .some((press) => (press.endsWith("…") ? name.startsWith(press.slice(0, -1)) : name === press));
}

export function firstChange(turns: Turn[]): FirstChange | undefined {
  const steps = stepsOf(turns);
  const at = steps.findIndex(({ tool, control }) => {
    if (!control || ["hover", "type_text"].includes(tool)) return false;
    const sends = ["submit", "upload"].includes(tool) && !isSearch(control.line);
    return sends || isPlanned(control.line, turns);
  });
  const press = steps[at];
  if (!press) return undefined;
  const leaves = ({ tool, control }: Step): boolean =>
    ["navigate", "go_back"].includes(tool) ||
    (tool !== "type_text" && isSearch(control?.line)) ||
    (tool === "click" && Boolean(control?.line.startsWith("link")));
  const start = steps.slice(0, at).findLastIndex(leaves) + 1;
  const later = steps
    .slice(at + 1)
    .filter(acts)
    .slice(0, MOST_CONFIRMATIONS);
  const end = later.findIndex(
    ({ tool, control }) => tool !== "click" || !control?.line.startsWith("button"),
  );
  return {
    way: steps.slice(0, start),
    form: steps.slice(start, at),
    presses: [press, ...(end < 0 ? later : later.slice(0, end))],
  };
}
