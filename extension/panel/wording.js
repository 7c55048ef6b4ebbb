/** Dates and direction in the panel's language, and errors that the Rust modules translate. */

/** An error for the person. Its text is the message with this key in crates/translations. */
export class TranslatableError extends Error {
  /**
   * @param {string} messageKey
   * @param {string} [english] For an error that a tool may also report to the model.
   */
  constructor(messageKey, english = messageKey) {
    super(english);
    this.messageKey = messageKey;
  }
}

/** @param {(key: string) => string} message */
export function declareLanguage(message) {
  // Not the browser's direction, since the panel may have fallen back to English.
  Object.assign(document.documentElement, { lang: message("language"), dir: message("direction") });
}

/** The browser's own variety of the language, if it has one, decides how dates are written. */
function locale() {
  const language = document.documentElement.lang;
  return navigator.languages.find((tag) => tag.split("-")[0] === language) ?? language;
}

/**
 * @param {number} milliseconds
 * @param {boolean} zoned
 */
export function localTime(milliseconds, zoned) {
  return new Date(milliseconds).toLocaleString(locale(), {
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: zoned ? "short" : undefined,
  });
}

export function weekdays() {
  // 2024 began on a Monday.
  return Array.from({ length: 7 }, (_, at) =>
    new Date(2024, 0, 1 + at).toLocaleDateString(locale(), { weekday: "short" }),
  );
}

export const zones = () => Intl.supportedValuesOf("timeZone");
