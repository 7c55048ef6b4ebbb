/** Finds the `countersign` program, which runs outside the sandbox and so must not be the project's own. */
import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { isInside } from "./paths.ts";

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
export function findProgram(workspace: string, given?: string): string {
  const named = given ?? process.env[VARIABLE];
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = named ? [named] : folders.map((folder) => join(folder, "countersign"));
  const found = candidates.filter((path) => isAbsolute(path) && canRun(path));
  const isOutside = (path: string): boolean =>
    ![path, realpathSync(dirname(path)), realpathSync(path)].some((it) => isInside(workspace, it));
  const program = found.find(isOutside);
  if (program) return realpathSync(program);

  const fix = `Put the countersign program on PATH, or set ${VARIABLE} to its full path, and start again.`;
  if (found[0]) {
    throw new Error(`${found[0]} is in the workspace, where the agent could change it. ${fix}`);
  }
  if (named)
    throw new Error(
      `${given ? "The program" : VARIABLE} is ${named}, which is not a program's full path. ${fix}`,
    );
  throw new Error(`The countersign program was not found. ${fix}`);
}

/** The program's settings, and its store, which holds the way to a review's page until that is opened. */
export function programFolders(): string[] {
  const { XDG_CONFIG_HOME, XDG_DATA_HOME } = process.env;
  const parents = [
    XDG_CONFIG_HOME || join(homedir(), ".config"),
    XDG_DATA_HOME || join(homedir(), ".local/share"),
  ];
  return parents.map((parent) => join(parent, "countersign"));
}
