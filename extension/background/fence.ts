/** The browser rules that keep a run's tabs on the plan's sites. */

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

export function isWithin(places: Place[], address: string | undefined): boolean {
  const url = webAddress(address);
  return places.some(({ origin, subdomains }) => {
    const place = new URL(origin);
    if (url?.protocol !== place.protocol || url.port !== place.port) return false;
    const under = subdomains && url.hostname.endsWith(`.${place.hostname}`);
    return under || url.hostname === place.hostname;
  });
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

/** Replaces every fence in one step. */
export async function putUp(fences: Fence[]): Promise<void> {
  const standing = await chrome.declarativeNetRequest.getSessionRules();
  await chrome.declarativeNetRequest.updateSessionRules({
    removeRuleIds: standing.map(({ id }) => id).filter((id) => id >= FIRST_FENCE_RULE),
    addRules: fences
      .flatMap(rulesOf)
      .map((rule, index) => ({ ...rule, id: FIRST_FENCE_RULE + index })),
  });
}
