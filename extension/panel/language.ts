/** The language that the browser chose from `_locales`. */

import { wording } from "./wording.js";

export const { declareLanguage, localTime, message, weekdays, zones } = wording((key, values) =>
  chrome.i18n.getMessage(key, values),
);
