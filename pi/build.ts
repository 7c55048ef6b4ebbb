/** Transpiles dist/countersign.wasm into component/, with jco. */
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { transpileBytes } from "@bytecodealliance/jco-transpile";

const source = join(import.meta.dirname, "../dist/countersign.wasm");
const target = join(import.meta.dirname, "component");

if (!existsSync(source)) {
  console.error(`${source} is missing. Run ./dev build first.`);
  process.exit(1);
}
const { files } = await transpileBytes(readFileSync(source), {
  name: "countersign",
  // A trap spoils an instance, so the extension must be able to make another.
  instantiation: "sync",
  wasiShim: false,
  emitTypescriptDeclarations: true,
});
for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  copyFileSync(join(import.meta.dirname, "..", name), join(import.meta.dirname, name));
}
rmSync(target, { recursive: true, force: true });
for (const [name, bytes] of Object.entries(files)) {
  mkdirSync(dirname(join(target, name)), { recursive: true });
  writeFileSync(join(target, name), bytes);
}
