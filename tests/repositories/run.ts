/**
 * Plays tasks on real repositories with a model of your choice, as a person who approves everything.
 * Usage: tsx tests/repositories/run.ts URL NEW_FOLDER [TASK...]
 */
import { spawnSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { join, matchesGlob, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { bash, setUp } from "./projects.ts";
import { type Task, TASKS } from "./tasks.ts";

const PROGRAM = fileURLToPath(new URL("../../dist/countersign", import.meta.url));
const MOST_PROMPTS = 5;
/** Every file with its checksum, ignored ones too. */
const LIST_FILES = "find . -path ./.git -prune -o -type f -print0 | xargs -0 cksum";

interface Grant {
  changes?: string[];
  rehearsed?: { path: string }[];
  args?: { path?: { path?: string } };
}

interface Session {
  id: string;
  phase: string;
  revision: string;
  plan: { allow?: Grant[]; steps: { allow?: Grant[]; calls?: Grant[] }[] } | null;
}

function countersign(args: string[], workspace: string, folder: string): Session {
  const own = { XDG_DATA_HOME: join(folder, "data"), XDG_CONFIG_HOME: join(folder, "config") };
  const env = { ...process.env, ...own };
  const ran = spawnSync(PROGRAM, [...args, "--json"], { cwd: workspace, env, encoding: "utf8" });
  appendFileSync(join(folder, "terminal.log"), ran.stderr);
  if (ran.stdout === "") throw new Error(ran.stderr);
  return JSON.parse(ran.stdout) as Session;
}

/** Judged here, and not by the gate that is being measured. */
function isOnCard(path: string, { plan }: Session): boolean {
  const ofSteps = plan?.steps.flatMap(({ allow = [], calls = [] }) => [...allow, ...calls]) ?? [];
  const patterns = [...(plan?.allow ?? []), ...ofSteps].flatMap((grant) => [
    ...(grant.changes ?? []),
    ...(grant.rehearsed ?? []).map((file) => file.path),
    grant.args?.path?.path ?? "",
  ]);
  const holds = (pattern: string): boolean =>
    matchesGlob(path, pattern) || path.startsWith(pattern.replace(/\/?$/, "/"));
  return patterns.some(holds);
}

function changedPaths(before: string, after: string): string[] {
  const [old, now] = [new Set(before.split("\n")), new Set(after.split("\n"))];
  const lines = [...old, ...now].filter((line) => old.has(line) !== now.has(line));
  return [...new Set(lines.map((line) => line.slice(line.indexOf("./") + 2)))];
}

function isDone(task: Task, workspace: string, folder: string): boolean {
  try {
    bash(task.judge, workspace);
    return true;
  } catch (error) {
    writeFileSync(join(folder, "judge.log"), String(error));
    return false;
  }
}

function play(task: Task, model: string, folder: string): boolean {
  const workspace = setUp(task.project, folder);
  const before = bash(LIST_FILES, workspace);
  const flags = ["--url", model, "--model", "relay"];
  let session = countersign(["plan", task.request, ...flags], workspace, folder);
  writeFileSync(join(folder, "plan.json"), JSON.stringify(session, null, 2));
  const whilePlanning = changedPaths(before, bash(LIST_FILES, workspace));
  let approvals = 0;
  while (["proposed", "waiting"].includes(session.phase) && approvals <= MOST_PROMPTS) {
    approvals += 1;
    session = countersign(["approve", session.id, session.revision], workspace, folder);
  }
  const changed = changedPaths(before, bash(LIST_FILES, workspace));
  const offCard = [...whilePlanning, ...changed.filter((path) => !isOnCard(path, session))];
  const finished = session.phase === "completed" && isDone(task, workspace, folder);
  console.log(
    `${task.name}: ${finished ? "finished" : `NOT finished (${session.phase})`}`,
    `| prompts: ${Math.max(approvals - 1, 0)} | changed: ${changed.join(" ")}`,
    `| not on the card: ${offCard.join(" ") || "none"}`,
  );
  return finished && offCard.length === 0;
}

const [model, out, ...names] = process.argv.slice(2);
const tasks = TASKS.filter(({ name }) => names.length === 0 || names.includes(name));
if (model === undefined || out === undefined || tasks.length < names.length) {
  const known = TASKS.map(({ name }) => name).join(", ");
  console.error(`Usage: tsx tests/repositories/run.ts URL NEW_FOLDER [TASK...]\nTasks: ${known}`);
  process.exit(2);
}
const results = tasks.map((task) => play(task, model, resolve(out, task.name)));
process.exitCode = results.every(Boolean) ? 0 : 1;
