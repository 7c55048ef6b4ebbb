/** Keeps installed apps and seeded templates between runs. */
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, realpath, rm, symlink } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join } from "node:path";

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "countersign", "apps");

/** The folder that `fill` made for these inputs. It runs only if there is none yet. */
export async function cached(
  name: string,
  inputs: string[],
  fill: (folder: string) => Promise<void>,
): Promise<string> {
  const hash = createHash("sha256").update(JSON.stringify(inputs)).digest("hex").slice(0, 12);
  const link = join(CACHE, `${name}-${hash}`);
  if (!existsSync(link)) {
    await mkdir(CACHE, { recursive: true });
    // Installed programs hold their own path, so a finished folder is linked to, not renamed.
    const folder = await mkdtemp(`${link}.`);
    try {
      await fill(folder);
      await symlink(basename(folder), link);
    } catch (error) {
      await rm(folder, { recursive: true, force: true });
      // Another process may have finished first.
      if (!existsSync(link)) throw error;
    }
  }
  return realpath(link);
}
