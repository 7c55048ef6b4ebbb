/** The time in which one action may send, and what it sent. It does not outlive the worker. */
import type { Attempt, Ending } from "../../hook/protocol.ts";
import type { Ended, Exchange, Request } from "../../page/messages.ts";
import { type Frame, TOP } from "../script.ts";
import { isChange } from "./judge.ts";
import { isSame, type NetworkLog, type Transfer } from "./network.ts";
import { isThirdParty } from "./sites.ts";
import { type Refusal, state, type TabGroup } from "./state.ts";

/** The browser tells nothing of a request to a host that the extension may not reach. */
const APPEAR_MS = 1000;

/** A request that a hook let out. */
interface Hooked {
  attempt: Attempt;
  frame: Frame;
  at: number;
  change: boolean;
  /** The page or the person sent it, so it is not the action's. */
  unrelated: boolean;
  ending?: Ending;
  /** Its document is gone, so the hook will tell no more. */
  orphaned?: boolean;
}

export const openGrants = new Map<TabGroup, OpenGrant>();

/** The refusals that hold now. A grant lifts those of the actions that it covers. */
export function standingRefusals(group: TabGroup): Refusal[] {
  const covered = group.actions.filter(({ number }) => openGrants.get(group)?.covers(number));
  return state.refusals.filter((refusal) => !covered.some(({ key }) => key === refusal.key));
}

function endOf({ attempt, at, ending, orphaned }: Hooked, transfer?: Transfer): Ended {
  if (ending?.status !== undefined) return "answered";
  const hookWillTell = attempt.transport === "fetch" && !ending && !orphaned;
  if (hookWillTell) return "pending";
  if (transfer) return transferEnd(transfer);
  if (attempt.transport === "fetch") return "broken";
  const mayAppear = attempt.transport !== "socket" && Date.now() - at < APPEAR_MS;
  return mayAppear ? "pending" : "unanswered";
}

function transferEnd({ done, status }: Transfer): Ended {
  if (!done) return "pending";
  return status === undefined ? "broken" : "answered";
}

export class OpenGrant {
  /** The action's hook lets requests out without asking. */
  trustsHook = true;
  timersPending = false;
  documentReplaced = false;
  activeAt = Date.now();
  private readonly hooked: Hooked[] = [];

  constructor(
    readonly action: number,
    readonly frame: Frame,
    private readonly scope: { group: TabGroup; vouched: number[]; page?: string; log: NetworkLog },
  ) {}

  covers(action: number): boolean {
    return action === this.action || this.scope.vouched.includes(action);
  }

  isMadeIn({ tabId, frameId }: Frame): boolean {
    return tabId === this.frame.tabId && frameId === this.frame.frameId;
  }

  noteRequest(attempt: Attempt, frame: Frame, unrelated: boolean): void {
    const change = isChange(attempt.request, this.scope.group);
    this.hooked.push({ attempt, frame, at: Date.now(), change, unrelated });
    if (!unrelated) this.activeAt = Date.now();
  }

  noteEnding(id: string, ending: Ending): void {
    const hooked = this.hooked.find(({ attempt }) => attempt.id === id);
    if (hooked) hooked.ending = ending;
    if (hooked && !hooked.unrelated) this.activeAt = Date.now();
  }

  noteTimers(action: number, pending: boolean): void {
    if (action !== this.action) return;
    this.timersPending = pending;
    this.activeAt = Date.now();
  }

  noteNewDocument({ tabId, frameId }: Frame): void {
    const isGone = (frame: Frame): boolean =>
      frame.tabId === tabId && [TOP, frame.frameId].includes(frameId);
    for (const hooked of this.hooked) hooked.orphaned ||= isGone(hooked.frame);
    if (!isGone(this.frame)) return;
    this.documentReplaced = true;
    this.timersPending = false;
  }

  /** How each earlier copy of this request has fared. */
  copiesOf(request: Request): Exchange[] {
    const isCopy = (other: Request): boolean =>
      isSame(request, other) && request.body === other.body;
    return this.paired()
      .pairs.filter(([{ attempt }]) => isCopy(attempt.request))
      .map(([hooked, transfer]) => this.exchangeOf(hooked, transfer));
  }

  /** The changes that a page is likely to try again, as they got no answer or a server's error. */
  unsettled(): Request[] {
    return this.paired().pairs.flatMap(([hooked, transfer]) => {
      const { change, ended, status = 0 } = this.exchangeOf(hooked, transfer);
      const isUnsettled = ended === "broken" || ended === "pending" || status >= 500;
      return change && isUnsettled && !hooked.unrelated ? [hooked.attempt.request] : [];
    });
  }

  /** What the hooks saw, and then what only the browser saw, such as a worker's requests. */
  exchanges(): Exchange[] {
    const { pairs, unhooked } = this.paired();
    const seen = pairs
      .filter(([hooked, transfer]) => !hooked.unrelated && !transfer?.blocked)
      .map(([hooked, transfer]) => this.exchangeOf(hooked, transfer));
    const others = unhooked.flatMap((transfer) => {
      const { request, blocked, loads } = transfer;
      const change = isChange(request, this.scope.group);
      if (blocked || !(change || loads === this.frame.frameId)) return [];
      return [{ ...this.describe(request, transfer), change, ended: transferEnd(transfer) }];
    });
    return [...seen, ...others];
  }

  private paired(): { pairs: [Hooked, Transfer | undefined][]; unhooked: Transfer[] } {
    const unhooked = this.scope.log.transfers;
    const pairs = this.hooked.map((hooked): [Hooked, Transfer | undefined] => {
      const at = unhooked.findIndex(({ request }) => isSame(request, hooked.attempt.request));
      return [hooked, at < 0 ? undefined : unhooked.splice(at, 1)[0]];
    });
    return { pairs, unhooked };
  }

  private exchangeOf(hooked: Hooked, transfer?: Transfer): Exchange {
    const { attempt, change, ending } = hooked;
    return {
      ...this.describe(attempt.request, ending?.status ? ending : (transfer ?? ending)),
      change,
      ended: endOf(hooked, transfer),
    };
  }

  private describe({ method, url }: Request, ending?: Ending): Omit<Exchange, "change" | "ended"> {
    const { status, redirected_to, reply } = ending ?? {};
    const third_party = isThirdParty(url, this.scope.page);
    return { method, url, third_party, status, redirected_to, reply };
  }
}
