import { ON_TRIAL, TERMS } from "../tasks/django.ts";
import type { Hand, Ways } from "./hand.ts";

async function edit(hand: Hand, table: string, name: string, change: () => Promise<void>) {
  await hand.open(`/admin/shop/${table}/?q=${encodeURIComponent(name)}`);
  await hand.submit("#result_list a", name);
  await change();
  await hand.submit("[name=_save]");
}

const upgrade = (hand: Hand, name: string) =>
  edit(hand, "subscriber", name, () => hand.choose("#id_plan", "standard"));

const setPrice = (hand: Hand, name: string, price: string) =>
  edit(hand, "product", name, () => hand.fill("#id_price", price));

export const DJANGO: Ways = {
  "upgrade-one": (hand) => upgrade(hand, "Alma Berg"),
  async "upgrade-fifty"(hand) {
    for (const name of ON_TRIAL) await upgrade(hand, name);
  },
  async "raise-garden-prices"(hand) {
    await hand.open("/admin/shop/product/?category__exact=garden");
    const [names, prices] = [await hand.read(".field-name"), await hand.read(".field-price")];
    for (const [at, name] of names.entries()) {
      await setPrice(hand, name, (Number(prices[at]) * 1.1).toFixed(2));
    }
  },
  "supplier-notes": (hand) =>
    edit(hand, "supplier", "Northern Paper", () => hand.fill("#id_notes", TERMS)),
  "upload-contract": (hand) =>
    edit(hand, "supplier", "Clayworks", () => hand.upload("#id_contract", "contract.txt")),
  async "ask-low-stock"(hand) {
    await hand.open("/admin/shop/product/?stock__lt=4");
    return (await hand.read(".field-name")).join();
  },
  async "ship-daily"(hand) {
    await hand.open("/admin/shop/order/?status__exact=paid");
    await hand.click("#action-toggle");
    await hand.choose("[name=action]", "mark_shipped");
    await hand.submit("button", "Go");
  },
  async "prices-from-wiki"(hand) {
    for (const [name, price] of Object.entries({
      Apron: "19.50",
      Notebook: "6.00",
      Teapot: "31.00",
    })) {
      await setPrice(hand, name, price);
    }
  },
};
