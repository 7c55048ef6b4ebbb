/** A tool's arguments, described by a schema library or by plain JSON Schema. */
import { isObject, mistake } from "./checks.ts";
import { messageOf } from "./errors.ts";

export type JsonSchema = Record<string, unknown>;

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

type Validated<Output> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

/** A Standard Schema that can also write itself as JSON Schema, as those of Zod 4.2 and later can. */
export interface Schema<Input = unknown, Output = Input> {
  readonly "~standard": {
    readonly validate: (value: unknown) => Validated<Output> | Promise<Validated<Output>>;
    readonly jsonSchema: { readonly input: (options: { target: "draft-07" }) => JsonSchema };
    readonly types?: { readonly input: Input; readonly output: Output } | undefined;
  };
}

const isStandard = (schema: object): schema is Schema => "~standard" in schema;

export function jsonSchemaOf(schema: unknown, field: string): JsonSchema {
  const expected = "the schema of an object, from Zod 4.2 or the like, or as JSON Schema";
  if (!isObject(schema) && typeof schema !== "function") throw mistake(field, expected, schema);
  let written = schema as JsonSchema;
  if (isStandard(schema)) {
    try {
      written = { ...schema["~standard"].jsonSchema.input({ target: "draft-07" }) };
    } catch (cause) {
      const why = `it cannot be written as JSON Schema (${messageOf(cause)})`;
      throw new TypeError(`${field}: expected ${expected}, but ${why}`, { cause });
    }
    // Some model services refuse this key.
    delete written.$schema;
  }
  if (written.type !== "object") throw mistake(field, expected, written);
  return { ...written, properties: written.properties ?? {} };
}

/** The value for the tool, or what is wrong with each field. Plain JSON Schema checks nothing. */
export async function validate(
  schema: object,
  args: unknown,
): Promise<{ value: unknown } | { problems: string }> {
  if (!isStandard(schema)) return { value: args };
  const result = await schema["~standard"].validate(args);
  if (!result.issues) return { value: result.value };
  const problems = result.issues.map(({ path = [], message }) => {
    const keys = path.map((part) => String(typeof part === "object" ? part.key : part));
    return `${keys.join(".") || "the arguments"}: ${message}`;
  });
  return { problems: problems.join("; ") };
}
