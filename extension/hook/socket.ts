/** Hooks `WebSocket`, also one that is already open. A held message is dropped. */
import { copyOf, textOf } from "./bodies.ts";
import { check } from "./check.ts";
import { wrap } from "./wrap.ts";

/** The last step of each socket that has messages waiting for their verdicts. */
const queues = new WeakMap<WebSocket, Promise<void>>();

function enqueue(socket: WebSocket, step: () => Promise<void> | void): void {
  const queue = (queues.get(socket) ?? Promise.resolve())
    .then(step)
    .catch(reportError)
    .then(() => void (queues.get(socket) === queue && queues.delete(socket)));
  queues.set(socket, queue);
}

export function hookSocket(): void {
  wrap(WebSocket.prototype, "send", (send, [data], socket) => {
    if (socket.readyState !== WebSocket.OPEN) return send(data);
    const { url } = socket;
    const { verdict } = check({ transport: "socket", method: "SOCKET", url, body: textOf(data) });
    if (!verdict && !queues.has(socket)) return send(data);
    const copy = copyOf(data);
    enqueue(socket, async () => {
      if (await (verdict ?? true)) send(copy);
    });
  });
  wrap(WebSocket.prototype, "close", (close, args, socket) => {
    if (queues.has(socket)) enqueue(socket, () => close(...args));
    else close(...args);
  });
}
