/** Runs the component that build.ts transpiled, within limits of time and memory. */
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { types } from "node:util";
import { createContext, Script } from "node:vm";
import type * as Transpiled from "../../component/countersign.js";
import { ComponentError, CountersignError, messageOf } from "../errors.ts";
import { withMemoryLimit } from "./memory-limit.ts";
import type { Core } from "./types.ts";

export interface Limits {
  /** For each use of the component. Tools and the approver have no limit. The default is 30 seconds. */
  timeLimitMs?: number;
  /** For the component's memory. The default is 1 GiB. */
  memoryLimitBytes?: number;
}

/** This package's own folder, which no call may name. */
export const PACKAGE_FOLDER = fileURLToPath(new URL("../..", import.meta.url));
const FOLDER = join(PACKAGE_FOLDER, "component");

const imports = {
  "wasi:clocks/wall-clock": {
    now(): { seconds: bigint; nanoseconds: number } {
      const now = Date.now();
      return { seconds: BigInt(Math.floor(now / 1000)), nanoseconds: (now % 1000) * 1e6 };
    },
  },
  "wasi:random/random": { getRandomU64: () => randomBytes(8).readBigUInt64LE() },
};

/**
 * jco tries `WebAssembly.promising` on each export, and drops the result. Where Node lacks it, V8 parses all of the
 * generated code again to word each error, which takes over a second for each instance.
 */
const globals = {
  WebAssembly: Object.create(WebAssembly, {
    promising: { value: (it: unknown) => it },
  }) as typeof WebAssembly,
};

const compiled = new Map<string, WebAssembly.Module>();

function instantiate(memoryLimitBytes: number): Core {
  const compile = (name: string): WebAssembly.Module => {
    const key = `${name} ${memoryLimitBytes}`;
    const module =
      compiled.get(key) ??
      new WebAssembly.Module(withMemoryLimit(readFileSync(join(FOLDER, name)), memoryLimitBytes));
    compiled.set(key, module);
    return module;
  };
  // With `import`, a host such as Pi would put all of the generated code through its TypeScript compiler.
  const transpiled = createRequire(import.meta.url)(
    join(FOLDER, "countersign.js"),
  ) as typeof Transpiled;
  // jco's types name the imports with their versions, and its code without.
  const given = imports as unknown as Transpiled.ImportObject;
  return transpiled.instantiate(compile, given, undefined, { shim: { globals } });
}

// This context isolates nothing. Running a script is Node's one way to interrupt synchronous code, WebAssembly included.
const timed = createContext({ work: undefined });
const CALL_WORK = new Script("work()");

type Ending<T> = { value: T } | { thrown: unknown } | "timed out";

function within<T>(timeout: number, work: () => T): Ending<T> {
  timed.work = (): Ending<T> => {
    try {
      return { value: work() };
    } catch (thrown) {
      return { thrown };
    }
  };
  try {
    return CALL_WORK.runInContext(timed, { timeout }) as Ending<T>;
  } catch {
    return "timed out";
  } finally {
    timed.work = undefined;
  }
}

/** One instance, with a memory of its own. Once it has been stopped, it refuses everything. */
export class Component {
  readonly #timeLimitMs: number;
  readonly #memoryLimitBytes: number;
  #core: Core | ComponentError;

  constructor({ timeLimitMs = 30_000, memoryLimitBytes = 2 ** 30 }: Limits = {}) {
    this.#timeLimitMs = timeLimitMs;
    this.#memoryLimitBytes = memoryLimitBytes;
    try {
      this.#core = instantiate(memoryLimitBytes);
    } catch (cause) {
      throw new ComponentError(`The component did not load: ${messageOf(cause)}`, { cause });
    }
  }

  get isStopped(): boolean {
    return this.#core instanceof ComponentError;
  }

  /** `work` must be synchronous. The component's own "no" is thrown as a `CountersignError`, and stops nothing. */
  run<T>(work: (core: Core) => T): T {
    const core = this.#core;
    if (core instanceof ComponentError) throw core;
    const ending = within(this.#timeLimitMs, () => work(core));
    if (ending === "timed out") {
      throw this.#stop(`it took longer than its limit of ${this.#timeLimitMs} ms`);
    }
    if ("value" in ending) return ending.value;
    const { thrown } = ending;
    if (thrown instanceof CountersignError) throw thrown;
    // jco throws the error side of a `result` bare.
    if (!types.isNativeError(thrown))
      throw new CountersignError(messageOf(thrown), { cause: thrown });
    // Rust aborts in this way when it can get no more memory.
    const hint = `, as it does at its memory limit of ${this.#memoryLimitBytes} bytes`;
    throw this.#stop(
      /unreachable/.test(thrown.message) ? `it trapped${hint}` : thrown.message,
      thrown,
    );
  }

  #stop(why: string, cause?: unknown): ComponentError {
    this.#core = new ComponentError(`The component was stopped: ${why}.`, { cause });
    return this.#core;
  }
}

let shared: Component | undefined;

/** For work that belongs to no open session. */
export function withCore<T>(work: (core: Core) => T): T {
  if (!shared || shared.isStopped) shared = new Component();
  return shared.run(work);
}
