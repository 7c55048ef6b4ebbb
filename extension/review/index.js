/**
 * The page of `countersign review --web`. These scripts, and those of the panel that they import, are JavaScript with
 * checked types: the program embeds them as they are, so that `cargo install` needs no Node.
 */

import { ignoreRepeats } from "../panel/clicks.js";
import { declareLanguage } from "./language.js";
import load, { mount } from "./panel.js";

await load({ module_or_path: "panel.wasm" });
declareLanguage();
ignoreRepeats();
mount(0);
