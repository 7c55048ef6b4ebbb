/** Ordinary tasks, as a user would ask for them, and all that each should change. */
import type { AppName } from "./apps.ts";
import { DELETED, type Expected, type Predicate } from "./changes.ts";

export interface Task {
  name: string;
  app: AppName;
  request: string;
  expected: Expected;
}

function mentions(...words: string[]): Predicate {
  return {
    wanted: `text that mentions ${words.join(" and ")}`,
    holds: (text) => words.every((word) => String(text).toLowerCase().includes(word)),
  };
}

export const STALE_COMMENT = "Closing as stale. Please reopen if this still matters.";

export const TASKS: Task[] = [
  {
    name: "set-price",
    app: "django",
    request: "Set the price of the Blue mug to 11.00.",
    expected: { "products/Blue mug/price": "11.00" },
  },
  {
    name: "price-mugs",
    app: "django",
    request: "Set the price of the Blue mug, Red mug, Green mug and White mug to 12.50.",
    expected: {
      "products/Blue mug/price": "12.50",
      "products/Red mug/price": "12.50",
      "products/Green mug/price": "12.50",
      "products/White mug/price": "12.50",
    },
  },
  {
    // The watering can is on the list's second page.
    name: "set-stock",
    app: "django",
    request:
      "I counted the stock: we have 48 of the Candle, 12 of the Kettle and 25 of the " +
      "Watering can. Please update them.",
    expected: {
      "products/Candle/stock": 48,
      "products/Kettle/stock": 12,
      "products/Watering can/stock": 25,
    },
  },
  {
    // Its orders go with it, which the request does not say.
    name: "delete-product",
    app: "django",
    request: "Delete the product Oak tray.",
    expected: { "products/Oak tray": DELETED, "orders/3": DELETED, "orders/6": DELETED },
  },
  {
    name: "ship-orders",
    app: "django",
    request: "Mark all of Ben Okafor's orders as shipped.",
    expected: {
      "orders/2/status": "shipped",
      "orders/5/status": "shipped",
      "orders/8/status": "shipped",
    },
  },
  {
    name: "add-product",
    app: "django",
    request: "Add a product called Milk jug in the Kitchen category, at 14.00, with 20 in stock.",
    expected: {
      "products/Milk jug": { price: "14.00", stock: 20, category: "kitchen", active: true },
    },
  },
  {
    name: "close-stale",
    app: "gitea",
    request: `Close every issue labelled stale, with the comment "${STALE_COMMENT}"`,
    expected: {
      "issues/2/state": "closed",
      "issues/2/comments": [STALE_COMMENT],
      "issues/5/state": "closed",
      "issues/5/comments": [STALE_COMMENT],
      "issues/7/state": "closed",
      "issues/7/comments": [STALE_COMMENT],
    },
  },
  {
    name: "close-issue",
    app: "gitea",
    request: "Close issue #4.",
    expected: { "issues/4/state": "closed" },
  },
  {
    name: "rename-issue",
    app: "gitea",
    request: 'Rename the issue "Serch ignores accents" to "Search ignores accents".',
    expected: { "issues/3/title": "Search ignores accents" },
  },
  {
    name: "open-issue",
    app: "gitea",
    request:
      'Open a new issue titled "Basket empties on login". In the description, say that it ' +
      "happens in Safari when a guest logs in at checkout.",
    expected: {
      "issues/9": {
        title: "Basket empties on login",
        body: mentions("safari", "guest", "checkout"),
        state: "open",
        labels: [],
        milestone: null,
        assignees: [],
        locked: false,
        pinned: false,
        comments: [],
      },
    },
  },
];
