import type { Snapshot } from "./protocol.ts";
import { isButtonInput, isTextField } from "./roles.ts";
import { address, echoMasker } from "./secrets.ts";
import { checkDepth, childrenOf, isInline, isVisible, squeeze } from "./tree.ts";

/** Leaves out what is typed in fields, so that typing "Message sent" cannot pass a check. */
function textOf(element: Element, depth: number, omit?: (at: Element) => boolean): string {
  checkDepth(depth);
  if (omit?.(element)) return "\n";
  if (getComputedStyle(element).display === "none" || isTextField(element)) return "";
  const shown = isVisible(element);
  if (isButtonInput(element)) return shown ? `\n${element.value}\n` : "";
  const parts = childrenOf(element).map((child) => {
    if (child instanceof Element) return textOf(child, depth + 1, omit);
    return shown && child instanceof Text ? child.data.replace(/\s+/g, " ") : "";
  });
  return isInline(element) ? parts.join("") : `\n${parts.join("")}\n`;
}

export function visibleText(element: Element, omit?: (at: Element) => boolean): string {
  return textOf(element, 0, omit).split("\n").map(squeeze).filter(Boolean).join("\n");
}

export function snapshot(): Snapshot {
  return { url: address(), text: echoMasker()(visibleText(document.documentElement)) };
}
