/** Words, dates and direction, in the language that the browser chose from `_locales`. */

const language = chrome.i18n.getMessage("language");
// Not `@@bidi_dir`, which follows the browser even when the panel has fallen back to English.
const direction = chrome.i18n.getMessage("direction");
/** The browser's own variety of the language, if it has one, decides how dates are written. */
const locale = navigator.languages.find((tag) => tag.split("-")[0] === language) ?? language;

export function declareLanguage(): void {
  Object.assign(document.documentElement, { lang: language, dir: direction });
}

export function message(key: string, values: string[]): string {
  // Otherwise an address or an English name would reorder the words around it.
  const isolate = (value: string): string => (direction === "rtl" ? `\u2068${value}\u2069` : value);
  return chrome.i18n.getMessage(key, values.map(isolate));
}

export function localTime(milliseconds: number, zoned: boolean): string {
  return new Date(milliseconds).toLocaleString(locale, {
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: zoned ? "short" : undefined,
  });
}

export function weekdays(): string[] {
  // 2024 began on a Monday.
  const day = (at: number): Date => new Date(2024, 0, 1 + at);
  return Array.from({ length: 7 }, (_, at) =>
    day(at).toLocaleDateString(locale, { weekday: "short" }),
  );
}

export function zones(): string[] {
  return Intl.supportedValuesOf("timeZone");
}
