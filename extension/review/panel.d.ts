/** The program serves the panel's bindings as panel.js. */
export { default, mount } from "countersign-panel";
