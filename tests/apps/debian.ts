/** Unpacks Debian's packages into a folder, which needs no root and installs nothing on the system. */
import { mkdir, readdir, readlink, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { cached } from "./cache.ts";
import { onPath, run } from "./programs.ts";

function aptGet(args: string[], cwd?: string): Promise<string> {
  const program = onPath("apt-get");
  if (!program) throw new Error("This app comes from Debian 12's packages, so it needs apt-get.");
  return run({ program, args, cwd, env: { LC_ALL: "C" } });
}

/** A package's absolute links would lead out of the folder. */
async function relink(root: string): Promise<void> {
  const found = await run({ program: "find", args: [root, "-type", "l", "-lname", "/*"] });
  for (const link of found.split("\n").filter(Boolean)) {
    const target = await readlink(link);
    await rm(link);
    await symlink(join(root, target), link);
  }
}

/** Unpacks just these packages, without those that they depend on. */
export async function unpack(packages: string[], root: string): Promise<void> {
  const downloads = join(root, "downloads");
  await mkdir(downloads);
  await aptGet(["download", "--quiet", ...packages], downloads);
  for (const file of await readdir(downloads)) {
    await run({ program: "dpkg-deb", args: ["--extract", join(downloads, file), root] });
  }
  await rm(downloads, { recursive: true });
  await relink(root);
}

/** Unpacks programs, with whatever they need that this system lacks. */
export async function unpackPrograms(name: string, packages: string[]) {
  const root = await cached(name, packages, async (folder) => {
    const plan = await aptGet(["install", "--simulate", "--no-install-recommends", ...packages]);
    const missing = plan.match(/(?<=^Inst )\S+/gm) ?? [];
    await unpack([...new Set([...packages, ...missing])], folder);
  });
  const machine = (await run({ program: "uname", args: ["-m"] })).trim();
  const libraries = ["usr/lib", "lib"].map((it) => join(root, it, `${machine}-linux-gnu`));
  return { root, env: { LD_LIBRARY_PATH: libraries.join(":") } };
}
