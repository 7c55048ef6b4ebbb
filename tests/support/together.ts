/** Runs test files in one process, so that Node, its modules and the browsers start once and not for each file. */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { describe } from "node:test";

/**
 * Runs the test files beside `module`, or those that COUNTERSIGN_FILES names, as in `records,traffic`.
 * A file's tests take turns, and `concurrency` files run at once.
 */
export function runTogether(module: string, concurrency = 1): void {
  const files =
    process.env.COUNTERSIGN_FILES?.split(",").map((name) => `${name}.test.ts`) ??
    readdirSync(new URL(".", module)).filter((name) => name.endsWith(".test.ts"));
  assert.ok(files.length > 0, `There are no test files beside ${module}.`);
  describe("files", { concurrency }, () => {
    for (const file of files) {
      describe(file, { concurrency: 1 }, () => import(new URL(file, module).href));
    }
  });
}
