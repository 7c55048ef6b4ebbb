/** A synthetic click may not open a tab, so the background opens it, inside the run's fence. */
import { closest } from "./tree.ts";

function opensTab(anchor: Element): boolean {
  const base = document.querySelector("base[target]");
  const target = anchor.getAttribute("target") ?? base?.getAttribute("target") ?? "";
  if (anchor.hasAttribute("download") || /^(|_self|_top|_parent)$/i.test(target)) return false;
  // Any other name may be a frame's.
  return /^_blank$/i.test(target) || window.top?.length === 0;
}

/** Runs `action`, and says whether it would have followed the link around `control` to a new tab. */
export function divertingNewTab<T>(control: Element, action: () => T): [T, boolean] {
  const anchor = closest(control, "a[href], area[href]");
  let diverted = false;
  const onClick = (event: Event): void => {
    if (!anchor || event.defaultPrevented || !event.composedPath().includes(anchor)) return;
    diverted = opensTab(anchor);
    if (diverted) event.preventDefault();
  };
  addEventListener("click", onClick);
  try {
    return [action(), diverted];
  } finally {
    removeEventListener("click", onClick);
  }
}
