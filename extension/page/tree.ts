/** The page as it is drawn: open shadow roots and slots are part of the tree. */

export function childrenOf(element: Element): Node[] {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const children = [...(element.shadowRoot ?? element).childNodes];
  const folded = element instanceof HTMLDetailsElement && !element.open;
  return folded ? children.filter((child) => child.nodeName === "SUMMARY") : children;
}

export function childElements(element: Element): Element[] {
  return childrenOf(element).filter((child) => child instanceof Element);
}

export function parentOf(element: Element): Element | null {
  const parent = element.assignedSlot ?? element.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/** The element, then each of its ancestors. */
export function lineage(element: Element): Element[] {
  const line: Element[] = [];
  for (let at: Element | null = element; at; at = parentOf(at)) line.push(at);
  return line;
}

export function closest(element: Element, selector: string): Element | undefined {
  return lineage(element).find((at) => at.matches(selector));
}

/** The root and everything under it, in reading order. */
export function elementsIn(root: Element = document.documentElement): Element[] {
  const found: Element[] = [];
  const pending = [root];
  for (let at = pending.pop(); at; at = pending.pop()) {
    found.push(at);
    for (const child of childrenOf(at).reverse()) if (child instanceof Element) pending.push(child);
  }
  return found;
}

export function isVisible(element: Element): boolean {
  const style = getComputedStyle(element);
  if (style.display !== "contents") return element.checkVisibility({ visibilityProperty: true });
  const parent = parentOf(element);
  return style.visibility === "visible" && parent !== null && isVisible(parent);
}

export function isInline(element: Element): boolean {
  const { display } = getComputedStyle(element);
  return element.localName !== "br" && (display === "inline" || display === "contents");
}

export const CONCEALED = '[aria-hidden="true"], [inert]';

/** While a modal dialog is open, a person can reach nothing else. */
export function reachableRoot(): Element {
  const modal = elementsIn().findLast((at) => at.localName === "dialog" && at.matches(":modal"));
  return modal ?? document.documentElement;
}

export function isExposed(element: Element): boolean {
  return isVisible(element) && !closest(element, CONCEALED);
}

export function focusedElement(): Element {
  let focused = document.activeElement ?? document.documentElement;
  while (focused.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused;
}

const MAX_DEPTH = 1000;
const MAX_ELEMENTS = 100_000;

export function checkSize(): void {
  if (document.getElementsByTagName("*").length > MAX_ELEMENTS) {
    throw new Error(
      `The page has more than ${MAX_ELEMENTS.toLocaleString("en")} elements, which is too many to read. Open a shorter one.`,
    );
  }
}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw new Error(`The page nests more than ${MAX_DEPTH} elements deep.`);
}

/** Also drops the marks that only say where a line may break, which nobody would type in a name. */
export function squeeze(text: string): string {
  return text
    .replace(/[\u00ad\u200b]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** Cuts between characters, since half of one is not valid JSON for the core. */
export function startOf(text: string, length: number): string {
  return text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
}
