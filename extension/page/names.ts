import { computeAccessibleName } from "dom-accessibility-api";
import { hasControlRole, isTextField, labelsOf, looksClickable, roleOf } from "./roles.ts";
import { mask, secretsIn } from "./secrets.ts";
import { visibleText } from "./snapshot.ts";
import { squeeze } from "./tree.ts";

export function nameOf(element: Element): string {
  const name = squeeze(computeAccessibleName(element)) || fallbackName(element);
  // A name takes in the value of any other field inside the element or its labels.
  const sources = [...element.children, ...labellersOf(element)];
  const own = isTextField(element) ? secretsIn(element) : [];
  const embedded = sources.flatMap(secretsIn).filter((secret) => !own.includes(secret));
  return mask(name, embedded);
}

function fallbackName(element: Element): string {
  if (isTextField(element)) {
    return squeeze(
      element.getAttribute("placeholder") ?? element.getAttribute("aria-placeholder") ?? "",
    );
  }
  const namedByText =
    element.localName === "summary" || (!hasControlRole(element) && looksClickable(element));
  return namedByText ? squeeze(visibleText(element)) : "";
}

function labellersOf(element: Element): Element[] {
  const root = element.getRootNode();
  const scope = root instanceof ShadowRoot ? root : document;
  const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  return [...labelsOf(element), ...ids.flatMap((id) => scope.getElementById(id) ?? [])];
}

/** An element as the outline and messages write it: `button "Follow ada"`. */
export function describe(element: Element): string {
  const name = nameOf(element);
  return name === "" ? roleOf(element) : `${roleOf(element)} ${JSON.stringify(name)}`;
}
