/** Frames are numbered in reading order. Their content is never read from outside. */
import type { FrameSlot } from "./protocol.ts";
import { elementsIn } from "./tree.ts";

type FrameElement = HTMLIFrameElement | HTMLFrameElement;

export function isFrame(element: Element): element is FrameElement {
  return element instanceof HTMLIFrameElement || element instanceof HTMLFrameElement;
}

export function frameElements(): FrameElement[] {
  return elementsIn().filter(isFrame);
}

function indexIn(parent: Window, child: Window | null): number {
  for (let index = 0; index < parent.length; index += 1) if (parent[index] === child) return index;
  return -1;
}

export function frameSlot(number: number): FrameSlot | false {
  const frame = frameElements()[number - 1];
  return frame ? { index: indexIn(window, frame.contentWindow), src: frame.src } : false;
}

export function frameIndex(): number {
  return indexIn(window.parent, window);
}

/** A frame that its parent wrote, as rich editors do, is at its parent's address. */
export function frameAddress(): string {
  let at: Window = window;
  while (at.location.protocol === "about:" && at.frameElement) at = at.parent;
  return at.location.href;
}
