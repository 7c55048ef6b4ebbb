/** Where a path really leads. The gate reads only its text. */
import { createHash } from "node:crypto";
import { existsSync, lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

/** The file need not exist. */
export function withoutLinks(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  const parent = withoutLinks(dirname(path));
  if (existsSync(parent) && lstatSync(path, { throwIfNoEntry: false })) {
    throw new Error(`${path} is a link that leads nowhere.`);
  }
  return join(parent, basename(path));
}

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** Relative where it is inside the workspace. */
export function plainPath(workspace: string, real: string): string {
  return isInside(workspace, real) ? relative(workspace, real) || "." : real;
}

/** As the model wrote it where that is the truth, so that a limit on its exact text still holds. */
export function pathForGate(workspace: string, given: string, real: string): string {
  return given !== "" && resolve(workspace, given) === real ? given : plainPath(workspace, real);
}

/** Nothing for what is not a file. */
export function digest(path: string): string | undefined {
  if (!existsSync(path) || !statSync(path).isFile()) return undefined;
  return createHash("sha256").update(readFileSync(path)).digest("hex");
}
