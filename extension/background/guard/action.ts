/** Takes one action through the guard: opens its grant if it has one, and gathers what it sent. */
import { numberedWords } from "../../hook/matching.ts";
import type { ActRequest, Exchange, Traffic } from "../../page/messages.ts";
import type { Mark } from "../../page/protocol.ts";
import tools from "../../tools.json";
import { webAddress } from "../fence.ts";
import { sleep, until } from "../lifetime.ts";
import { type Frame, glance, TOP } from "../script.ts";
import { disownDialogs, takeDialogs } from "./dialogs.ts";
import { OpenGrant, openGrants } from "./grant.ts";
import { refuse, takeHeld } from "./held.ts";
import { ensureHook, refreshHook } from "./hooks.ts";
import { NetworkLog } from "./network.ts";
import { updateRules } from "./rules.ts";
import {
  type Action,
  appended,
  ensureGroup,
  restored,
  save,
  state,
  type TabGroup,
} from "./state.ts";
import { LATE_SEND_MS, outwaitPresses } from "./tabs.ts";

const ANSWER_MS = 30_000;
const TIMERS_MS = 10_000;
/** One request's answer often leads to the next request. */
const QUIET_MS = 200;
const POLL_MS = 50;
const MOVES = ["navigate", "go_back"];
export const FILLS = tools.filter(({ kind }) => kind === "fill").map(({ name }) => name);
/** Most fills send nothing. One that waits longer than this to save itself does so on a timer. */
const FILL_SEND_MS = 1000;
/** No later grant waits for these. */
const PRESS_NOTHING = ["hover", "scroll"];

/** Leaves out the ref, which differs after a reload. */
function keyOf({ tool, args, context }: ActRequest): string {
  const records = context.record?.map(({ names }) => names[0]);
  const edited = context.inputs?.filter(({ edited }) => edited).map((at) => [at.label, at.value]);
  const values = { ...args, ref: undefined };
  return JSON.stringify([tool, values, context.url, context.control, records, edited]);
}

function enteredBy({ args }: ActRequest): string[] {
  return numberedWords(JSON.stringify({ ...args, ref: undefined, frame: undefined }));
}

const isPending = ({ ended }: Exchange): boolean => ended === "pending";
const isPendingChange = (exchange: Exchange): boolean => exchange.change && isPending(exchange);

export class GuardedAction implements Action {
  readonly number = (state.lastAction += 1);
  readonly key: string;
  readonly log: NetworkLog;
  private startedAt = Date.now();
  private grant?: OpenGrant;

  private constructor(
    private readonly group: TabGroup,
    private readonly frame: Frame,
    private readonly request: ActRequest,
  ) {
    this.key = keyOf(request);
    this.log = new NetworkLog(group);
  }

  /** Whoever calls this must call `end`. */
  static async create(frame: Frame, request: ActRequest): Promise<GuardedAction> {
    await restored;
    return new GuardedAction(ensureGroup(frame.tabId), frame, request);
  }

  /** Call just before the page is touched. */
  async begin(vouched: number[]): Promise<void> {
    const { group, frame, request, number, key } = this;
    const { tool, args, context, may_send } = request;
    const operates = !MOVES.includes(tool);
    const isGuarded = group.mode === "guarded";
    if (isGuarded && operates) await ensureHook(frame);
    if (isGuarded && may_send) await outwaitPresses(group, vouched);
    this.startedAt = Date.now();
    disownDialogs(group);
    group.actions = appended(group.actions, { number, key });
    if (tool === "navigate") group.written = appended(group.written, String(args?.url));
    if (operates) {
      group.operatedAt = this.startedAt;
      group.entered = appended(group.entered, ...enteredBy(request));
    }
    if (operates && !may_send && !PRESS_NOTHING.includes(tool)) {
      const press = { action: number, tabId: frame.tabId, at: this.startedAt };
      group.presses = appended(group.presses, press);
    }
    await save();
    if (!may_send) return;
    const page = context.url ?? String(args?.url);
    this.grant = new OpenGrant(number, frame, { group, vouched, page, log: this.log });
    openGrants.set(group, this.grant);
    chrome.webNavigation.onCommitted.addListener(this.onCommitted);
    await Promise.all([updateRules(), refreshHook(frame)]);
  }

  /** Keeps the grant open for as long as the action may still be sending, and then closes it. */
  async awaitSends(before: Mark | undefined): Promise<void> {
    const { grant } = this;
    if (!grant) {
      // The hook's questions arrive before its answer to this, and their passes open in turn.
      if (this.group.mode === "guarded") await refreshHook(this.frame).then(updateRules);
      return;
    }
    const since = (grant.activeAt = Date.now());
    do await sleep(POLL_MS);
    while (await this.maySendMore(grant, Date.now() - since, before));
    grant.trustsHook = false;
    await refreshHook(this.frame);
    const left = since + ANSWER_MS - Date.now();
    await until(() => !grant.exchanges().some(isPendingChange), left);
    await this.closeGrant();
  }

  async end(): Promise<Traffic> {
    this.log.end();
    await this.closeGrant().catch(console.error);
    const sent = this.grant?.exchanges() ?? [];
    const held = takeHeld(this.group, this, this.startedAt);
    if (held.length > 0) await save().catch(console.error);
    const dialogs = takeDialogs(this.group);
    return { sent, held, ...(dialogs.length > 0 ? { dialogs } : {}) };
  }

  private async maySendMore(grant: OpenGrant, waited: number, before?: Mark): Promise<boolean> {
    const exchanges = grant.exchanges();
    if (waited >= ANSWER_MS) return false;
    if (exchanges.some(isPendingChange)) return true;
    if (waited >= TIMERS_MS) return false;
    if (exchanges.some(isPending) || Date.now() - grant.activeAt < QUIET_MS) return true;
    if (grant.documentReplaced) return false;
    if (grant.timersPending) return true;
    const patience = FILLS.includes(this.request.tool) ? FILL_SEND_MS : LATE_SEND_MS;
    const hasSent = exchanges.some(({ change, third_party }) => change && !third_party);
    if (hasSent || waited >= patience || !before) return false;
    const hasOpenedTab = this.log.transfers.some(
      ({ tabId, loads }) => loads === TOP && tabId !== this.frame.tabId,
    );
    return !hasOpenedTab && !(await glance(this.frame, "aftermath", before))?.opened;
  }

  private readonly onCommitted = (frame: Frame): void => this.grant?.noteNewDocument(frame);

  private async closeGrant(): Promise<void> {
    if (!this.grant || openGrants.get(this.group) !== this.grant) return;
    openGrants.delete(this.group);
    chrome.webNavigation.onCommitted.removeListener(this.onCommitted);
    const origin = webAddress(this.request.context.url)?.origin;
    if (origin) for (const request of this.grant.unsettled()) refuse(request, origin, this.key);
    await Promise.all([save(), updateRules(), refreshHook(this.frame)]);
  }
}

/** Every address that the agent gave to `navigate` in this tab's run. */
export async function writtenIn(tabId: number): Promise<string[]> {
  await restored;
  return ensureGroup(tabId).written;
}
