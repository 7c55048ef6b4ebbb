/** The scroll tool. Reads take in the whole page, so this is for what loads as it comes into view. */
import { controlOf } from "./controls.ts";
import type { Operation } from "./operation.ts";
import { elementsIn, isVisible, lineage, reachableRoot } from "./tree.ts";

export const DIRECTIONS = ["down", "up", "bottom", "top"] as const;
/** Of the visible height, so that a little stays in view. */
const STEP = 0.9;

const roomIn = (element: Element): number => element.scrollHeight - element.clientHeight;

function scrolls(element: Element): boolean {
  if (roomIn(element) <= 1) return false;
  if (element === document.scrollingElement) return true;
  return /auto|scroll/.test(getComputedStyle(element).overflowY) && isVisible(element);
}

/** Many apps keep the window still, and scroll their largest pane. */
function mainPane(): Element | undefined {
  const area = (at: Element): number => at.clientWidth * at.clientHeight;
  return elementsIn(reachableRoot())
    .filter(scrolls)
    .toSorted((a, b) => area(b) - area(a))[0];
}

export function scroll(element: Element | undefined, to: (typeof DIRECTIONS)[number]): Operation {
  return {
    kind: "point",
    control: element && controlOf(element),
    perform() {
      const pane = element ? lineage(element).find(scrolls) : mainPane();
      if (!pane) return "There is nothing to scroll.";
      const step = pane.clientHeight * STEP;
      const top = { down: step, up: -step, bottom: pane.scrollHeight, top: -pane.scrollHeight }[to];
      pane.scrollBy({ top, behavior: "instant" });
      // A tab that is not showing draws nothing, and so would send no event.
      const whole = pane === document.scrollingElement;
      (whole ? document : pane).dispatchEvent(new Event("scroll", { bubbles: whole }));
      return `Scrolled to ${Math.round((100 * Math.abs(pane.scrollTop)) / roomIn(pane))}%.`;
    },
  };
}
