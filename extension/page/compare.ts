/** Compares values that have been through the core, which reorders keys and drops empty values. */

function isEmpty(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return Object.values(value).every(isEmpty);
  return value == null || value === false || value === "";
}

export function differingKeys(a: object, b: object): string[] {
  const [left, right] = [new Map(Object.entries(a)), new Map(Object.entries(b))];
  const keys = new Set([...left.keys(), ...right.keys()]);
  return [...keys].filter((key) => !isSame(left.get(key), right.get(key)));
}

export function isSame(a: unknown, b: unknown): boolean {
  if (isEmpty(a) || isEmpty(b)) return isEmpty(a) && isEmpty(b);
  if (a && b && typeof a === "object" && typeof b === "object")
    return differingKeys(a, b).length === 0;
  return a === b;
}
