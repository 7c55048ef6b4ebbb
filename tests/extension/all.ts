// Imported here, so that its browsers outlive each file.
import "../support/pool.ts";
import { runTogether } from "../support/together.ts";

runTogether(import.meta.url, 2);
