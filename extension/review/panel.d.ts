/** The program serves the panel's bindings as panel.js. */
export { cardPhrases, default, message, mount } from "countersign-panel";
