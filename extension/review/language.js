/** The extension's texts, in the first of the browser's languages that they come in. */

import { wording } from "../panel/wording.js";

const TRANSLATED = ["ar", "de", "en", "es", "ja"];
const CARD = "card_";

const chosen = navigator.languages
  .map((tag) => tag.split("-")[0] ?? "")
  .find((language) => TRANSLATED.includes(language));
const response = await fetch(`../static/_locales/${chosen ?? "en"}/messages.json`);
/** @type {Record<string, { message: string }>} */
const texts = await response.json();

/** The core writes the card, and has only English of its own. */
export const phrases = Object.fromEntries(
  Object.entries(texts)
    .filter(([key]) => key.startsWith(CARD))
    .map(([key, { message }]) => [key.slice(CARD.length), message]),
);

export const { declareLanguage, localTime, message, weekdays, zones } = wording(
  (key, values = []) =>
    texts[key]?.message.replace(/\$(\d)/g, (_, number) => values[number - 1] ?? "") ?? "",
);
