import { constants } from "node:os";

/** By default a signal skips the exit handlers, which are what stop the servers. */
export function exitOnSignals(): void {
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
}
