/** A ref stands for one element, under one name, at one address, in one document. */
import { describe } from "./names.ts";
import { isOperable } from "./roles.ts";
import { lineage, reachableRoot } from "./tree.ts";

interface Entry {
  element: WeakRef<Element>;
  description: string;
  url: string;
}

// Each document starts its refs with its own six digits, so one from another page means nothing.
const [random = 0] = crypto.getRandomValues(new Uint32Array(1));
const prefix = `e${100_000 + (random % 900_000)}`;
const entries = new Map<string, Entry>();
const latest = new WeakMap<Element, string>();

/** Single-page apps reuse elements for other things, so being the same node is not enough. */
function stillMeans(entry: Entry | undefined, description: string): boolean {
  return entry?.url === location.href && entry.description === description;
}

export function refFor(element: Element, description: string = describe(element)): string {
  const known = latest.get(element);
  if (known !== undefined && stillMeans(entries.get(known), description)) return known;
  const ref = `${prefix}${entries.size + 1}`;
  entries.set(ref, { element: new WeakRef(element), description, url: location.href });
  latest.set(element, ref);
  return ref;
}

export function elementFor(ref: string): Element {
  const entry = entries.get(ref);
  const element = entry?.element.deref();
  const advice = "Call read_page or find for current refs.";
  if (!entry) throw new Error(`This page has no element with the ref ${ref}. ${advice}`);
  if (
    !element?.isConnected ||
    !isOperable(element) ||
    !lineage(element).includes(reachableRoot())
  ) {
    throw new Error(`The element ${ref} is gone, hidden or behind a dialog. ${advice}`);
  }
  if (entry.url === location.href && !stillMeans(entry, describe(element))) {
    const now = `${describe(element)} [${refFor(element)}]`;
    throw new Error(`The element ${ref} has changed since it was read. It is now ${now}.`);
  }
  if (entry.url !== location.href) {
    throw new Error(`The element ${ref} or its page has changed since it was read. ${advice}`);
  }
  return element;
}

export function owns(ref: string): boolean {
  return entries.has(ref);
}
