/** The level under `Gate`, for a host that runs the tools and draws the card by itself. It has the names of `wit/`. */
export * as checks from "../checks.ts";
export { ComponentError, CountersignError, messageOf, StoreError } from "../errors.ts";
export { Component, type Limits, withCore } from "./component.ts";
export { FolderStore } from "./folder-store.ts";
export { refuseLinks } from "./links.ts";
export { type Helper, OpenSession, type Surroundings } from "./open-session.ts";
export { digest, isFolder, isInside, pathForGate, plainPath, withoutLinks } from "./paths.ts";
export { findProgram, programFolders } from "./program.ts";
export { type Journal, MemoryStore, type Store, type Stored } from "./store.ts";
export type * from "./types.ts";
export { WebPage, type WebPageOptions } from "./web-page.ts";
