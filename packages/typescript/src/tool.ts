/** One of the host's tools: how it is declared, what the gate is told of a call, and how the call ended. */
import { resolve } from "node:path";
import { callable, fields, is, isObject, listOf, oneOf, optional, text } from "./checks.ts";
import { NotRun, OutcomeUnknown } from "./errors.ts";
import { pathForGate, withoutLinks } from "./host/paths.ts";
import type * as wit from "./host/types.ts";
import { type JsonSchema, jsonSchemaOf, type Schema } from "./schema.ts";

export type Args = Record<string, unknown>;

export interface ToolOptions<Input = Args, Parsed = Input, Output = unknown> {
  name: string;
  description: string;
  /** With a schema from a library, a call's arguments are checked against it. With none, the tool takes no arguments. */
  inputSchema?: Schema<Input, Parsed> | (JsonSchema & { "~standard"?: never });
  /** The worst that a call can do. A "read" needs no plan. The default is "destructive". */
  effect?: wit.Effect;
  /** The arguments that carry content rather than a target, which a plan need not limit. */
  free?: readonly NoInfer<keyof Input & string>[];
  /** The arguments that are a path, an address or a shell line. A path reaches `execute` absolute, with no links in it. */
  roles?: NoInfer<{ [Name in keyof Input]?: wit.Role }>;
  /** It must throw if it fails. That includes a command whose exit status is not 0. */
  execute: (args: Parsed, options: { signal?: AbortSignal }) => Output | Promise<Output>;
}

export interface Tool {
  described: wit.Tool;
  schema: object;
  /** Of the arguments that have a role. The gate must judge these too, where a call leaves them out. */
  defaults: Args;
  execute: (args: unknown, options: { signal?: AbortSignal }) => unknown;
}

const checkName = is(
  "up to 64 letters, digits, _ and -",
  (name) => typeof name === "string" && /^[\w-]{1,64}$/.test(name),
);

export function declareTool(options: unknown): Tool {
  is("an object", isObject)(options, "tool");
  const given = options as ToolOptions;
  const { name, description, inputSchema = { type: "object" }, effect = "destructive" } = given;
  checkName(name, "tool.name");
  const parameters = jsonSchemaOf(inputSchema, `${name}.inputSchema`);
  const properties = parameters.properties as Record<string, { default?: unknown } | undefined>;
  const names = Object.keys(properties);
  const role = optional(oneOf(["path", "url", "shell"]));
  fields({
    name: text,
    description: text,
    inputSchema: () => undefined,
    effect: optional(oneOf(["read", "write", "destructive"])),
    free: optional(listOf(oneOf(names))),
    roles: optional(fields(Object.fromEntries(names.map((argument) => [argument, role])))),
    execute: callable,
  })(given, name);
  const roles = Object.entries(given.roles ?? {}).filter(
    (entry): entry is [string, wit.Role] => entry[1] !== undefined,
  );
  return {
    described: {
      name,
      description: description.toWellFormed(),
      effect,
      parameters: JSON.stringify(parameters),
      free: [...(given.free ?? [])],
      roles,
    },
    schema: inputSchema,
    defaults: Object.fromEntries(
      roles.map(([it]) => [it, properties[it]?.default]).filter(([, value]) => value !== undefined),
    ) as Args,
    execute: (args, context) => given.execute(args as Args, context),
  };
}

export const argumentsWith = (role: wit.Role, { described }: Tool): string[] =>
  described.roles.filter(([, its]) => its === role).map(([name]) => name);

export interface Observed {
  forGate: Args;
  forTool: Args;
  /** Where its paths lead. */
  files: string[];
}

/** The tool gets the very files that the gate judges, whichever folder the process is in. */
export function observe(tool: Tool, written: Args, workspace: string): Observed {
  const args = { ...tool.defaults, ...written };
  const observed: Observed = { forGate: { ...args }, forTool: { ...args }, files: [] };
  for (const name of argumentsWith("path", tool).filter((it) => Object.hasOwn(args, it))) {
    const places = [args[name]].flat().map((given): { forGate: unknown; forTool: unknown } => {
      if (typeof given !== "string") return { forGate: given, forTool: given };
      const real = withoutLinks(resolve(workspace, given));
      observed.files.push(real);
      return { forGate: pathForGate(workspace, given, real), forTool: real };
    });
    for (const side of ["forGate", "forTool"] as const) {
      const values = places.map((place) => place[side]);
      observed[side][name] = Array.isArray(args[name]) ? values : values[0];
    }
  }
  return observed;
}

const CUT_OFF = [
  "AbortError",
  "TimeoutError",
  "ECONNRESET",
  "EPIPE",
  "ETIMEDOUT",
  "UND_ERR_SOCKET",
  "UND_ERR_HEADERS_TIMEOUT",
  "UND_ERR_BODY_TIMEOUT",
];

/** A request that was cut off may have arrived all the same. `fetch` says so only in its error's cause. */
export function outcomeOf(thrown: unknown, signal?: AbortSignal): wit.Outcome {
  if (thrown instanceof NotRun) return "not-run";
  const errors = [thrown, isObject(thrown) && thrown.cause].filter(isObject);
  const wasCutOff = errors.some(({ name, code }) =>
    CUT_OFF.some((it) => it === name || it === code),
  );
  return thrown instanceof OutcomeUnknown || wasCutOff || signal?.aborted ? "unknown" : "failed";
}
