/** Where this extension is, and where it keeps its journals. */
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { FolderStore } from "#countersign";

export const PACKAGE = fileURLToPath(new URL("..", import.meta.url));

export const planStore = (): FolderStore => new FolderStore(join(getAgentDir(), "countersign"));
