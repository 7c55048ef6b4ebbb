/** Runs an app's server on loopback. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { cp, mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Loopback, serve } from "../support/loopback.ts";
import { until } from "../support/until.ts";
import type { Command } from "./programs.ts";

/** The command that serves the data in `folder` at this address. */
export type ServerCommand = (folder: string, address: URL) => Command;

async function freeAddress(): Promise<URL> {
  const placeholder = await serve(() => undefined);
  await placeholder.close();
  return new URL(placeholder.origin);
}

async function answers(address: URL): Promise<boolean> {
  try {
    await (await fetch(address, { redirect: "manual" })).arrayBuffer();
    return true;
  } catch {
    return false;
  }
}

/** Returns once it is ready, with the function that stops it. */
export async function startProcess(
  { program, args, env, cwd, forks }: Command,
  isReady: () => boolean | Promise<boolean>,
): Promise<() => Promise<void>> {
  const child = spawn(program, args, { env: { ...process.env, ...env }, cwd, detached: forks });
  await once(child, "spawn");
  const exited = once(child, "exit");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => (output = (output + String(text)).slice(-4000)));
  }

  const hasExited = (): boolean => child.exitCode !== null || child.signalCode !== null;
  function kill(): void {
    if (child.pid && !hasExited()) process.kill(forks ? -child.pid : child.pid, "SIGKILL");
  }
  process.prependListener("exit", kill);
  async function stop(): Promise<void> {
    process.off("exit", kill);
    kill();
    await exited;
  }

  try {
    await until(() => {
      if (hasExited()) throw new Error("It exited.");
      return isReady();
    });
  } catch (cause) {
    await stop();
    throw new Error(`${program} did not start. It printed:\n${output}`, { cause });
  }
  return stop;
}

/** Returns once the server answers. */
export async function startServer(folder: string, command: ServerCommand): Promise<Loopback> {
  const address = await freeAddress();
  const close = await startProcess(command(folder, address), () => answers(address));
  return { origin: address.origin, close };
}

/** Serves a copy of the template, which is deleted on closing. */
export async function serveCopy(
  template: string,
  command: ServerCommand,
): Promise<Loopback & { folder: string }> {
  const folder = await mkdtemp(join(tmpdir(), "countersign-app-"));
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  process.on("exit", remove);
  // A wiki takes a newer file for an edit.
  await cp(template, folder, { recursive: true, preserveTimestamps: true });
  const server = await startServer(folder, command);
  async function close(): Promise<void> {
    await server.close();
    process.off("exit", remove);
    remove();
  }
  return { origin: server.origin, folder, close };
}
