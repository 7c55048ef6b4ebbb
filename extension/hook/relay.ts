/** Runs in the extension's isolated world, and carries messages between the hook and the worker. */
import {
  type HookState,
  PASSIVE,
  REFRESH,
  type RelayMessage,
  type Reply,
  TO_HOOK,
  TO_RELAY,
  type WorkerMessage,
} from "./protocol.ts";

const INSTALLED = "countersignRelay";

let state: HookState | undefined;

/** The envelope keeps whatever a page makes up from being taken for a command of the panel. */
async function send(hook: WorkerMessage): Promise<unknown> {
  return chrome.runtime.sendMessage({ hook });
}

function reply(message: Reply): void {
  dispatchEvent(new CustomEvent(TO_HOOK, { detail: JSON.stringify(message) }));
}

async function refresh(newDocument: boolean): Promise<void> {
  const answer = await send({ type: "state", newDocument }).catch(() => undefined);
  state = (answer as HookState | undefined) ?? state ?? PASSIVE;
  reply({ type: "state", state });
}

async function forward(message: RelayMessage): Promise<void> {
  if (message.type === "installed") return state && reply({ type: "state", state });
  const answer = await send(message).catch(() => false);
  if (message.type === "ask") reply({ type: "verdict", id: message.attempt.id, pass: !!answer });
}

function install(): void {
  addEventListener(TO_RELAY, (event) => {
    // Once the extension is removed or updated, the page is left to itself.
    if (!chrome.runtime?.id) return;
    event.preventDefault();
    void forward(JSON.parse((event as CustomEvent<string>).detail) as RelayMessage);
  });
  addEventListener("pageshow", ({ persisted }) => persisted && void refresh(true));
  chrome.runtime.onMessage.addListener((message: unknown, _sender, respond) => {
    if (message !== REFRESH) return false;
    void refresh(false).then(() => respond(true));
    return true;
  });
  void refresh(true);
}

if (!Object.hasOwn(globalThis, INSTALLED)) {
  Object.assign(globalThis, { [INSTALLED]: true });
  install();
}
