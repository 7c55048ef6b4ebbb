import load, { mount } from "countersign-panel";

const [, { id = 0 }] = await Promise.all([
  load({ module_or_path: chrome.runtime.getURL("panel.wasm") }),
  chrome.windows.getCurrent(),
]);
document.documentElement.lang = chrome.i18n.getMessage("language");
mount(id);
