/** The names of the record that a whole page is about. */
import { pageConfirmation, subjectOf } from "./confirmation.ts";
import { givenValue } from "./edits.ts";
import { BREADCRUMBS, DIALOG, isNavigation } from "./regions.ts";
import { isTextField } from "./roles.ts";
import { rowOf } from "./rows.ts";
import { visibleText } from "./snapshot.ts";
import { asNames, headingNames, headingsIn, linksIn, wholeText } from "./texts.ts";
import { closest, elementsIn, isVisible, squeeze } from "./tree.ts";

const TITLE_SEPARATOR = / [-–—|·:•»] /;
const CRUMB_SEPARATOR = /\n|[›»→]| [>/] /;
const NAMING_PARAMETER = /^(id|page|title)$/i;

let whenPressed: { url: string; headings: string[][] } | undefined;

const levelOf = (heading: Element): number =>
  Number(heading.getAttribute("aria-level") ?? /\d/.exec(heading.localName)?.[0] ?? 2);

const segmentsOf = (path: string): string[] => path.split("/").filter(Boolean);

function isInTitle(text: string): boolean {
  const title = squeeze(document.title);
  return text === title || title.split(TITLE_SEPARATOR).includes(text);
}

/** The first heading of the top level, its subtitle, and any that the document's title repeats. */
function mainHeadings(): Element[] {
  const all = headingsIn(document.documentElement).filter(
    (at) => !closest(at, `${DIALOG}, aside`) && wholeText(at) !== "" && !rowOf(at),
  );
  const content = all.filter((at) => !isNavigation(at));
  // A page with no `main` may have its own heading in a `header`.
  const own = content.some((at) => levelOf(at) === 1)
    ? content
    : all.filter((at) => content.includes(at) || (levelOf(at) === 1 && !closest(at, "nav")));
  const isAlone = (heading: Element): boolean =>
    own.every(
      (at) =>
        at === heading ||
        levelOf(at) !== levelOf(heading) ||
        at.parentElement !== heading.parentElement,
    );
  const top = Math.min(...own.map(levelOf));
  const main = own.find((at) => levelOf(at) === top && (top === 1 || isAlone(at)));
  const isSubtitle = (at: Element): boolean =>
    at === main?.nextElementSibling && isAlone(at) && linksIn(at).length === 0;
  return own.filter((at) => at === main || isSubtitle(at) || isInTitle(wholeText(at)));
}

function lastBreadcrumb(): string {
  const trail = elementsIn().find((at) => at.matches(BREADCRUMBS) && isVisible(at));
  if (!trail) return "";
  const last = elementsIn(trail).findLast((at) => at.matches("li, a") && isVisible(at));
  const [whole, tail] = [wholeText(trail), last ? wholeText(last) : ""];
  if (tail !== "" && whole.endsWith(tail)) return tail.replace(/^[›»→>/] /, "");
  const rest =
    tail === "" ? visibleText(trail) : whole.slice(whole.lastIndexOf(tail) + tail.length);
  return rest.split(CRUMB_SEPARATOR).at(-1) ?? "";
}

interface PathLink {
  link: HTMLAnchorElement;
  path: string[];
}

function linksWithinSite(): PathLink[] {
  return linksIn(document.documentElement)
    .filter(
      (link) => link.origin === location.origin && !/[?#]/.test(link.getAttribute("href") ?? ""),
    )
    .map((link) => ({ link, path: segmentsOf(link.pathname) }));
}

const startsWith = (path: string[], start: string[]): boolean =>
  start.every((segment, index) => path[index] === segment);

/** At /products/7/delete, those are the links to /products/7, and a breadcrumb to /products/7/edit. */
function linksToSameRecord(here: string[]): Element[] {
  const record = here.slice(0, here.findLastIndex((segment) => /\d/.test(segment)) + 1);
  if (record.length === 0) return [];
  const namesIt = ({ link, path }: PathLink): boolean => {
    const [view, ...deeper] = path.slice(record.length);
    if (view === undefined) return true;
    // Other links below it are commands, or lead to the records that it holds.
    const isProminent = !!closest(link, `${BREADCRUMBS}, h1`) || isInTitle(wholeText(link));
    return deeper.length === 0 && !/\d/.test(view) && isProminent;
  };
  return linksWithinSite()
    .filter((found) => startsWith(found.path, record) && namesIt(found))
    .map(({ link }) => link);
}

function linkToNearestAncestor(here: string[]): Element[] {
  return linksWithinSite()
    .filter(({ path }) => path.length > 0 && path.length < here.length && startsWith(here, path))
    .filter(({ link }) => wholeText(link) !== "" && !rowOf(link))
    .toSorted((a, b) => b.path.length - a.path.length)
    .slice(0, 1)
    .map(({ link }) => link);
}

/** A title starts with what is most specific, as in "Blue mug | Change product | Shop". */
function placeInTitle(names: string[]): number {
  const title = squeeze(document.title);
  const places = names.map((name) => title.indexOf(name)).filter((place) => place >= 0);
  return Math.min(title.length, ...places);
}

/** Editing in place puts a field where the heading was. */
function headingsBeingEdited(): string[][] {
  if (whenPressed?.url !== location.href) return [];
  const given = elementsIn()
    .filter((at) => isTextField(at) && isVisible(at))
    .map((field) => givenValue(field));
  return whenPressed.headings.filter((names) => names.some((name) => given.includes(name)));
}

export function rememberHeadings(): void {
  const headings = [...headingsBeingEdited(), ...mainHeadings().map(headingNames)];
  const distinct = new Map(headings.map((names) => [names[0], names]));
  whenPressed = { url: location.href, headings: [...distinct.values()] };
}

/** A wiki names its page in the query. Anyone can write a query, so it counts only where the title has it too. */
function namesInQuery(): string[] {
  const words = squeeze(document.title).split(" ");
  return [...new URLSearchParams(location.search)]
    .filter(([key, value]) => NAMING_PARAMETER.test(key) && words.includes(value))
    .map(([, value]) => value);
}

/** As in: Edit Post “Summer hours”. A search's title quotes the query, which names nothing. */
function quotedInTitle(): string[] {
  const quoted = /“(.+)”/.exec(squeeze(document.title))?.[1];
  const isInAddress = [...new URLSearchParams(location.search)].some(
    ([, value]) => squeeze(value).toLowerCase() === quoted?.toLowerCase(),
  );
  return quoted && !isInAddress ? [quoted] : [];
}

export function pageNames(): string[] {
  const here = segmentsOf(location.pathname);
  const confirmation = pageConfirmation();
  const links = linksToSameRecord(here);
  const headings = [...mainHeadings().map(headingNames), ...headingsBeingEdited()];
  const inQuery = namesInQuery().filter((name) => !/^\d+$/.test(name));
  const candidates = [
    ...(headings.length > 0 ? headings : [squeeze(document.title).split(TITLE_SEPARATOR, 1)]),
    ...links.map((link) => [wholeText(link)]),
    // Beside such a name, the breadcrumbs may be the pages that were visited last.
    inQuery.length > 0 ? inQuery : [lastBreadcrumb()],
  ].map(asNames);
  const hasNumber = here.some((segment) => /\d/.test(segment));
  return asNames([
    ...(confirmation ? subjectOf(confirmation) : []),
    ...quotedInTitle(),
    ...candidates.toSorted((a, b) => placeInTitle(a) - placeInTitle(b)).flat(),
    ...(hasNumber ? [] : linkToNearestAncestor(here).map(wholeText)),
  ]);
}
