/** A browser blocks a window that no person's click opened, so the worker opens it as a tab of the run. */
import { isAgentAtWork } from "./cause.ts";
import { tell } from "./channel.ts";
import { check } from "./check.ts";
import { currentState } from "./state.ts";
import { wrap } from "./wrap.ts";

export function hookWindows(): void {
  const scope: Window = window;
  wrap(scope, "open", (open, args) => {
    const [address = "", target = "_blank", features = ""] = args;
    const isOurs = currentState()?.mode === "guarded" && isAgentAtWork();
    if (!isOurs || !address || !URL.canParse(address, document.baseURI)) return open(...args);
    const url = new URL(address, document.baseURI).href;
    const leaveToWorker = (): void => void tell({ type: "window", url });
    const { verdict } = check({ transport: "link", method: "GET", url });
    if (verdict) {
      void verdict.then((pass) => pass && leaveToWorker());
      return null;
    }
    // With these the browser gives nothing back, so a blocked window could not be told from an open one.
    const isDetached = /noopener|noreferrer/i.test(features);
    const isThisWindow = /^_(self|top|parent)$/i.test(target);
    const opened = isDetached && !isThisWindow ? null : open(...args);
    if (!opened && !isThisWindow) leaveToWorker();
    return opened;
  });
}
