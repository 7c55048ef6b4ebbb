import { runTogether } from "../support/together.ts";
// Imported here, so that its browser outlives each file.
import "./harness.ts";

runTogether(import.meta.url);
