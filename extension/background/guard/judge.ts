/** Asks the core whether a request is a change. */
import type { Request } from "../../page/messages.ts";
import type { TabGroup } from "./state.ts";

/** Takes the JSON of a request, and of the requests that are marked as reads. */
export type Judge = (request: string, reads: string) => boolean;

let judge: Judge = () => true;

export function setJudge(loaded: Judge): void {
  judge = loaded;
}

export function isChange(request: Request, { settings }: TabGroup): boolean {
  return judge(JSON.stringify(request), JSON.stringify(settings?.reads ?? []));
}
