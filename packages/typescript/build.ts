/** Transpiles dist/countersign.wasm into component/ with jco, and compiles src/ into dist/. */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";

const PACKAGE = import.meta.dirname;
const TOP = join(PACKAGE, "../..");
const SOURCE = join(TOP, "dist/countersign.wasm");

/** Several checks each need the package, so a folder is made again only when what it is made from has changed. */
async function make(
  name: string,
  inputs: string[],
  work: (folder: string) => unknown,
): Promise<void> {
  const [folder, stamp] = [join(PACKAGE, name), join(PACKAGE, `.built-${name}`)];
  const hash = createHash("sha256");
  for (const path of [import.meta.filename, join(TOP, "package-lock.json"), ...inputs]) {
    hash.update(path).update(fs.readFileSync(path));
  }
  const wanted = hash.digest("hex");
  if ([folder, stamp].every(fs.existsSync) && fs.readFileSync(stamp, "utf8") === wanted) return;
  for (const path of [stamp, folder]) fs.rmSync(path, { recursive: true, force: true });
  await work(folder);
  fs.writeFileSync(stamp, wanted);
}

if (!fs.existsSync(SOURCE)) {
  console.error(`${SOURCE} is missing. Run ./dev build first.`);
  process.exit(1);
}

await make("component", [SOURCE], async (folder) => {
  const { transpileBytes } = await import("@bytecodealliance/jco-transpile");
  const { files } = await transpileBytes(fs.readFileSync(SOURCE), {
    name: "countersign",
    // The package gives the two imports itself, and makes an instance for each session.
    instantiation: "sync",
    wasiShim: false,
    perfSyncFastPath: true,
    emitTypescriptDeclarations: true,
  });
  for (const [name, bytes] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), bytes);
  }
});

const settings = join(PACKAGE, "tsconfig.build.json");
const sources = fs
  .readdirSync(join(PACKAGE, "src"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => join(PACKAGE, "src", name));
await make("dist", [settings, ...sources.sort()], () => {
  const tsc = join(TOP, "node_modules/typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, "--project", settings], { stdio: "inherit" });
});

for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  fs.copyFileSync(join(TOP, name), join(PACKAGE, name));
}
