/** Remembers which action opened each dialog and menu. */
import type { PageRecord } from "./messages.ts";
import { DIALOG, MENU } from "./regions.ts";
import { visibleText } from "./snapshot.ts";
import { elementsIn, isVisible, lineage } from "./tree.ts";

/** A class is only a hint, so such a box counts once it has been seen to open. */
const POPUP = `${DIALOG}, ${MENU}, [popover], [class*=modal i], [class*=dialog i], [class*=popup i],
  [class*=popover i], [class*=drawer i], [class*=menu i]`;

export interface Opener {
  control: Element;
  name: string;
  /** The row that it was in, or that opened the dialog which it was in. */
  row: Element | undefined;
  /** Its records as they were when it was pressed, since a page may reuse or remove the row. */
  records: PageRecord[];
  /** The opener of the dialog or menu that it was in. */
  parent: Opener | undefined;
}

const openers = new Map<Element, Opener[]>();
let last: { opener: Opener; before: Map<Element, string> } | undefined;

export function visiblePopups(): Element[] {
  return elementsIn().filter(
    (at) => at.matches(POPUP) && !at.matches("html, body") && isVisible(at),
  );
}

/** Gives what has appeared since the last action to that action. A dialog may come late. */
export function noteOpened(): void {
  if (!last) return;
  const { opener, before } = last;
  const visible = visiblePopups();
  for (const popup of openers.keys()) if (!visible.includes(popup)) openers.delete(popup);
  for (const popup of visible) {
    const earlier = openers.get(popup) ?? [];
    if (earlier.includes(opener) || lineage(opener.control).includes(popup)) continue;
    if (!before.has(popup)) openers.set(popup, [opener]);
    else if (earlier.length > 0 && opener.row && earlier.every(({ row }) => row !== opener.row)) {
      // It stayed open while another row was pressed. Unless it shows which, it may be for either.
      const moved = earlier[0]?.name === opener.name || before.get(popup) !== visibleText(popup);
      openers.set(popup, moved ? [opener] : [...earlier, opener]);
    }
  }
}

export function watchForPopups(opener: Opener): void {
  const textIfOpened = (popup: Element): string => (openers.has(popup) ? visibleText(popup) : "");
  last = { opener, before: new Map(visiblePopups().map((at) => [at, textIfOpened(at)])) };
}

/** The nearest dialog or menu around the element that an action opened, and that action. */
export function popupOf(element: Element): { popup: Element; openers: Opener[] } | undefined {
  const popup = lineage(element).find((at) => openers.has(at));
  return popup && { popup, openers: openers.get(popup) ?? [] };
}

/** What the person opens was not opened by the agent's last action. */
export function forgetOpenersOnPersonsClick(): void {
  const forget = ({ isTrusted, target }: Event): void => {
    if (!isTrusted || (target instanceof Element && popupOf(target))) return;
    openers.clear();
    last = undefined;
  };
  addEventListener("pointerdown", forget, true);
}
