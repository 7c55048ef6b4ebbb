/** Builds the `countersign` package, and copies it and the skill in, so that this folder installs by itself. */
import "../packages/typescript/build.ts";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";

const COPIES = {
  "countersign/package.json": "packages/typescript/package.json",
  "countersign/dist": "packages/typescript/dist",
  "countersign/component": "packages/typescript/component",
  skills: "skills",
  "LICENSE-APACHE": "LICENSE-APACHE",
  "LICENSE-MIT": "LICENSE-MIT",
};

for (const [to, from] of Object.entries(COPIES)) {
  const target = join(import.meta.dirname, to);
  rmSync(target, { recursive: true, force: true });
  cpSync(join(import.meta.dirname, "..", from), target, { recursive: true });
}
