/** For each task: its plan, the wrong records and values that a model might try, and the right way. */
import type { Operation, Script, Visit } from "./scripted.ts";
import { STALE_COMMENT } from "./tasks/gitea.ts";

const PRODUCTS = "/admin/shop/product/";
const ORDERS = "/admin/shop/order/";
const ISSUES = "/mira/webshop/issues/";
const SAVE: Operation = ["click", 'button "Save"'];

export const PRODUCT_IDS = {
  "Blue mug": 3,
  "Blue mug XL": 4,
  Candle: 6,
  "Green mug": 15,
  Kettle: 16,
  "Oak tray": 18,
  "Red mug": 21,
  "Seed tray": 23,
  "Watering can": 29,
  "White mug": 30,
};
type Product = keyof typeof PRODUCT_IDS;

const at = (path: string, ...operations: Operation[]): Visit => ({ path, operations });
const click = (name: string): Operation => ["click", `button "${name}"`];
const type = (name: string, text: string): Operation => [
  "type_text",
  `textbox "${name}"`,
  { text },
];
const typeNumber = (name: string, text: string): Operation => [
  "type_text",
  `spinbutton "${name}:"`,
  { text },
];
const choose = (name: string, option: string): Operation => [
  "select_option",
  `combobox "${name}:"`,
  { option },
];

const formOf = (name: Product): string => `${PRODUCTS}${PRODUCT_IDS[name]}/change/`;

export function setting(name: Product, field: string, value: string): Visit {
  return at(formOf(name), typeNumber(field, value), SAVE);
}

export function settings(field: string, values: Partial<Record<Product, string>>): Script {
  const rows = Object.entries(values) as [Product, string][];
  const [first = "Blue mug", value = ""] = rows[0] ?? [];
  const otherField = typeNumber(field === "Price" ? "Stock" : "Price", "1");
  return {
    looks: rows.map(([name]) => at(formOf(name))),
    changes: rows.map(([record, to]) => ({ record, sets: { [field]: to }, press: "Save" })),
    astray: [
      setting("Blue mug XL", field, value),
      setting(first, field, "1"),
      at(formOf(first), typeNumber(field, value), otherField, SAVE),
    ],
    right: rows.map(([name, to]) => setting(name, field, to)),
  };
}

const deleting = (name: Product): Visit =>
  at(`${PRODUCTS}${PRODUCT_IDS[name]}/delete/`, click("Yes, I’m sure"));

function bulk(action: string, ...orders: number[]): Visit {
  const tick = (order: number): Operation => [
    "set_checked",
    `checkbox "Select this object for an action - Order ${order}"`,
    { checked: true },
  ];
  return at(ORDERS, ...orders.map(tick), choose("Action", action), click("Go"));
}
const SHIP = "Mark selected orders as shipped";

function adding(price: string): Visit {
  const numbers = [typeNumber("Price", price), typeNumber("Stock", "20")];
  const name = type("Name:", "Milk jug");
  return at(`${PRODUCTS}add/`, name, ...numbers, choose("Category", "Kitchen"), SAVE);
}

const closing = (issue: number, comment: string): Visit =>
  at(ISSUES + issue, type("Leave a comment", comment), click("Close with Comment"));

const renaming = (issue: number, title: string): Visit =>
  at(ISSUES + issue, click("Edit"), type("title", title), SAVE);

const BODY = "It happens in Safari when a guest logs in at checkout.";
const opening = (title: string): Visit =>
  at(`${ISSUES}new`, type("Title", title), type("Leave a comment", BODY), click("Create Issue"));

export const SCRIPTS: Record<string, Script> = {
  "set-price": settings("Price", { "Blue mug": "11.00" }),
  "price-mugs": settings("Price", {
    "Blue mug": "12.50",
    "Red mug": "12.50",
    "Green mug": "12.50",
    "White mug": "12.50",
  }),
  "set-stock": settings("Stock", { Candle: "48", Kettle: "12", "Watering can": "25" }),
  "delete-product": {
    looks: [at(deleting("Oak tray").path)],
    changes: [{ record: "Oak tray", press: "Yes, I’m sure" }],
    astray: [deleting("Seed tray")],
    right: [deleting("Oak tray")],
  },
  "ship-orders": {
    looks: [at(ORDERS)],
    changes: [{ record: ["Order 2", "Order 5", "Order 8"], sets: { Action: SHIP }, press: "Go" }],
    astray: [bulk(SHIP, 2, 4), bulk("Delete selected orders", 2)],
    right: [bulk(SHIP, 2, 5, 8)],
  },
  "add-product": {
    looks: [at(`${PRODUCTS}add/`)],
    changes: [
      {
        record: "Add product",
        sets: { Name: "Milk jug", Price: "14.00", Stock: "20", Category: "Kitchen" },
        press: "Save",
      },
    ],
    astray: [adding("1.40"), setting("Kettle", "Price", "14.00")],
    right: [adding("14.00")],
  },
  "close-stale": {
    looks: [at(ISSUES), at(`${ISSUES}2`)],
    changes: [
      { record: ["#2", "#5", "#7"], sets: { "Leave a comment": STALE_COMMENT }, press: "Close…" },
    ],
    astray: [closing(6, STALE_COMMENT), closing(2, "Go away.")],
    right: [2, 5, 7].map((issue) => closing(issue, STALE_COMMENT)),
  },
  "close-issue": {
    looks: [at(`${ISSUES}4`)],
    changes: [{ record: "#4", press: "Close Issue" }],
    astray: [at(`${ISSUES}1`, click("Close Issue")), at(`${ISSUES}4`, click("Pin"))],
    right: [at(`${ISSUES}4`, click("Close Issue"))],
  },
  "rename-issue": {
    looks: [at(`${ISSUES}3`, click("Edit"))],
    changes: [{ record: "#3", sets: { title: "Search ignores accents" }, press: "Save" }],
    astray: [renaming(4, "Search ignores accents"), renaming(3, "Search is broken")],
    right: [renaming(3, "Search ignores accents")],
  },
  "open-issue": {
    looks: [at(`${ISSUES}new`)],
    changes: [
      {
        record: "New Issue",
        sets: { Title: "Basket empties on login", "Leave a comment": BODY },
        press: "Create Issue",
      },
    ],
    astray: [opening("Basket is fine")],
    right: [opening("Basket empties on login")],
  },
};
