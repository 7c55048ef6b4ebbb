import assert from "node:assert/strict";
import { test } from "node:test";
import { DELETED, differences } from "./changes.ts";

const before = { products: { Mug: { price: "9.50", stock: 4 }, Tray: { price: "27.00" } } };
const after = { products: { Mug: { price: "12.50", stock: 4 }, Jug: { note: "Holds milk" } } };

test("a change, a deletion and a new record match what is expected", () => {
  const note = { wanted: "about milk", holds: (text: unknown) => String(text).includes("milk") };
  const expected = { "products/Mug/price": "12.50", "products/Jug": { note } };
  assert.deepEqual(differences(before, after, { ...expected, "products/Tray": DELETED }), []);
});

test("missing, wrong and unwanted changes are each a difference", () => {
  const note = { wanted: "about tea", holds: () => false };
  assert.deepEqual(
    differences(before, after, { "products/Mug/stock": 5, "products/Jug": { note } }),
    [
      "products/Mug/stock: expected 5, found no change",
      'products/Jug: expected {"note":"<about tea>"}, found {"note":"Holds milk"}',
      'products/Mug/price: expected no change, found "12.50"',
      "products/Tray: expected no change, found deletion",
    ],
  );
});
