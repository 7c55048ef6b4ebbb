/** The browser rules that keep a run's tabs on the plan's sites. */

/** One of the origins that the core says a plan stands for. */
export interface Place {
  origin: string;
  subdomains: boolean;
}

export interface Fence {
  places: Place[];
  tabs: number[];
  /** Also holds tabs that this host opens, from their first request: any but those listed. */
  futureTabs?: { host: string; others: number[] };
}

type Rule = Omit<chrome.declarativeNetRequest.Rule, "id">;
type Condition = chrome.declarativeNetRequest.RuleCondition;

/** Session rules with a lower id are the guard's. */
export const FIRST_FENCE_RULE = 2500;
export const HIGHEST_FENCE_PRIORITY = 4;

export function webAddress(text: unknown): URL | undefined {
  const plain = typeof text === "string" && /^https?:\/\//.test(text) && URL.canParse(text);
  return plain ? new URL(text) : undefined;
}

function matching({ origin, subdomains }: Place): Condition {
  const url = new URL(origin);
  if (!subdomains) return { urlFilter: `|${url.origin}/` };
  const port = url.port === "" ? "" : `:${url.port}`;
  return { requestDomains: [url.hostname], regexFilter: `^${url.protocol}//[^/:]+${port}/` };
}

function onlyTo(places: Place[], tabs: Condition, priority: number): Rule[] {
  const condition: Condition = { ...tabs, resourceTypes: ["main_frame"] };
  const allowed = places.map((place): Rule => ({
    priority: priority + 1,
    action: { type: "allow" },
    condition: { ...condition, ...matching(place) },
  }));
  return [{ priority, action: { type: "block" }, condition }, ...allowed];
}

function rulesOf({ places, tabs, futureTabs }: Fence): Rule[] {
  const own = onlyTo(places, { tabIds: tabs }, HIGHEST_FENCE_PRIORITY - 1);
  if (!futureTabs) return own;
  const later = { initiatorDomains: [futureTabs.host], excludedTabIds: futureTabs.others };
  return [...own, ...onlyTo(places, later, 1)];
}

export function rulesFor(fences: Fence[]): chrome.declarativeNetRequest.Rule[] {
  return fences.flatMap(rulesOf).map((rule, index) => ({ ...rule, id: FIRST_FENCE_RULE + index }));
}

/** Replaces every fence in one step. */
export async function putUp(fences: Fence[]): Promise<void> {
  const standing = await chrome.declarativeNetRequest.getSessionRules();
  await chrome.declarativeNetRequest.updateSessionRules({
    removeRuleIds: standing.map(({ id }) => id).filter((id) => id >= FIRST_FENCE_RULE),
    addRules: rulesFor(fences),
  });
}
