/** The language that the browser chose from `_locales`, so that the panel agrees with the extension's listing. */
export function languages(): string[] {
  return [chrome.i18n.getMessage("language")];
}
