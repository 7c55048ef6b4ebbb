/**
 * The page of `countersign review --web`. These scripts, and those of the panel that they import, are JavaScript with
 * checked types: the program embeds them as they are, so that `cargo install` needs no Node.
 */

import { ignoreRepeats } from "../panel/clicks.js";
import { declareLanguage } from "../panel/wording.js";
import { follow } from "./bridge.js";
import { savePhrases } from "./language.js";
import load, { cardPhrases, message, mount } from "./panel.js";

const loaded = load({ module_or_path: "panel.wasm" }).then(() => savePhrases(cardPhrases()));
void follow(loaded);
await loaded;
declareLanguage(message);
ignoreRepeats();
mount(0);
