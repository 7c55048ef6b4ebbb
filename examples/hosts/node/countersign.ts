/** Loads the module that transpile.ts made. */
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { type ImportObject, instantiate, type Root } from "../../../dist/node/countersign.js";

export type { View } from "../../../dist/node/interfaces/countersign-planner-review.js";
export type { Call } from "../../../dist/node/interfaces/countersign-planner-types.js";

const imports = {
  "wasi:clocks/wall-clock": {
    now(): { seconds: bigint; nanoseconds: number } {
      const now = Date.now();
      return { seconds: BigInt(Math.floor(now / 1000)), nanoseconds: (now % 1000) * 1_000_000 };
    },
  },
  "wasi:random/random": { getRandomU64: () => randomBytes(8).readBigUInt64LE() },
};

/** One instance. A trap is thrown as an exception: make no tool call after one. */
export function load(): Root {
  const compile = (name: string): WebAssembly.Module =>
    new WebAssembly.Module(readFileSync(new URL(`../../../dist/node/${name}`, import.meta.url)));
  // The generated types name each import with its version, and the generated code without.
  return instantiate(compile, imports as unknown as ImportObject);
}

/** jco throws the error side of a `result` bare, so unlike a trap it is not an `Error`. */
export function isRefusal(thrown: unknown): thrown is { reason: string; message: string } {
  return typeof thrown === "object" && thrown !== null && !(thrown instanceof Error);
}
