import load, { message, mount } from "countersign-panel";
import { followShowingTab } from "./access.ts";
import { ignoreRepeats } from "./clicks.js";
import { declareLanguage } from "./wording.js";

const [, { id = 0 }] = await Promise.all([
  load({ module_or_path: chrome.runtime.getURL("panel.wasm") }),
  chrome.windows.getCurrent(),
  followShowingTab(),
]);
declareLanguage(message);
ignoreRepeats();
mount(id);
// Only a page can ask. With the permission `unlimitedStorage`, no browser puts the question to the person.
void navigator.storage.persist().catch(console.error);
