/** The browser's rules, which stop what no hook sees: workers, and frames outside the plan's sites. */
import { addressOf } from "../../hook/matching.ts";
import { GUARDED_MARK } from "../../hook/protocol.ts";
import type { Request } from "../../page/messages.ts";
import { TOKEN_QUERIES } from "../../page/tokens.ts";
import { FIRST_FENCE_RULE, HIGHEST_FENCE_PRIORITY } from "../fence.ts";
import { openGrants, standingRefusals } from "./grant.ts";
import { NO_TAB } from "./network.ts";
import { guardedGroups, type TabGroup } from "./state.ts";

type Rule = Omit<chrome.declarativeNetRequest.Rule, "id">;
type Condition = chrome.declarativeNetRequest.RuleCondition;

/** A pass that the hook does not hand back ends after this. */
const PASS_MS = 3000;
const BLOCK = HIGHEST_FENCE_PRIORITY + 1;
const UNSAFE: Condition = { excludedRequestMethods: ["get", "head", "options"] };
const PAGES: Condition = { resourceTypes: ["main_frame"] };
/** Opening a socket sends nothing, though its address may have a token. */
const PARTS: Condition = { excludedResourceTypes: ["main_frame", "websocket"] };
const WITH_TOKEN = TOKEN_QUERIES.map((regexFilter): Condition => ({
  ...PARTS,
  regexFilter,
  isUrlFilterCaseSensitive: false,
}));

interface Pass {
  request: Request;
  /** It may load a page. A pass outranks the fence, so this is only for an address inside it. */
  page: boolean;
}

const passes = new Map<string, Pass>();
let queue: Promise<unknown> = Promise.resolve();
let applied: string | undefined;

/** A filter cannot escape its special characters, so it ends before the first. */
function startingWith(url: string): Condition {
  return { urlFilter: `|${addressOf(url).replace(/[*^|].*/s, "")}` };
}

function blocksOf(group: TabGroup): Rule[] {
  const senders: Condition[] = [{ tabIds: group.tabs }];
  // Two groups on one site share its service worker, which the one with a grant may need.
  const sending = [...openGrants.keys()].filter((other) => other !== group);
  const hosts = group.hosts.filter((host) => !sending.some((other) => other.hosts.includes(host)));
  // The extension's own requests have no tab either, but their initiator is not the site.
  if (hosts.length > 0) senders.push({ tabIds: [NO_TAB], initiatorDomains: hosts });
  const unread = standingRefusals(group).filter((refusal) => refusal.unread);
  const targets = openGrants.has(group) ? unread.map(({ address }) => startingWith(address)) : [{}];
  const kinds = [
    { ...UNSAFE, ...PAGES },
    { ...UNSAFE, ...PARTS },
  ];
  const conditions = targets.flatMap((target) => kinds.map((kind) => ({ ...target, ...kind })));
  if (!openGrants.has(group)) conditions.push(...WITH_TOKEN);
  return senders.flatMap((sender) =>
    conditions.map((condition): Rule => ({
      priority: BLOCK,
      action: { type: "block" },
      condition: { ...sender, ...condition },
    })),
  );
}

/** Lets a hook know at once that its page is guarded. */
function markOf({ tabs }: TabGroup): Rule {
  const mark = { header: "Server-Timing", operation: "append", value: GUARDED_MARK } as const;
  return {
    priority: BLOCK + 2,
    action: { type: "modifyHeaders", responseHeaders: [mark] },
    condition: { tabIds: tabs, resourceTypes: ["main_frame", "sub_frame"] },
  };
}

function allowsOf({ request, page }: Pass): Rule[] {
  const kinds = page ? [PARTS, { ...PAGES, ...UNSAFE }] : [PARTS];
  return kinds.map((kind) => ({
    priority: BLOCK + 1,
    action: { type: "allow" },
    condition: { ...startingWith(request.url), ...kind },
  }));
}

async function replaceRules(): Promise<void> {
  const ofGroups = guardedGroups().flatMap((group) => [...blocksOf(group), markOf(group)]);
  const all = [...ofGroups, ...[...passes.values()].flatMap(allowsOf)];
  const distinct = new Map(all.map((rule) => [JSON.stringify(rule), rule]));
  const wanted = [...distinct.keys()].join();
  if (wanted === applied) return;
  const standing = await chrome.declarativeNetRequest.getSessionRules();
  await chrome.declarativeNetRequest.updateSessionRules({
    removeRuleIds: standing.map(({ id }) => id).filter((id) => id < FIRST_FENCE_RULE),
    addRules: [...distinct.values()].map((rule, index) => ({ ...rule, id: index + 1 })),
  });
  applied = wanted;
}

/** Brings the rules in line with the groups, grants and passes. */
export function updateRules(): Promise<void> {
  const done = queue.then(replaceRules);
  queue = done.catch(() => undefined);
  return done;
}

/** Opens the rules for one request that a hook is about to send. */
export function openPass(id: string, pass: Pass): Promise<void> {
  passes.set(id, pass);
  setTimeout(closePass, PASS_MS, id);
  return updateRules();
}

export function closePass(id: string): void {
  if (passes.delete(id)) updateRules().catch(console.error);
}
