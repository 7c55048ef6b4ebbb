/** Stored sessions that stand in for another program's. */
import * as fs from "node:fs";
import { join } from "node:path";
import type { Desk } from "./desk.ts";

export const writing = (path: string) => ({
  title: "Write a greeting",
  steps: [
    {
      id: "1",
      action: "Write it",
      calls: [{ tool: "write_file", args: { path, content: "hello" } }],
    },
  ],
});

export function giveToHost(desk: Desk, id: string): void {
  const file = join(desk.sessions, id, "session.json");
  const stored = JSON.parse(fs.readFileSync(file, "utf8")) as object;
  fs.writeFileSync(file, JSON.stringify({ ...stored, host: "claude" }));
}
