/** Finds an element by what it is, for a call that has no ref of this document. */
import type { ElementName } from "./messages.ts";
import { nameOf } from "./names.ts";
import type { ElementPosition } from "./protocol.ts";
import { recordsOf } from "./records.ts";
import { elementFor, refFor } from "./refs.ts";
import { isOperable, roleOf } from "./roles.ts";
import { rowNames, rowOf } from "./rows.ts";
import { elementsIn, reachableRoot, squeeze } from "./tree.ts";

const folded = (name: string): string => squeeze(name).toLowerCase();

function belongsTo(element: Element, wanted: string[]): boolean {
  const listed = new Set(wanted.map(folded));
  const records = recordsOf(element);
  return (
    records.length > 0 &&
    records.every(({ names }) => names.some((name) => listed.has(folded(name))))
  );
}

function elementsNamed({ role, name, record }: ElementName): Element[] {
  return elementsIn(reachableRoot())
    .filter((at) => roleOf(at) === role && isOperable(at) && nameOf(at) === squeeze(name))
    .filter((at) => !record?.length || belongsTo(at, record));
}

export function refsNamed(element: ElementName): string[] {
  return elementsNamed(element).map((at) => refFor(at));
}

/** It names the element's row, since the other copy may list its rows in another order. */
export function locate(ref: string): ElementPosition | false {
  let element: Element;
  try {
    element = elementFor(ref);
  } catch {
    return false;
  }
  const row = rowOf(element);
  const named = { role: roleOf(element), name: nameOf(element) };
  const inRow = row && { ...named, record: rowNames(row).slice(0, 1) };
  const position = inRow && elementsNamed(inRow).includes(element) ? inRow : named;
  return { ...position, nth: elementsNamed(position).indexOf(element) };
}
