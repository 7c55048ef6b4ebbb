/** Finds and runs other programs. */
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";

export interface Command {
  program: string;
  args: string[];
  cwd?: string;
  /** Added to this process's own environment. */
  env?: Record<string, string>;
  /** It starts processes of its own, which must be stopped with it. */
  forks?: boolean;
}

export function onPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

/** Returns what the command printed, and throws if it fails. */
export async function run({ program, args, env, cwd }: Command): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, {
    env: { ...process.env, ...env },
    cwd,
  });
  return stdout;
}
