/** The commands that show or save what is on record. They decide nothing, so they also work while the agent is at work. */
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import {
  CountersignError,
  type Format,
  messageOf,
  type Plan,
  type Session,
  withCore,
} from "#countersign";
import { table, visible } from "./draw.ts";
import { difference, history, revisionCard, stoppedCalls } from "./draw-records.ts";
import { wouldPass } from "./guard.ts";
import { expand } from "./paths.ts";
import type { PlanMode } from "./plan-mode.ts";
import { say, show } from "./screen.ts";
import { StoredPlans } from "./stored.ts";

const FORMATS: Format[] = ["markdown", "json", "webbrain", "pi-planner", "planroom", "exec-plan"];
/** Shorter words are the numbers of revisions. */
const SHORTEST_ID = 6;
const LOGGED_CALLS = 50;

/** The plan that a command's first word names, or else the present one, or else the newest that has a revision. */
function choosePlan(
  host: PlanMode,
  stored: StoredPlans,
  typed: string,
): { id: string; words: string[] } {
  const words = typed.split(/\s+/).filter(Boolean);
  const [first = "", ...rest] = words;
  if (first.length >= SHORTEST_ID && /^[0-9a-f]+$/.test(first)) {
    const [id, another] = stored.ids().filter((it) => it.startsWith(first));
    if (id !== undefined && another === undefined) return { id, words: rest };
    throw new Error(
      `${id ? "Several plans" : "No plan"} of this folder can be ${first}. /plans lists their ids.`,
    );
  }
  const hasRevision = (id: string): boolean =>
    stored.inspect(id, (session) => session.view().revisions.length > 0);
  const present = host.mode?.plan;
  const id = [...(present ? [present] : []), ...stored.ids()].find(hasRevision);
  if (id === undefined) throw new Error("This folder has no plans yet. Type /plan to make one.");
  return { id, words };
}

function numbersIn(words: string[], most: number, usage: string): number[] {
  if (words.length > most || !words.every((word) => /^\d{1,5}$/.test(word)))
    throw new Error(`Type ${usage}.`);
  return words.map(Number);
}

function withRevision<T>(session: Session, number: number | undefined, work: (plan: Plan) => T): T {
  const plan = session.plan(number);
  if (!plan) {
    const count = session.view().revisions.length;
    throw new CountersignError(`There is no revision ${number ?? "yet"}. The plan has ${count}.`);
  }
  try {
    return work(plan);
  } finally {
    plan[Symbol.dispose]();
  }
}

function showHistory(host: PlanMode, typed: string, ctx: ExtensionContext): void {
  const stored = new StoredPlans(host, ctx);
  const { id, words } = choosePlan(host, stored, typed);
  const [number] = numbersIn(words, 1, "/plan-history [ID] [REVISION]");
  const rows = stored.inspect(id, (session, { layout }) => {
    if (number === undefined) return history(session.view());
    return withRevision(session, number, (plan) =>
      revisionCard(
        number,
        layout.planLines(plan, stored.tools),
        plan.tableCard(stored.tools).changes,
      ),
    );
  });
  show(host.pi, ctx, rows);
}

function showDiff(host: PlanMode, typed: string, ctx: ExtensionContext): void {
  const stored = new StoredPlans(host, ctx);
  const { id, words } = choosePlan(host, stored, typed);
  const numbers = numbersIn(words, 2, "/plan-diff [ID] [FROM [TO]]");
  const rows = stored.inspect(id, (session, { layout }) => {
    const newest = session.view().revisions.at(-1);
    const [from = newest?.parent ?? newest?.number ?? 1, to = newest?.number ?? 1] = numbers;
    const changes = withRevision(session, from, (earlier) =>
      withRevision(session, to, (later) => layout.diffLines(later, earlier, stored.tools)),
    );
    return difference(from, to, changes);
  });
  show(host.pi, ctx, rows);
}

/** It never replaces a file. */
function save(ctx: ExtensionContext, file: string, text: string): string {
  const path = resolve(ctx.cwd, expand(file));
  try {
    writeFileSync(path, text, { flag: "wx" });
  } catch (cause) {
    const exists = (cause as NodeJS.ErrnoException).code === "EEXIST";
    const why = exists
      ? "already exists. Name another file."
      : `cannot be written: ${messageOf(cause)}`;
    throw new Error(`${path} ${why}`, { cause });
  }
  return path;
}

function exportPlan(host: PlanMode, typed: string, ctx: ExtensionContext): void {
  const stored = new StoredPlans(host, ctx);
  const { id, words } = choosePlan(host, stored, typed);
  const [file, ...rest] = words;
  const usage = `/plan-export [ID] FILE [FORMAT] [REVISION]. The formats are ${FORMATS.join(", ")}`;
  if (file === undefined) throw new Error(`Type ${usage}.`);
  const named = FORMATS.find((it) => it === rest[0]);
  const [number] = numbersIn(rest.slice(named ? 1 : 0), 1, usage);
  const format = named ?? (file.endsWith(".json") ? "json" : "markdown");
  const { text, warnings } = stored.inspect(id, (session) =>
    withRevision(session, number, (plan) => plan.write(format)),
  );
  const lines = [`The plan is saved in ${save(ctx, file, text)}, as ${format}.`, ...warnings];
  say(ctx, visible(lines.join("\n")), warnings.length > 0 ? "warning" : "info");
}

function showTable(host: PlanMode, file: string, ctx: ExtensionContext): void {
  const rows = host.plan(ctx)?.tableView().changes ?? [];
  if (rows.length === 0) return say(ctx, "No plan with a table of changes is open.");
  if (file === "") return show(host.pi, ctx, table("Changes", rows));
  const path = save(
    ctx,
    file,
    withCore(({ plans }) => plans.tableCsv(rows)),
  );
  say(ctx, visible(`The table is saved in ${path}.`));
}

function showLog(host: PlanMode, _typed: string, ctx: ExtensionContext): void {
  const stored = new StoredPlans(host, ctx);
  const calls: Parameters<typeof stoppedCalls>[0] = [];
  for (const id of stored.ids()) {
    if (calls.length >= LOGGED_CALLS) break;
    try {
      const { activity } = stored.inspect(id, (session) => session.view());
      calls.unshift(...activity.filter((call) => call.verdict !== "ask" && !wouldPass(call)));
    } catch (error) {
      say(ctx, visible(`The plan ${id} cannot be read. ${messageOf(error)}`), "warning");
    }
  }
  if (calls.length === 0)
    return say(ctx, "No call in this folder was refused, or would have been.");
  show(host.pi, ctx, stoppedCalls(calls.slice(-LOGGED_CALLS)));
}

const COMMANDS = {
  "plan-history": [showHistory, "List the plan's revisions, or with a number show that one"],
  "plan-diff": [showDiff, "Show how two revisions differ: by default, the newest and its parent"],
  "plan-export": [exportPlan, "Save the plan as a new file: FILE [FORMAT] [REVISION]"],
  "plan-table": [showTable, "Show the plan's table of changes, or with a file name save it as CSV"],
  "plan-log": [showLog, "List this folder's latest calls that were refused, or only logged"],
} as const;

export function registerRecords(host: PlanMode): void {
  for (const [name, [work, description]] of Object.entries(COMMANDS)) {
    host.pi.registerCommand(name, {
      description,
      async handler(words, ctx) {
        try {
          work(host, words.trim(), ctx);
        } catch (error) {
          say(ctx, visible(messageOf(error)), "error");
        }
      },
    });
  }
}
