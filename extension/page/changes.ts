/** What an action changed, as lines of the outline, so that the model need not read the page again. */
import { type Line, outline } from "./outline.ts";
import { pageHeading } from "./reading.ts";
import { isNavigation } from "./regions.ts";
import { address } from "./secrets.ts";
import { checkSize } from "./tree.ts";

/** For what is new in the same page, and for another page. */
const MOST_CHANGED = 2500;
const MOST_OF_A_PAGE = 4500;
const LISTED_AS_GONE = 3;

let earlier: { url: string; lines: string[] } | undefined;

const withoutRef = (line: string): string => line.replace(/ \[e\d+\]/, "");
const isMenu = ({ element }: Line): boolean => isNavigation(element);

function readOutline(): Line[] | undefined {
  try {
    checkSize();
    return outline("");
  } catch {
    // Reading the page will say what is wrong with it.
    return undefined;
  }
}

/** Call before an action. Gives the lines of the site's menus, which its next page is likely to repeat. */
export function rememberOutline(): string[] {
  const lines = readOutline();
  earlier = lines && { url: address(), lines: lines.map(({ text }) => text) };
  return (lines ?? []).filter(isMenu).map(({ text }) => withoutRef(text));
}

/** The lines that `others` lacks. A line that stands twice must stand twice there. */
function lacking(lines: string[], others: string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of others) counts.set(line, (counts.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const count = counts.get(line) ?? 0;
    counts.set(line, count - 1);
    return count <= 0;
  });
}

function upTo(characters: number, lines: string[]): string[] {
  let room = characters;
  const kept = lines.filter((line) => (room -= line.length + 1) >= 0);
  const more = lines.length - kept.length;
  return more > 0 ? [...kept, `(Lines left out: ${more}. Use find or read_page.)`] : kept;
}

function inSamePage(before: string[], after: string[]): string[] {
  const added = lacking(after, before);
  // A control whose value changed is among the new lines already.
  const refs = new Set(added.map((line) => /\[e\d+\]/.exec(line)?.[0]).filter(Boolean));
  const gone = lacking(before, after).filter((line) => !refs.has(/\[e\d+\]/.exec(line)?.[0]));
  const told = added.length > 0 ? ["New or changed:", ...upTo(MOST_CHANGED, added)] : [];
  if (gone.length > LISTED_AS_GONE) told.push(`Lines that are gone: ${gone.length}.`);
  else if (gone.length > 0) told.push("Gone:", ...upTo(MOST_CHANGED, gone.map(withoutRef)));
  return told;
}

function ofNewPage(lines: Line[], menus: Set<string>): string[] {
  const fresh = lines.filter((line) => !menus.has(withoutRef(line.text)) || !isMenu(line));
  const told = upTo(
    MOST_OF_A_PAGE,
    fresh.map(({ text }) => text),
  );
  if (fresh.length < lines.length) told.push("(The menus are as before. find gives their refs.)");
  return [...pageHeading(), ...told];
}

/** `menus` is what `rememberOutline` gave, in whichever document that was. */
export function describeChanges(menus: string[]): string {
  const [before, lines] = [earlier, readOutline()];
  earlier = undefined;
  if (!lines) return "";
  if (before?.url !== address()) return ofNewPage(lines, new Set(menus)).join("\n");
  const after = lines.map(({ text }) => text);
  return inSamePage(before.lines, after).join("\n");
}
