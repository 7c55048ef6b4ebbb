/** Words, dates and direction, in the language of one file of `_locales`. */

/** @param {(key: string, values?: string[]) => string} text One of its texts, with `$1` and so on filled in. */
export function wording(text) {
  const language = text("language");
  // Not `@@bidi_dir`, which follows the browser even when the panel has fallen back to English.
  const direction = text("direction");
  /** The browser's own variety of the language, if it has one, decides how dates are written. */
  const locale = navigator.languages.find((tag) => tag.split("-")[0] === language) ?? language;
  /**
   * Otherwise an address or an English name would reorder the words around it.
   * @param {string} value
   */
  const isolate = (value) => (direction === "rtl" ? `\u2068${value}\u2069` : value);

  return {
    declareLanguage() {
      Object.assign(document.documentElement, { lang: language, dir: direction });
    },

    /** @type {(key: string, values: string[]) => string} */
    message: (key, values) => text(key, values.map(isolate)),

    /** @type {(milliseconds: number, zoned: boolean) => string} */
    localTime: (milliseconds, zoned) =>
      new Date(milliseconds).toLocaleString(locale, {
        year: "numeric",
        month: "short",
        day: "numeric",
        hour: "numeric",
        minute: "2-digit",
        timeZoneName: zoned ? "short" : undefined,
      }),

    // 2024 began on a Monday.
    weekdays: () =>
      Array.from({ length: 7 }, (_, at) =>
        new Date(2024, 0, 1 + at).toLocaleDateString(locale, { weekday: "short" }),
      ),

    zones: () => Intl.supportedValuesOf("timeZone"),
  };
}
