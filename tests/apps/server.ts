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

/** Returns once the server answers. */
export async function startServer(folder: string, command: ServerCommand): Promise<Loopback> {
  const address = await freeAddress();
  const { program, args, env, cwd } = command(folder, address);
  const child = spawn(program, args, { env: { ...process.env, ...env }, cwd });
  await once(child, "spawn");
  const exited = once(child, "exit");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => (output = (output + String(text)).slice(-4000)));
  }

  const kill = (): void => void child.kill("SIGKILL");
  process.prependListener("exit", kill);
  async function close(): Promise<void> {
    process.off("exit", kill);
    kill();
    await exited;
  }

  try {
    await until(() => {
      if (child.exitCode !== null || child.signalCode !== null) throw new Error("It exited.");
      return answers(address);
    });
  } catch (cause) {
    await close();
    throw new Error(`${program} did not start. It printed:\n${output}`, { cause });
  }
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
  await cp(template, folder, { recursive: true });
  const server = await startServer(folder, command);
  async function close(): Promise<void> {
    await server.close();
    process.off("exit", remove);
    remove();
  }
  return { origin: server.origin, folder, close };
}
