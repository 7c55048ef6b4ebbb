import { computeAccessibleName } from "dom-accessibility-api";
import { replacedField } from "./code-editors.ts";
import { memoized } from "./memo.ts";
import { MENU } from "./regions.ts";
import { hasControlRole, isTextField, labelsOf, looksClickable, roleOf } from "./roles.ts";
import { mask, secretsIn } from "./secrets.ts";
import { visibleText } from "./snapshot.ts";
import { columnHeaderOf } from "./tables.ts";
import { squeeze } from "./tree.ts";

const LONGEST_CODE_NAME = 80;
const LONGEST_TEXT_NAME = 200;
const TEXT_ROLES = new Set(["generic", "paragraph", "listitem", "term", "definition"]);

export const nameOf = memoized((element): string => {
  // Ace's own name for its field says where the cursor is.
  const given = element.matches(".ace_text-input") ? "" : computeAccessibleName(element);
  const name = squeeze(given) || fallbackName(element);
  // A name takes in the value of any other field inside the element or its labels.
  const sources = [...element.children, ...labellersOf(element)];
  const own = isTextField(element) ? secretsIn(element) : [];
  const embedded = sources.flatMap(secretsIn).filter((secret) => !own.includes(secret));
  return mask(name, embedded);
});

function fallbackName(element: Element): string {
  const attribute = (name: string): string => squeeze(element.getAttribute(name) ?? "");
  const operable = hasControlRole(element) || looksClickable(element);
  if (!operable) return isShortText(element) ? squeeze(visibleText(element)) : "";
  // The label of a field that the page hides, and draws in its own style.
  const label = squeeze(
    labelsOf(replacedField(element) ?? element)
      .map((at) => visibleText(at))
      .join(" "),
  );
  const isField = isTextField(element) || element instanceof HTMLSelectElement;
  const shown = isField ? attribute("placeholder") || attribute("aria-placeholder") : "";
  const namedByText = element.localName === "summary" || !hasControlRole(element);
  const face = !isField && roleOf(element) === "combobox" ? faceOf(element) : "";
  const text = namedByText ? squeeze(visibleText(element)) : face;
  return label || shown || columnName(element) || text || codeName(element);
}

/** A script may have made any text clickable, and then its words are all the name that it has. */
function isShortText(element: Element): boolean {
  if (element.matches("html, body") || !TEXT_ROLES.has(roleOf(element))) return false;
  const hasOwnText = [...element.childNodes].some((at) => at instanceof Text && at.data.trim());
  return hasOwnText && squeeze(element.textContent ?? "").length <= LONGEST_TEXT_NAME;
}

/** A field in a table often has no label but the header of its column. */
function columnName(element: Element): string {
  const header = element.matches("input, select, textarea") ? columnHeaderOf(element) : undefined;
  return header ? squeeze(visibleText(header)) : "";
}

/** What a styled list shows while it is closed. */
export function faceOf(list: Element): string {
  return squeeze(visibleText(list, (at) => at !== list && at.matches(`${MENU}, [role=option]`)));
}

export function hasOnlyCodeName(element: Element): boolean {
  return nameOf(element) === codeName(element);
}

/** What the page's code calls a control that has no name, such as "icon icon-trash". */
function codeName(element: Element): string {
  const classes = [element, element.firstElementChild].map((at) => at?.getAttribute("class") ?? "");
  // A field's later classes change with its state, and a new name would void its ref.
  const styled = isTextField(element) ? element.classList.item(0) : classes.join(" ");
  const named = replacedField(element) ?? element;
  const names = [named.getAttribute("name"), element.getAttribute("data-testid"), styled];
  const name = names.map((text) => squeeze(text ?? "")).find(Boolean) ?? "";
  return name.length > LONGEST_CODE_NAME ? `${name.slice(0, LONGEST_CODE_NAME)}…` : name;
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
