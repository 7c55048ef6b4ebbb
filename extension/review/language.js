/** The page's language. The program writes the card and has only English, so each request brings it the phrases. */

/** In `sessionStorage`, so that after a reload the page can ask before the panel's module has loaded. */
const PHRASES = "phrases";

export const languages = () => [...navigator.languages];

/** @param {unknown} phrases */
export function savePhrases(phrases) {
  sessionStorage.setItem(PHRASES, JSON.stringify(phrases));
}

/** @returns {unknown} Null until the module has loaded once. */
export function savedPhrases() {
  return JSON.parse(sessionStorage.getItem(PHRASES) ?? "null");
}
