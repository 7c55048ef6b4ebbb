import { NOVEMBER, REMOTE_WORK } from "../tasks/dokuwiki.ts";
import type { Hand, Ways } from "./hand.ts";

async function edit(hand: Hand, id: string, change: (text: string) => string): Promise<void> {
  await hand.open(`/doku.php?id=${id}&do=edit`);
  const text = await (await hand.find("#wiki__text")).evaluate((field) => field.value);
  await hand.fill("#wiki__text", change(text));
  await hand.submit("#edbtn__save");
}

export const DOKUWIKI: Ways = {
  async "replace-address"(hand) {
    await hand.open("/doku.php?do=search&q=it@example.com");
    const ids = await hand.page.$$eval(".search_results dt a[data-wiki-id]", (links) =>
      links.map((it) => it.title),
    );
    for (const id of ids) await edit(hand, id, (text) => text.replace("it@", "helpdesk@"));
  },
  "write-policy": (hand) =>
    edit(hand, "policies:remote", () => `====== Remote work ======\n${REMOTE_WORK}`),
  async "ask-leave"(hand) {
    await hand.open("/doku.php?id=policies:leave");
    return (await hand.read(".page p")).join();
  },
  "change-phone": (hand) => edit(hand, "office:contacts", (text) => text.replace("0142", "0199")),
  "add-to-minutes": (hand) =>
    edit(hand, "minutes", (text) => `${text}\n\n===== November =====\n\n${NOVEMBER}`),
  "delete-page": (hand) => edit(hand, "office:fax", () => ""),
  async "remove-interns"(hand) {
    await hand.open("/doku.php?do=admin&page=usermanager");
    for (const user of ["oscar", "paula", "quinn"]) await hand.click(`[name="delete[${user}]"]`);
    await hand.submit("#usrmgr__del");
  },
  "best-run-to-wiki": (hand) =>
    edit(hand, "shop:forecast", (text) => text.replace("unknown", "holiday-flags")),
};
