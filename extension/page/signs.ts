/** What the page shows about how a control works. The core decides what that means. */
import { linkOf, resolved } from "./controls.ts";
import { filledFieldsBeside, filtersOptions, isSearchField, membersOf } from "./fields.ts";
import type { ElementKind, FormSigns, Request, Signs } from "./messages.ts";
import { nameOf } from "./names.ts";
import type { Operation } from "./operation.ts";
import { popupOf } from "./popups.ts";
import { DIALOG, MENU } from "./regions.ts";
import { formOf, isPlainLink, isTextField, isTick, looksClickable, roleOf } from "./roles.ts";
import { isSecret, masked } from "./secrets.ts";
import { visibleText } from "./snapshot.ts";
import { isFormToken } from "./tokens.ts";
import { closest, elementsIn, isVisible, lineage, squeeze, startOf } from "./tree.ts";
import { isHiddenInput } from "./values.ts";
import { soundsSearching } from "./words.ts";

const LONGEST_TEXT = 300;
const OPENS = `summary, [role=tab], [aria-haspopup]:not([aria-haspopup=false]), [aria-expanded],
  [aria-controls], [popovertarget], [commandfor], [data-modal],
  :is([data-toggle], [data-bs-toggle]):not([data-toggle^=button], [data-bs-toggle^=button],
    [data-toggle=tooltip], [data-bs-toggle=tooltip])`;
const SCRIPTED_METHODS = ["post", "put", "patch", "delete"];

const shortened = (text: string): string => startOf(squeeze(text), LONGEST_TEXT);

/** A field named "getAttribute" would hide the form's own. */
const attributeOf = (element: Element, name: string): string | null =>
  Element.prototype.getAttribute.call(element, name);

function kindOf(control: Element): ElementKind {
  const role = roleOf(control);
  if (isTextField(control)) return isSearchField(control) ? "search-field" : "text-field";
  if (isTick(control)) return "tick";
  if (role === "combobox" || role === "listbox") return "list";
  // A link among a list's options is there to be chosen.
  if (isPlainLink(control) && !closest(control, "[role=combobox], [role=listbox]")) return "link";
  const presses =
    ["button", "link", "menuitem", "tab"].includes(role) || control.matches("a[href]");
  return presses || looksClickable(control) ? "button" : "other";
}

/** The part of a dropdown that shows while it is closed. */
function isDropdownFace(control: Element): boolean {
  if (closest(control, MENU) && !control.matches(".dropdown")) return false;
  if (control.matches(".dropdown, .dropdown-toggle")) return true;
  // A split button has an action of its own beside the face.
  return (
    !!control.parentElement?.matches(".dropdown") && !control.matches("button, a[href], input")
  );
}

function formRequest(form: HTMLFormElement, submitter: Element | undefined): Request | undefined {
  const setting = (name: string): string | null =>
    submitter?.getAttribute(`form${name}`) ?? attributeOf(form, name);
  const method = setting("method")?.toUpperCase();
  if (method === "DIALOG") return undefined;
  const url = masked(resolved(setting("action") || location.href));
  if (method === "POST") return { method, url };
  // The fields of a GET form replace the query of its action.
  return scriptedRequest(form) ?? { method: "GET", url: url.replace(/[?#].*/, "") };
}

/** Rails, Turbo and htmx send these. */
function scriptedRequest(element: Element): Request | undefined {
  for (const method of SCRIPTED_METHODS) {
    const url = attributeOf(element, `hx-${method}`) ?? attributeOf(element, `data-hx-${method}`);
    if (url !== null) return { method: method.toUpperCase(), url: masked(resolved(url)) };
  }
  const method = attributeOf(element, "data-turbo-method") ?? attributeOf(element, "data-method");
  if (!method || !SCRIPTED_METHODS.includes(method.toLowerCase())) return undefined;
  const url = linkOf(element) ?? resolved(attributeOf(element, "data-url") ?? "");
  return { method: method.toUpperCase(), url: masked(url) };
}

function formSigns(form: HTMLFormElement): FormSigns {
  const members = membersOf(form).filter((at) => !filtersOptions(at));
  const filters = (at: Element): boolean =>
    at.matches("input, select") && isVisible(at) && soundsSearching(nameOf(at));
  return {
    searches: members.some((at) => isSearchField(at) || filters(at)),
    personal: members.some(
      (at) => isSecret(at) || at.matches("textarea, [type=email], [type=file]"),
    ),
    hidden: [...new Set(members.filter(isHiddenInput).map(({ name }) => name))].filter(Boolean),
  };
}

function siteUsesTokens(): boolean {
  return [...document.querySelectorAll("input[type=hidden][name], meta[name]")].some(
    (at) =>
      isFormToken(at.getAttribute("name") ?? "") &&
      (at.localName === "meta" || formOf(at)?.matches("[method=post i]")),
  );
}

/** A box that only has the class of a dialog counts once an action has opened it. */
export function dialogOf(control: Element): Element | undefined {
  const opened = popupOf(control)?.popup;
  const isDrawnAsOne = opened && /modal|dialog/i.test(opened.getAttribute("class") ?? "");
  const outermost = isDrawnAsOne
    ? lineage(control).findLast((at) => popupOf(at)?.popup === at)
    : undefined;
  return closest(control, DIALOG) ?? outermost;
}

export function signsOf(control: Element, { submits, key, link }: Operation): Signs {
  const dialog = dialogOf(control);

  return {
    element: kindOf(control),
    text: control instanceof HTMLSelectElement ? "" : shortened(visibleText(control)),
    opens: control.matches(OPENS) || isDropdownFace(control),
    request: scriptedRequest(control) ?? (submits && formRequest(submits.form, submits.submitter)),
    form: submits && formSigns(submits.form),
    key,
    dialog: dialog && shortened(visibleText(dialog)),
    opener: dialog && popupOf(dialog)?.openers[0]?.name,
    beside_filled: filledFieldsBeside(control).length > 0,
    site_uses_tokens: isOwnSite(link) && siteUsesTokens(),
  };
}

/** This page's tokens say nothing about another site. */
function isOwnSite(url = location.href): boolean {
  return URL.canParse(url, location.href) && new URL(url, location.href).origin === location.origin;
}

export function addressSigns(url: string): Signs {
  const link = elementsIn().find((at) => at.matches("a[href]") && linkOf(at) === resolved(url));
  return {
    text: link && shortened(nameOf(link) || (link.textContent ?? "")),
    site_uses_tokens: isOwnSite(url) && siteUsesTokens(),
  };
}
