/** The hook's side of its exchange with the relay. */
import {
  type Attempt,
  type HookState,
  type RelayMessage,
  type Reply,
  TO_HOOK,
  TO_RELAY,
} from "./protocol.ts";

const awaitedVerdicts = new Map<string, (pass: boolean) => void>();

/** Says whether a relay took the message. */
export function tell(message: RelayMessage): boolean {
  const detail = JSON.stringify(message);
  return !dispatchEvent(new CustomEvent(TO_RELAY, { detail, cancelable: true }));
}

/** With no relay to ask, the request is left to the browser's rules. */
export function ask(attempt: Attempt): Promise<boolean> {
  return new Promise<boolean>((resolve) => {
    awaitedVerdicts.set(attempt.id, resolve);
    if (!tell({ type: "ask", attempt })) resolve(true);
  }).finally(() => awaitedVerdicts.delete(attempt.id));
}

export function connect(onState: (state: HookState) => void): void {
  addEventListener(TO_HOOK, (event) => {
    const reply = JSON.parse((event as CustomEvent<string>).detail) as Reply;
    if (reply.type === "state") onState(reply.state);
    else awaitedVerdicts.get(reply.id)?.(reply.pass);
  });
  tell({ type: "installed" });
}
