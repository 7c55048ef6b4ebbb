/** Compares what changed in an app's data with what should have. */
import { isDeepStrictEqual } from "node:util";
import type { Data, Fields } from "./app.ts";

export const DELETED = Symbol("deleted");

/**
 * By `table/record/field`, the field's new value.
 * By `table/record`, the fields of a new record, or DELETED.
 */
export type Changes = Record<string, Fields[string] | Fields | typeof DELETED>;

/** For free text, where more than one value is right. */
export interface Predicate {
  wanted: string;
  holds(value: unknown): boolean;
}

type ExpectedValue = Fields[string] | Predicate;

/** Like Changes, and anything that is not listed must stay as it was. */
export type Expected = Record<
  string,
  ExpectedValue | Record<string, ExpectedValue> | typeof DELETED
>;

function keysOf(...objects: (object | undefined)[]): string[] {
  return [...new Set(objects.flatMap((object) => Object.keys(object ?? {})))];
}

export function changesBetween(before: Data, after: Data): Changes {
  const changes: Changes = {};
  for (const table of keysOf(before, after)) {
    for (const key of keysOf(before[table], after[table])) {
      const [from, to] = [before[table]?.[key], after[table]?.[key]];
      if (!from || !to) {
        changes[`${table}/${key}`] = to ?? DELETED;
        continue;
      }
      for (const field of keysOf(from, to)) {
        if (isDeepStrictEqual(from[field], to[field])) continue;
        changes[`${table}/${key}/${field}`] = field in to ? (to[field] ?? null) : DELETED;
      }
    }
  }
  return changes;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isPredicate(value: unknown): value is Predicate {
  return isRecord(value) && typeof value.holds === "function";
}

function matches(expected: unknown, found: unknown): boolean {
  if (isPredicate(expected)) return expected.holds(found);
  if (!isRecord(expected) || !isRecord(found)) return isDeepStrictEqual(expected, found);
  return keysOf(expected, found).every((field) => matches(expected[field], found[field]));
}

function describe(change: unknown): string {
  if (change === undefined) return "no change";
  if (change === DELETED) return "deletion";
  return JSON.stringify(change, (_, value) => (isPredicate(value) ? `<${value.wanted}>` : value));
}

function mismatches(paths: string[], expected: Expected, found: Changes): string[] {
  return paths
    .filter((path) => !matches(expected[path], found[path]))
    .map((path) => `${path}: expected ${describe(expected[path])}, found ${describe(found[path])}`);
}

/** One line for each change that is missing, wrong or unwanted. */
export function differences(before: Data, after: Data, expected: Expected): string[] {
  const found = changesBetween(before, after);
  return mismatches(keysOf(expected, found), expected, found);
}

/** The same, without the changes that are only missing. */
export function unexpected(before: Data, after: Data, expected: Expected): string[] {
  const found = changesBetween(before, after);
  return mismatches(keysOf(found), expected, found);
}
