/** Loads the component that build.ts transpiled. */
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type * as Transpiled from "../component/countersign.js";

export type Core = Transpiled.Root;
export type { Changed, Permission } from "../component/interfaces/countersign-planner-commands.js";
export type { Control } from "../component/interfaces/countersign-planner-controls.js";
export type * from "../component/interfaces/countersign-planner-review.js";
export type {
  Cell,
  RowEdit,
  TableRow,
  TableView,
} from "../component/interfaces/countersign-planner-tables.js";
export type {
  Call,
  Decision,
  Effect,
  Outcome,
  Role,
  Tool,
} from "../component/interfaces/countersign-planner-types.js";
export type {
  Environment,
  JournalHead,
  Session,
} from "../component/interfaces/exports/countersign-planner-sessions.js";
export type {
  Definition,
  Progress,
  Ran,
  Toolkit,
} from "../component/interfaces/exports/countersign-planner-tooling.js";

export const PACKAGE = fileURLToPath(new URL("..", import.meta.url));

const imports = {
  "wasi:clocks/wall-clock": {
    now() {
      const now = Date.now();
      return { seconds: BigInt(Math.floor(now / 1000)), nanoseconds: (now % 1000) * 1e6 };
    },
  },
  "wasi:random/random": { getRandomU64: () => randomBytes(8).readBigUInt64LE() },
};

let instance: Core | undefined;

export function loadComponent(): Core {
  if (instance) return instance;
  const folder = join(PACKAGE, "component");
  // With `import`, Pi would put all of the generated code through its TypeScript compiler.
  const { instantiate } = createRequire(import.meta.url)(
    join(folder, "countersign.js"),
  ) as typeof Transpiled;
  const compile = (name: string): WebAssembly.Module =>
    new WebAssembly.Module(readFileSync(join(folder, name)));
  // jco's types name the imports with their versions, and its code without.
  const given = imports as unknown as Transpiled.ImportObject;
  instance = instantiate(compile, given, undefined, { onTrap: dropComponent });
  return instance;
}

/** A trap spoils an instance, so the next load must make another. */
export function dropComponent(): void {
  instance = undefined;
}

/** The component's own "no". Anything else that it throws is a trap. */
export function isRefusal(thrown: unknown): boolean {
  return !(thrown instanceof Error);
}

export function messageOf(thrown: unknown): string {
  const hasMessage = typeof thrown === "object" && thrown !== null && "message" in thrown;
  return String(hasMessage ? thrown.message : thrown);
}
