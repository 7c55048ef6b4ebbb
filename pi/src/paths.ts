/** Where a path given to one of Pi's tools really leads. */
import { createHash } from "node:crypto";
import { existsSync, lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

/** Pi reads each of these as a plain space. */
const ODD_SPACES = /[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g;

/** Pi's conventions: a leading `@` or `~`, a file URL, and odd spaces. */
export function expand(given: string): string {
  const path = given.replace(ODD_SPACES, " ").replace(/^@/, "");
  if (path === "~" || path.startsWith("~/")) return join(homedir(), path.slice(1));
  return path.startsWith("file://") ? fileURLToPath(path) : path;
}

/** For a file that is missing, Pi's `read` tries the spellings that macOS gives to screenshots. */
function lookalikes(path: string): string[] {
  const spellings = [path.replace(/ (?=[AP]M\.)/gi, "\u202F"), path.normalize("NFD")];
  const curled = [path, path.normalize("NFD")].map((it) => it.replaceAll("'", "\u2019"));
  return [path, ...spellings, ...curled];
}

/** The file need not exist. */
export function withoutLinks(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  const parent = withoutLinks(dirname(path));
  if (existsSync(parent) && lstatSync(path, { throwIfNoEntry: false })) {
    throw new Error(`${path} is a link that leads nowhere.`);
  }
  return join(parent, basename(path));
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

export interface Located {
  real: string;
  /** As the model wrote it where that is the truth, so that a limit on its exact text still holds. */
  forGate: string;
  /** A spelling that Pi can read in only one way. */
  forPi: string;
}

export function locate(given: string, cwd: string, triesLookalikes: boolean): Located {
  const workspace = withoutLinks(cwd);
  let real = withoutLinks(resolve(cwd, expand(given)));
  if (triesLookalikes) real = withoutLinks(lookalikes(real).find(existsSync) ?? real);
  const plain = isInside(workspace, real) ? relative(workspace, real) || "." : real;
  const short = cwd === workspace && !/^[~@]/.test(plain) ? plain : real;
  return {
    real,
    forGate: given !== "" && resolve(workspace, given) === real ? given : plain,
    forPi: short.search(ODD_SPACES) < 0 ? short : pathToFileURL(real).href,
  };
}

/** Nothing for what is not a file. */
export function digest(path: string): string | undefined {
  if (!existsSync(path) || !statSync(path).isFile()) return undefined;
  return createHash("sha256").update(readFileSync(path)).digest("hex");
}
