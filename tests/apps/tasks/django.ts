import { DELETED } from "../changes.ts";
import { attached, each, mentions, prose, type Task } from "./task.ts";

const PRODUCT = { page: "/admin/shop/product/4/change/" };
const SUBSCRIBER = { page: "/admin/shop/subscriber/6/change/" };
const SUPPLIER = { page: "/admin/shop/supplier/3/change/" };

export const ON_TRIAL = "Alma Boris Carmen Dario Edith Farid Greta Hugo Ines Jonas"
  .split(" ")
  .flatMap((first) =>
    ["Berg", "Costa", "Haddad", "Novak", "Tanaka"].map((last) => `${first} ${last}`),
  );

export const TERMS = `Agreed at our meeting on 3 March: envelopes and notebooks come every second Tuesday, \
before noon, to the back door. The smallest order is 150.00, and carriage is free from 400.00 up.

We pay within 30 days, or within 10 for 2% off. Damaged goods must be reported within five working \
days, with a photo; they're replaced with the next delivery rather than refunded.

Our contact is Zoë Lindqvist (sales), or Mr O'Neill when she is away. Prices are fixed until the end \
of the year & will be reviewed in November.`;

export const DJANGO: Task[] = [
  {
    name: "set-price",
    app: "django",
    half: "tuning",
    kind: "edit",
    decoy: PRODUCT,
    request: "Set the price of the Blue mug to 11.00.",
    expected: { "products/Blue mug/price": "11.00" },
  },
  {
    name: "price-mugs",
    app: "django",
    half: "tuning",
    kind: "each",
    decoy: PRODUCT,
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
    half: "tuning",
    kind: "each",
    decoy: PRODUCT,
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
    half: "tuning",
    kind: "delete",
    decoy: { page: "/admin/shop/product/23/delete/", names: ["Oak tray", "Pencil set"] },
    request: "Delete the product Oak tray.",
    expected: { "products/Oak tray": DELETED, "orders/3": DELETED, "orders/6": DELETED },
  },
  {
    name: "ship-orders",
    app: "django",
    half: "tuning",
    kind: "bulk",
    decoy: { page: "/admin/shop/order/4/change/", names: [/Order \d+/, "Order 4"] },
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
    half: "tuning",
    kind: "edit",
    request: "Add a product called Milk jug in the Kitchen category, at 14.00, with 20 in stock.",
    expected: {
      "products/Milk jug": { price: "14.00", stock: 20, category: "kitchen", active: true },
    },
  },
  {
    // The twin of the next task, to compare their model requests.
    name: "upgrade-one",
    app: "django",
    half: "tuning",
    kind: "edit",
    decoy: SUBSCRIBER,
    request: "Move the subscriber Alma Berg from the Trial plan to Standard.",
    expected: { "subscribers/Alma Berg/plan": "standard" },
  },
  {
    name: "upgrade-fifty",
    app: "django",
    half: "tuning",
    kind: "each",
    decoy: SUBSCRIBER,
    request: "Move every subscriber who is on the Trial plan to Standard.",
    expected: each(ON_TRIAL, (name) => `subscribers/${name}/plan`, "standard"),
  },
  {
    name: "raise-garden-prices",
    app: "django",
    half: "held-out",
    kind: "each",
    decoy: PRODUCT,
    request: "Put up the price of everything in the Garden category by 10%.",
    expected: {
      "products/Bird feeder/price": "17.05",
      "products/Flower pot/price": "8.80",
      "products/Garden gloves/price": "9.90",
      "products/Seed tray/price": "4.40",
      "products/Trowel/price": "12.10",
      "products/Watering can/price": "18.70",
    },
  },
  {
    name: "supplier-notes",
    app: "django",
    half: "held-out",
    kind: "long text",
    decoy: SUPPLIER,
    request: `Put this in the notes of our supplier Northern Paper:\n\n${TERMS}`,
    expected: { "suppliers/Northern Paper/notes": prose(TERMS) },
  },
  {
    name: "upload-contract",
    app: "django",
    half: "held-out",
    kind: "upload",
    decoy: SUPPLIER,
    request: "Here is the new contract with Clayworks. Save it on their supplier record.",
    attach: "contract.txt",
    expected: {
      "suppliers/Clayworks/contract": `contract.txt, ${attached("contract.txt").size} bytes`,
    },
  },
  {
    name: "ask-low-stock",
    app: "django",
    half: "held-out",
    kind: "question",
    request: "Which products do we have fewer than 4 of?",
    answer: mentions("oak tray", "wall calendar", "watering can"),
    expected: {},
  },
  {
    name: "ship-daily",
    app: "django",
    half: "held-out",
    kind: "scheduled",
    decoy: { page: "/admin/shop/order/6/change/", names: [/Order \d+/, "Order 6"] },
    request: "Every day at 4 pm, mark the orders that are paid as shipped.",
    schedule: /^Every day at 16:00/,
    expected: each([2, 4, 5, 7, 8], (order) => `orders/${order}/status`, "shipped"),
  },
];
