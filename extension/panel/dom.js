/** What crates/panel asks of its own document, in the extension and in the web review alike. */

/** @type {(within: ParentNode, selector: string) => HTMLElement | null} */
const find = (within, selector) => within.querySelector(selector);

/**
 * Once it is drawn. Of several selectors, the first that matches is used.
 * @param {string} selectors
 */
export function focus(selectors) {
  setTimeout(() => {
    const found = selectors.split(",").map((one) => find(document, one));
    const element = found.find((element) => element !== null);
    element?.focus({ preventScroll: element.localName === "main" });
  });
}

/** When a confirmation closes, the keyboard goes back to the button that opened it. */
export function focusAgain() {
  const place = document.activeElement?.closest(".confirm")?.parentElement;
  setTimeout(() => place && find(place, ":scope > button:last-of-type")?.focus());
}

/**
 * Scrolls to it, once it is drawn.
 * @param {string} selector
 */
export function reveal(selector) {
  requestAnimationFrame(() =>
    document.querySelector(selector)?.scrollIntoView({ block: "nearest" }),
  );
}

/** For new content. If the control that led here is gone, the keyboard starts at the top too. */
export function startAtTop() {
  scrollTo(0, 0);
  setTimeout(() => {
    document.querySelector(".earlier + .now")?.scrollIntoView();
    if (document.activeElement === document.body) {
      document.querySelector("main")?.focus({ preventScroll: true });
    }
  });
}

/**
 * @param {string} name
 * @param {string | Blob} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
