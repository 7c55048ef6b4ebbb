import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";

export interface Loopback {
  origin: string;
  close(): Promise<void>;
}

/** Serves on a free loopback port. Closing also drops requests that are still open. */
export async function serve(listener: RequestListener): Promise<Loopback> {
  // A busy client would otherwise reuse a connection just as the server drops it for being idle.
  const server = createServer({ keepAliveTimeout: 0 }, listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
