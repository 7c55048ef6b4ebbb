import type { Ran } from "../page/messages.ts";

export const succeeded = (output: string): Ran => ({ outcome: "succeeded", output });
export const failed = (output: string): Ran => ({ outcome: "failed", output });
export const notRun = (why: string): Ran => ({
  outcome: "not-run",
  output: `Nothing was done. ${why}`,
});
