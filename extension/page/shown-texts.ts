/** The texts that a record shows, which a grant can require of a record that it cannot name. */
import { givenValue } from "./edits.ts";
import { DIALOG, isNavigation } from "./regions.ts";
import { rowOf } from "./rows.ts";
import { visibleText } from "./snapshot.ts";
import { isCommand } from "./texts.ts";
import { childElements, isInline, isVisible, squeeze } from "./tree.ts";

/** A text past this many characters is left out, so a grant that needs it does not hold. */
const MOST_CHARACTERS = 20_000;

/** It displays what the agent has chosen in it. */
const STYLED_LIST = "[role=combobox]:not(select)";

const isVisibleList = (at: Element): boolean => at.matches("select") && isVisible(at);

function textsIn(record: Element, belongsElsewhere: (at: Element) => boolean): string[] {
  const isLeftOut = (at: Element): boolean =>
    at !== record && (isCommand(at) || at.matches(STYLED_LIST) || belongsElsewhere(at));
  const texts = visibleText(record, isLeftOut).split("\n");
  // A label or a badge often shares its line with other text.
  function addParts(parent: Element): void {
    for (const child of childElements(parent)) {
      if (belongsElsewhere(child) || child.matches(STYLED_LIST)) continue;
      if (isCommand(child)) {
        // A list counts with the option that the site gave, whatever the agent has chosen since.
        const lists = [child, ...child.querySelectorAll("select")].filter(isVisibleList);
        texts.push(...lists.map((list) => givenValue(list) ?? ""));
        continue;
      }
      if (isInline(child) && isVisible(child)) texts.push(visibleText(child, isLeftOut));
      addParts(child);
    }
  }
  addParts(record);

  let room = MOST_CHARACTERS;
  const kept: string[] = [];
  for (const text of new Set(texts.map(squeeze))) {
    if (text === "" || text.length > room) continue;
    room -= text.length;
    kept.push(text);
  }
  return kept;
}

export function textsShownByRow(row: Element): string[] {
  return textsIn(row, (at) => at.matches(DIALOG) || holdsOtherRecord(at, row));
}

/** A page's filters and lists speak of other records than the page's own. */
export function textsShownByPage(): string[] {
  return textsIn(
    document.documentElement,
    (at) => at.matches(DIALOG) || isNavigation(at) || holdsOtherRecord(at, undefined),
  );
}

/** A row's own list of tags is part of it, but a reply or a subtask with its own controls is not. */
function holdsOtherRecord(element: Element, record: Element | undefined): boolean {
  const [child] = childElements(element);
  if (!child || rowOf(child) !== element) return false;
  return record === undefined || element.querySelector("button, input") !== null;
}
