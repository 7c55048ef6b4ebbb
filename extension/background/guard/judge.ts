/** Asks the core whether a request is a change, and whether the site took one. */
import type { Request, Traffic } from "../../page/messages.ts";
import type { TabGroup } from "./state.ts";

/** The core's functions, which take JSON. */
export interface Judge {
  isChange(request: string, reads: string): boolean;
  wasAccepted(traffic: string): boolean;
}

let judge: Judge = { isChange: () => true, wasAccepted: () => false };

export function setJudge(loaded: Judge): void {
  judge = loaded;
}

export function isChange(request: Request, { settings }: TabGroup): boolean {
  return judge.isChange(JSON.stringify(request), JSON.stringify(settings?.reads ?? []));
}

export function wasAccepted(traffic: Traffic): boolean {
  return judge.wasAccepted(JSON.stringify(traffic));
}
