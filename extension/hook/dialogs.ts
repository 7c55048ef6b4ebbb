/** Answers `alert`, `confirm` and `prompt` in a run's tab, where they would stop the page until a person came. */
import { currentCause, isAgentAtWork } from "./cause.ts";
import { tell } from "./channel.ts";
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

function isInGrantedChange(): boolean {
  const granted = currentState()?.granted;
  return granted !== undefined && (currentCause() ?? granted) === granted;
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
    const isAccepted = isInGrantedChange();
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
