/** Loaded into Pi before it starts: any connection but one to the scripted model is refused and written down. */
import { appendFileSync } from "node:fs";
import { Socket } from "node:net";

const { SCRIPTED_MODEL = "", STRAY_CONNECTIONS = "" } = process.env;
const connect = Socket.prototype.connect;

Socket.prototype.connect = function (this: Socket, ...args: unknown[]) {
  const [options] = args.flat() as [{ host?: string; port?: number; path?: string }];
  const target = options.path ?? `${options.host}:${options.port}`;
  if (target === new URL(SCRIPTED_MODEL).host) return Reflect.apply(connect, this, args) as Socket;
  appendFileSync(STRAY_CONNECTIONS, `${target}\n`);
  throw new Error(`A test's Pi tried to reach ${target}`);
};
