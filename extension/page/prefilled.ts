/** Values that a page has when it loads, and that came from the agent all the same. */
import { isSearchField } from "./fields.ts";
import { formOf } from "./roles.ts";
import { rowOf } from "./rows.ts";
import { currentValue, tickValue } from "./values.ts";

/** A shorter value may equal a page number by chance. */
const SHORTEST_TELLING_VALUE = 3;

function parametersOf({ search, hash }: URL | Location): [string, string][] {
  return [...new URLSearchParams(search), ...new URLSearchParams(hash.split("?")[1] ?? "")];
}

/** What the agent wrote in an address that led here, even if the page has since tidied it away. */
export function writtenParameters(written: string[]): [string, string][] {
  const here = parametersOf(location).map(String);
  return written
    .filter((address) => URL.canParse(address))
    .map((address) => new URL(address))
    .flatMap((url) => {
      const isHere = url.origin === location.origin && url.pathname === location.pathname;
      return parametersOf(url).filter((pair) => isHere || here.includes(String(pair)));
    });
}

export function cameFromAddress(field: Element, parameters: [string, string][]): boolean {
  if (parameters.length === 0 || isSearchField(field)) return false;
  const here = parametersOf(location).map(String);
  const names = [field.getAttribute("name"), field.id].map((name) => name?.toLowerCase());
  const values = [currentValue(field), "value" in field ? String(field.value) : ""];
  return parameters.some(([name, value]) => {
    const isEqual = value !== "" && values.includes(value);
    // The site may have reformatted the value.
    if (names.includes(name.toLowerCase())) return isEqual || here.includes(String([name, value]));
    return isEqual && value.length >= SHORTEST_TELLING_VALUE && !rowOf(field);
  });
}

function markupValue(field: Element): string | undefined {
  if (field instanceof HTMLSelectElement) {
    const chosen = [...field.options].filter((option) => option.defaultSelected);
    return chosen.length > 0 ? chosen.map((option) => option.label).join(", ") : undefined;
  }
  if (field instanceof HTMLTextAreaElement) return field.defaultValue;
  if (!(field instanceof HTMLInputElement) || field.type === "radio") return undefined;
  return field.type === "checkbox" ? tickValue(field.defaultChecked) : field.defaultValue;
}

/** What the site gave, if the browser may have put back what was typed before a reload or Back. */
export function valueBeforeRestoring(field: Element): string | undefined {
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const restores = load?.type === "back_forward" || load?.type === "reload";
  // A script fills in other forms, and their markup says nothing.
  return restores && formOf(field)?.matches("[method=post i]") ? markupValue(field) : undefined;
}
