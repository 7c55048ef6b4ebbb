/** Answers `alert`, `confirm` and `prompt` in a run's tab, where they would stop the page until a person came. */
import { currentCause, isAgentAtWork } from "./cause.ts";
import { tell } from "./channel.ts";
import { hasSentUnder } from "./check.ts";
import { GUARDED_MARK } from "./protocol.ts";
import { currentState } from "./state.ts";
import { wrap } from "./wrap.ts";

/** A page can ask as it loads, before the worker has answered. The browser marks its response for that. */
function isGuarded(): boolean {
  const state = currentState();
  if (state) return state.mode === "guarded";
  const [loading] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return loading?.serverTiming?.some(({ name }) => name === GUARDED_MARK) ?? false;
}

let confirmedAction: number | undefined;

/** A second question, or one about the server's answer, asks for more than the change that was granted. */
function mayConfirm(): boolean {
  const granted = currentState()?.granted;
  if (granted === undefined || currentCause() !== granted) return false;
  const isFirst = confirmedAction !== granted && !hasSentUnder(granted);
  confirmedAction = granted;
  return isFirst;
}

export function hookDialogs(): void {
  const scope: Window = window;
  const isOurs = (): boolean => isGuarded() && isAgentAtWork();
  wrap(scope, "alert", (show, args) => {
    if (!isOurs()) return show(...args);
    tell({ type: "dialog", dialog: { kind: "alert", text: String(args[0] ?? "") } });
  });
  wrap(scope, "confirm", (show, args) => {
    if (!isOurs()) return show(...args);
    const isAccepted = mayConfirm();
    const kind = isAccepted ? "accepted" : "declined";
    tell({ type: "dialog", dialog: { kind, text: String(args[0] ?? "") } });
    return isAccepted;
  });
  // An answer would be a value that no card has shown.
  wrap(scope, "prompt", (show, args) => {
    if (!isOurs()) return show(...args);
    tell({ type: "dialog", dialog: { kind: "prompt", text: String(args[0] ?? "") } });
    return null;
  });
}
