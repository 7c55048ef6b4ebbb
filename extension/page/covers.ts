/** What a screenshot must not show: secrets, and frames, which count as other sites. */
import type { Box } from "./protocol.ts";
import { isTextField } from "./roles.ts";
import { echoMasker, isSecret } from "./secrets.ts";
import { isInline } from "./tree.ts";

const EMBEDDED = "iframe, frame, fencedframe, embed, object";
/** The core cannot mask a card in a picture, so every number that is long enough is covered. */
const LONG_NUMBER = /\d(?:[ \u00a0-]?\d){13}/;

/** A closed shadow root is out of the tools' reach, but it is drawn. */
function shadowOf(element: Element): ShadowRoot | null | undefined {
  if ("openOrClosedShadowRoot" in element)
    return element.openOrClosedShadowRoot as ShadowRoot | null;
  return element instanceof HTMLElement ? chrome.dom.openOrClosedShadowRoot(element) : undefined;
}

/** The text that an element lays out in its own lines, however it is split into spans. */
function runOf(element: Element): string {
  const parts = [...element.childNodes].map((child) => {
    if (child instanceof Element) return isInline(child) ? runOf(child) : "\n";
    return child instanceof Text ? child.data : "";
  });
  return parts.join("");
}

export function covers(): Box[] {
  const drawn: Element[] = [];
  for (const roots: ParentNode[] = [document]; roots.length > 0;) {
    for (const element of roots.pop()?.querySelectorAll("*") ?? []) {
      drawn.push(element);
      const shadow = shadowOf(element);
      if (shadow) roots.push(shadow);
    }
  }
  const fields = new Set(drawn.filter(isSecret));
  const hide = echoMasker();
  const echoes = (element: Element): boolean => {
    const text =
      isTextField(element) && "value" in element ? String(element.value) : runOf(element);
    return hide(text) !== text || LONG_NUMBER.test(text);
  };
  const { offsetLeft = 0, offsetTop = 0, scale = 1 } = window.visualViewport ?? {};
  const across = (x: number): number => ((x - offsetLeft) * scale) / innerWidth;
  const down = (y: number): number => ((y - offsetTop) * scale) / innerHeight;
  return drawn
    .filter((at) => at.matches(EMBEDDED) || fields.has(at) || echoes(at))
    .flatMap((element) => {
      // Text can overflow its element.
      const contents = document.createRange();
      contents.selectNodeContents(element);
      return [element.getBoundingClientRect(), contents.getBoundingClientRect()];
    })
    .filter(({ width, height }) => width > 0 && height > 0)
    .map(({ left, top, right, bottom }) => [across(left), down(top), across(right), down(bottom)]);
}
