/** Turns dist/countersign.wasm into a typed JavaScript module in dist/node, with jco. */
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { transpileBytes } from "@bytecodealliance/jco-transpile";

const TARGET = "dist/node";

const { files } = await transpileBytes(readFileSync("dist/countersign.wasm"), {
  name: "countersign",
  // The host then gives the two imports itself, and can make a new instance after a trap.
  instantiation: "sync",
  wasiShim: false,
  emitTypescriptDeclarations: true,
});
rmSync(TARGET, { recursive: true, force: true });
for (const [name, bytes] of Object.entries(files)) {
  mkdirSync(dirname(join(TARGET, name)), { recursive: true });
  writeFileSync(join(TARGET, name), bytes);
}
