import { NOTHING_DONE } from "../page/protocol.ts";

/** How a call ended. */
export interface Ran {
  outcome: "succeeded" | "failed" | "not-run" | "unknown";
  output: string;
  /** The run now works in this tab. */
  tab?: number;
  /** A `data:` address. */
  image?: string;
}

export const succeeded = (output: string): Ran => ({ outcome: "succeeded", output });
export const failed = (output: string): Ran => ({ outcome: "failed", output });
export const notRun = (why: string): Ran => ({
  outcome: "not-run",
  output: `${NOTHING_DONE} ${why}`,
});
