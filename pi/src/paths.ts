/** Where a path given to one of Pi's tools really leads. */
import { existsSync, lstatSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { pathForGate, plainPath, withoutLinks } from "#countersign";

const ODD_SPACES = /[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g;

/** Pi's conventions: a leading `~`, and a file URL. */
export function expand(given: string): string {
  if (given === "~" || given.startsWith("~/")) return join(homedir(), given.slice(1));
  return given.startsWith("file://") ? fileURLToPath(given) : given;
}

/** The spellings that Pi tries in turn for a file that must exist. Most are those that macOS gives to screenshots. */
function lookalikes(path: string): string[] {
  const curled = (it: string): string => it.replaceAll("'", "\u2019");
  const all = [path, path.replace(ODD_SPACES, " ")].flatMap((it) => {
    const decomposed = it.normalize("NFD");
    return [it, it.replace(/ (?=[AP]M\.)/gi, "\u202F"), decomposed, curled(it), curled(decomposed)];
  });
  return [...new Set(all)];
}

/** A link that leads nowhere counts. */
const hasEntry = (path: string): boolean =>
  existsSync(dirname(path)) && lstatSync(path, { throwIfNoEntry: false }) !== undefined;

export interface Located {
  real: string;
  forGate: string;
  /** A spelling that Pi can read in only one way. There is none for a missing file that Pi would look for under others. */
  forPi: string | undefined;
}

export function locate(given: string, cwd: string, mustExist: boolean): Located {
  const workspace = withoutLinks(cwd);
  const written = given.startsWith("file://") ? fileURLToPath(given) : given;
  const places = (mustExist ? lookalikes(written) : []).map((it) => resolve(cwd, expand(it)));
  const found = places.find(hasEntry);
  const real = withoutLinks(found ?? resolve(cwd, expand(written)));
  const plain = plainPath(workspace, real);
  // Pi 1.10 drops a leading `@`, and makes odd spaces plain except in a file URL.
  const short = cwd === workspace && !/^[~@]/.test(plain) ? plain : real;
  const exact = short.search(ODD_SPACES) < 0 ? short : pathToFileURL(real).href;
  const isAmbiguous = mustExist && found === undefined && lookalikes(short).length > 1;
  return {
    real,
    forGate: pathForGate(workspace, given, real),
    forPi: isAmbiguous ? undefined : exact,
  };
}
