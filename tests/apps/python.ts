/** Installs an app from PyPI. */
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { cached } from "./cache.ts";
import { onPath, run } from "./programs.ts";

/** Returns a Python that has the packages in the file `requirements`. */
export async function pythonWith(name: string, requirements: string): Promise<string> {
  const python = onPath("python3");
  if (!python) throw new Error(`${name} needs python3 on PATH: apt-get install python3-venv`);
  const version = await run({ program: python, args: ["--version"] });
  const inputs = [version, await readFile(requirements, "utf8")];
  const environment = await cached(name, inputs, async (folder) => {
    await run({ program: python, args: ["-m", "venv", folder] });
    const args = ["install", "--quiet", "--disable-pip-version-check", "-r", requirements];
    await run({ program: join(folder, "bin", "pip"), args });
  });
  return join(environment, "bin", "python");
}
