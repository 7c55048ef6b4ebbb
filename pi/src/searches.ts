/** Leave to search a folder is no leave to see its secrets, so the gate is asked about each file in it. */
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import {
  createGrepTool,
  DEFAULT_MAX_BYTES,
  getAgentDir,
  type GrepToolInput,
} from "@earendil-works/pi-coding-agent";
import { type Call, type Decision, messageOf, type OpenSession } from "#countersign";

/** How many matches Pi's `grep` shows if it is given no limit. */
const DEFAULT_LIMIT = 100;
const MOST_LISTED_BYTES = 64 << 20;

/** Whether a call may show the entry with this path below its folder. */
export type MayShow = (name: string) => boolean;

export function mayShowIn(folder: string, plan: OpenSession, call: Call): MayShow {
  const args = JSON.parse(call.args) as object;
  return (name) =>
    plan.use((session) => {
      const decide = (path: string): Decision =>
        session.decide({ ...call, args: JSON.stringify({ ...args, glob: undefined, path }) });
      const { verdict, reason } = decide(join(folder, name));
      if (verdict === "allow" || reason === "protected") return verdict === "allow";
      // The folder itself was allowed, perhaps only once, so what is left to judge is the path below it.
      return decide(`./${name}`).reason === "read";
    });
}

/** Pi's own copy comes first, as it does for Pi. */
function ripgrep(): string {
  const own = join(getAgentDir(), "bin", process.platform === "win32" ? "rg.exe" : "rg");
  return existsSync(own) ? own : "rg";
}

async function matchingFiles(
  folder: string,
  { pattern, glob, ignoreCase, literal }: GrepToolInput,
  signal: AbortSignal | undefined,
): Promise<string[]> {
  const words = [
    ...["--no-config", "--hidden", "--files-with-matches", "--null"],
    ...(ignoreCase ? ["--ignore-case"] : []),
    ...(literal ? ["--fixed-strings"] : []),
    ...(glob ? ["--glob", glob.replace(/^(!?)(?:\.\/)+/, "$1")] : []),
    ...["--", pattern, "."],
  ];
  const list = async (): Promise<string[]> => {
    const options = { cwd: folder, signal, maxBuffer: MOST_LISTED_BYTES };
    const { stdout } = await promisify(execFile)(ripgrep(), words, options);
    return stdout.split("\0").flatMap((path) => path.slice("./".length) || []);
  };
  const listOnceInstalled = async (error: NodeJS.ErrnoException): Promise<string[]> => {
    if (error.code !== "ENOENT") throw error;
    // Pi fetches ripgrep at its first search, or says why it cannot.
    await createGrepTool(folder).execute("", { pattern: "^$", path: import.meta.filename }, signal);
    return list();
  };
  try {
    return await list().catch(listOnceInstalled);
  } catch (error) {
    const { code, stderr } = error as { code?: number | string; stderr?: string };
    if (code === 1) return [];
    throw new Error(stderr?.trim() || messageOf(error), { cause: error });
  }
}

/**
 * A glob that names just the matching files that may be shown. Pi's `grep` then opens no other, so even its note that
 * there are more matches says nothing of a secret.
 */
export async function globOfShownFiles(
  folder: string,
  input: GrepToolInput,
  mayShow: MayShow,
  signal: AbortSignal | undefined,
): Promise<string> {
  const limit = Math.max(1, input.limit ?? DEFAULT_LIMIT);
  const named = new Set<string>();
  let [files, bytes] = [0, 0];
  for (const file of (await matchingFiles(folder, input, signal)).sort()) {
    // With one more than fits, Pi says that its result is cut short.
    if (files > limit || bytes > DEFAULT_MAX_BYTES) break;
    if (!mayShow(file)) continue;
    files += 1;
    bytes += Buffer.byteLength(file);
    // The model's own glob may have led into a folder that git ignores.
    for (let path = file; path !== "."; path = dirname(path)) named.add(path);
  }
  const escaped = [...named].map((path) => path.replace(/[\\*?[\]{},]/g, "\\$&"));
  return files === 0 ? "!*" : `/{${escaped.join(",")}}`;
}

/** The result of `ls` or `find`, which is a name on each line and then Pi's notes. Nothing if it can stay as it is. */
export function withoutSecretNames(result: string, mayShow: MayShow): string | undefined {
  const [list = "", ...notes] = result.split(/\n\n(?=\[.*\]$)/);
  const names = list.split("\n");
  const shown = names.filter((name) => name !== "" && mayShow(name));
  if (shown.length === names.length) return undefined;
  const note = `[Countersign] Entries left out, because they may hold secrets: ${names.length - shown.length}.`;
  return [shown.join("\n"), ...notes, note].join("\n\n").trimStart();
}
