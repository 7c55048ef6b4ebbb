/** Finds the `countersign` program, which runs outside the sandbox and so must not be the project's own. */
import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { isInside } from "#countersign";

const VARIABLE = "COUNTERSIGN_PROGRAM";

function canRun(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** With its links resolved. It throws if there is none, with the cause and the fix. */
export function findProgram(workspace: string): string {
  const named = process.env[VARIABLE];
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = named ? [named] : folders.map((folder) => join(folder, "countersign"));
  const found = candidates.filter((path) => isAbsolute(path) && canRun(path));
  const isOutside = (path: string): boolean =>
    ![path, realpathSync(dirname(path)), realpathSync(path)].some((it) => isInside(workspace, it));
  const program = found.find(isOutside);
  if (program) return realpathSync(program);

  const fix = `Put the countersign program on PATH, or set ${VARIABLE} to its full path, and start Pi again.`;
  if (found[0]) {
    throw new Error(`${found[0]} is in the workspace, where the agent could change it. ${fix}`);
  }
  if (named) throw new Error(`${VARIABLE} is ${named}, which is not a program's full path. ${fix}`);
  throw new Error(`The countersign program was not found. ${fix}`);
}
