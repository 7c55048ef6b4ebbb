/** Checks what a caller passes in, since JavaScript has no compiler to do it. Each error names the field. */
import { inspect } from "node:util";

export type Check = (value: unknown, field: string) => void;

export function mistake(field: string, expected: string, found: unknown): TypeError {
  const shown = inspect(found, { depth: 0, maxStringLength: 60, breakLength: Infinity });
  return new TypeError(`${field}: expected ${expected}, found ${shown}`);
}

export function is(expected: string, holds: (value: unknown) => boolean): Check {
  return (value, field) => {
    if (!holds(value)) throw mistake(field, expected, value);
  };
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const text = is("a string", (value) => typeof value === "string");
export const someText = is(
  "a string that is not empty",
  (value) => typeof value === "string" && value.trim() !== "",
);
export const callable = is("a function", (value) => typeof value === "function");
const object = is("an object", isObject);

export function wholeNumber(least: number, most: number): Check {
  const fits = (value: unknown): boolean =>
    typeof value === "number" && Number.isInteger(value) && value >= least && value <= most;
  return is(`a whole number from ${least} to ${most}`, fits);
}

export function oneOf(names: readonly string[]): Check {
  const listed = names.map((name) => JSON.stringify(name)).join(", ");
  return is(names.length > 0 ? `one of ${listed}` : "none", (value) =>
    names.includes(value as string),
  );
}

export function optional(check: Check): Check {
  return (value, field) => (value === undefined ? undefined : check(value, field));
}

export function listOf(check: Check): Check {
  return (value, field) => {
    if (!Array.isArray(value)) throw mistake(field, "an array", value);
    for (const [at, item] of value.entries()) check(item, `${field}[${at}]`);
  };
}

/** A field that is not listed is an error too, since a misspelt one would be ignored in silence. */
export function fields(checks: Record<string, Check>): Check {
  return (value, field) => {
    object(value, field);
    const given = new Map(Object.entries(value as object));
    for (const name of given.keys()) {
      if (Object.hasOwn(checks, name)) continue;
      const known = Object.keys(checks).join(", ") || "none";
      throw new TypeError(`${field}.${name}: there is no such field. The fields are: ${known}`);
    }
    for (const [name, check] of Object.entries(checks)) check(given.get(name), `${field}.${name}`);
  };
}
