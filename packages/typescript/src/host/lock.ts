/** A lock file that names its holder, so that one which a crash left behind can be taken over. */
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { StoreError } from "../errors.ts";

/** With its start time, since a later process can get the same id. */
const THIS_PROCESS = `${process.pid} ${performance.timeOrigin}`;

function isAlive(holder: string): boolean {
  const pid = Number.parseInt(holder);
  if (pid === process.pid) return holder === THIS_PROCESS;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** Returns the function that releases it. */
export function lock(file: string): () => void {
  if (existsSync(file)) {
    const holder = readFileSync(file, "utf8");
    if (holder === THIS_PROCESS) {
      throw new StoreError("It is open in this process already. Close it there first.");
    }
    if (isAlive(holder)) {
      const fix = `Leave it there, or if that is some other program, delete ${file}.`;
      throw new StoreError(`It is open in another process (${Number.parseInt(holder)}). ${fix}`);
    }
    rmSync(file);
  }
  writeFileSync(file, THIS_PROCESS, { flag: "wx", mode: 0o600 });
  return () => rmSync(file, { force: true });
}
