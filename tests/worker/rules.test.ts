/** The worker's logic that needs no browser. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { FIRST_FENCE_RULE, rulesFor, webAddress } from "../../extension/background/fence.ts";
import { isWithin } from "../../extension/background/guard/judge.ts";
import { isThirdParty } from "../../extension/background/guard/sites.ts";

const SHOP = { origin: "https://shop.example", subdomains: false };

test("only a whole http or https address is a web address", () => {
  assert.equal(webAddress("https://shop.example/a")?.href, "https://shop.example/a");
  for (const text of ["shop.example", "javascript:1", "file:///a", "https://", " http://a", 1]) {
    assert.equal(webAddress(text), undefined, String(text));
  }
});

test("a fence blocks its tabs' pages, and lets its origins through at a higher priority", () => {
  const condition = { tabIds: [7], resourceTypes: ["main_frame"] };
  assert.deepEqual(rulesFor([{ places: [SHOP], tabs: [7] }]), [
    { id: FIRST_FENCE_RULE, priority: 3, action: { type: "block" }, condition },
    {
      id: FIRST_FENCE_RULE + 1,
      priority: 4,
      action: { type: "allow" },
      condition: { ...condition, urlFilter: "|https://shop.example/" },
    },
  ]);
});

test("the rule for subdomains keeps the scheme and the port", () => {
  const places = [{ origin: "http://shop.example:8080", subdomains: true }];
  const { condition } = rulesFor([{ places, tabs: [7] }])[1] ?? assert.fail();
  assert.deepEqual(condition.requestDomains, ["shop.example"]);
  const filter = new RegExp(condition.regexFilter ?? assert.fail());
  assert.match("http://a.shop.example:8080/", filter);
  assert.doesNotMatch("https://a.shop.example:8080/", filter);
  assert.doesNotMatch("http://a.shop.example/", filter);
});

test("the rules for tabs that are yet to open never outrank a tab's own fence", () => {
  const futureTabs = { host: "shop.example", others: [1] };
  const rules = rulesFor([{ places: [SHOP], tabs: [7], futureTabs }]);
  const priorities = (own: boolean) =>
    rules.filter((rule) => "tabIds" in rule.condition === own).map(({ priority = 0 }) => priority);
  assert.deepEqual(
    [priorities(true), priorities(false)],
    [
      [3, 4],
      [1, 2],
    ],
  );
  assert.equal(new Set(rules.map(({ id }) => id)).size, rules.length);
});

test("until the core has loaded, no address is within a fence", () => {
  assert.equal(isWithin([SHOP], "https://shop.example/"), false);
});

test("a request is a third party's if its registered domain is not the page's", () => {
  assert.equal(isThirdParty("https://api.shop.example/", "https://shop.example/"), false);
  assert.equal(isThirdParty("https://ads.example/", "https://shop.example/"), true);
  assert.equal(isThirdParty("https://ads.co.uk/", "https://shop.co.uk/"), true);
  assert.equal(isThirdParty("https://ads.example/", "about:blank"), false);
});
