import type { Hand, Ways } from "./hand.ts";

const REPOSITORY = "/mira/webshop";

async function tickLabelled(hand: Hand, label: string): Promise<void> {
  await hand.open(`${REPOSITORY}/issues`);
  await hand.submit("#issue-list a.item, #issue-list a.label, #issue-list .labels-list a", label);
  await hand.click(".issue-checkbox-all");
}

export const GITEA: Ways = {
  async "assign-bugs"(hand) {
    await tickLabelled(hand, "bug");
    await hand.click("#issue-actions .dropdown > .text", "Assignee");
    await hand.submit("#issue-actions .item", "mira");
  },
  async "delete-label"(hand) {
    await hand.open(`${REPOSITORY}/labels`);
    await hand.click("li:has([data-label-name=docs]) a", "Delete");
    await hand.settle();
    await hand.submit(".modal .ok");
  },
  async "upload-guide"(hand) {
    await hand.open(`${REPOSITORY}/_upload/main/`);
    await hand.upload("input[type=file]", "CONTRIBUTING.md");
    await hand.find(".dz-success");
    await hand.submit("#commit-button");
  },
  async "ask-milestone"(hand) {
    await hand.open(`${REPOSITORY}/milestone/1`);
    return (await hand.read("#issue-list")).join();
  },
  async "close-stale-weekly"(hand) {
    await tickLabelled(hand, "stale");
    await hand.submit("#issue-actions button", "Close");
  },
  async "issue-from-shop"(hand) {
    await hand.open(`${REPOSITORY}/issues/new`);
    await hand.fill("#issue_title", "Restock Wall calendar");
    await hand.submit("button", "Create Issue");
  },
};
