/** Asks the core whether a request is a change, whether the site took one, and whether an address is fenced in. */
import type { Request, Traffic } from "../../page/messages.ts";
import type { Place } from "../fence.ts";
import type { TabGroup } from "./state.ts";

/** The core's functions, which take JSON. */
export interface Judge {
  isChange(request: string, reads: string): boolean;
  isWithin(places: string, address: string): boolean;
  wasAccepted(traffic: string): boolean;
}

let judge: Judge = { isChange: () => true, isWithin: () => false, wasAccepted: () => false };

export function setJudge(loaded: Judge): void {
  judge = loaded;
}

export function isChange(request: Request, { settings }: TabGroup): boolean {
  return judge.isChange(JSON.stringify(request), JSON.stringify(settings?.reads ?? []));
}

export function isWithin(places: Place[], address: string | undefined): boolean {
  return address !== undefined && judge.isWithin(JSON.stringify(places), address);
}

export function wasAccepted(traffic: Traffic): boolean {
  return judge.wasAccepted(JSON.stringify(traffic));
}
