/** Hooks `sendBeacon`. A held beacon is dropped. */
import { copyOf, textOf } from "./bodies.ts";
import { check, sendChecked } from "./check.ts";
import { wrap } from "./wrap.ts";

export function hookBeacon(): void {
  wrap(Navigator.prototype, "sendBeacon", (send, [url, data]) => {
    const { verdict } = check({ transport: "beacon", method: "POST", url, body: textOf(data) });
    if (!verdict) return sendChecked(() => send(url, data));
    const copy = copyOf(data);
    void verdict.then((pass) => pass && sendChecked(() => send(url, copy)));
    return true;
  });
}
