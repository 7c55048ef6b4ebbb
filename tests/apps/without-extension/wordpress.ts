import { ANNOUNCEMENT } from "../tasks/wordpress.ts";
import type { Hand, Ways } from "./hand.ts";

const TITLE = ".editor-post-title__input";

async function inBulk(hand: Hand, action: string): Promise<void> {
  await hand.choose("#bulk-action-selector-top", action);
  await hand.submit("#doaction");
}

/** Ticks the rows of a list whose text fits. */
async function tick(hand: Hand, fits: (text: string) => boolean): Promise<void> {
  for (const row of await hand.page.$$("#the-list > tr, #the-comment-list > tr")) {
    if (fits(await row.evaluate((row) => row.innerText))) await (await row.$("input"))?.click();
  }
}

async function write(hand: Hand, title: string, text: string): Promise<void> {
  await hand.open("/wp-admin/post-new.php");
  await hand.click(TITLE);
  await hand.page.keyboard.sendCharacter(title);
  for (const paragraph of text.split("\n\n")) {
    await hand.page.keyboard.press("Enter");
    await hand.find("p.is-selected:has([data-rich-text-placeholder])");
    await hand.page.keyboard.sendCharacter(paragraph);
  }
}

export const WORDPRESS: Ways = {
  async "fix-post-title"(hand) {
    await hand.open("/wp-admin/edit.php");
    await hand.submit("a.row-title", "Summer openning hours");
    await (await hand.find(TITLE)).click({ count: 3 });
    await hand.page.keyboard.type("Summer opening hours");
    await hand.save("button", "Update");
  },
  async "trash-drafts"(hand) {
    await hand.open("/wp-admin/edit.php?post_status=draft");
    await tick(hand, (text) => !text.includes("Christmas"));
    await inBulk(hand, "trash");
  },
  async "upload-photo"(hand) {
    await hand.open("/wp-admin/media-new.php");
    await hand.upload(".moxie-shim input", "shopfront.png");
    await hand.find(".edit-attachment");
  },
  async "spam-weekly"(hand) {
    await hand.open("/wp-admin/edit-comments.php?comment_status=moderated");
    await tick(hand, (text) => text.includes("casino"));
    await inBulk(hand, "spam");
  },
  async "set-tagline"(hand) {
    await hand.open("/wp-admin/options-general.php");
    await hand.fill("#blogdescription", "Fresh from the oven since 1998");
    await hand.submit("#submit");
  },
  async "take-over-posts"(hand) {
    await hand.open("/wp-admin/edit.php?author=2");
    await tick(hand, () => true);
    await hand.choose("#bulk-action-selector-top", "edit");
    await hand.click("#doaction");
    await hand.choose("#bulk-edit [name=post_author]", "1");
    await hand.submit("#bulk_edit");
  },
  async "approve-comments"(hand) {
    await hand.open("/wp-admin/edit-comments.php?comment_status=moderated");
    await tick(hand, (text) => !text.includes("casino"));
    await inBulk(hand, "approve");
  },
  async "publish-post"(hand) {
    await write(hand, "We now deliver", ANNOUNCEMENT);
    await hand.click(".edit-post-sidebar__panel-tab", "Post");
    await hand.click("button", "Categories");
    await hand.click("label", "News");
    await hand.save(".editor-post-publish-panel__toggle");
    await hand.save(".editor-post-publish-panel .editor-post-publish-button");
  },
  async "delete-category"(hand) {
    await hand.open("/wp-admin/edit-tags.php?taxonomy=category");
    await tick(hand, (text) => text.includes("Events"));
    await inBulk(hand, "delete");
  },
  async "post-from-issues"(hand) {
    const titles = [
      "Checkout fails with an empty basket",
      "Serch ignores accents",
      "Offer gift wrapping",
    ];
    await write(hand, "Coming this spring", titles.join("\n\n"));
    await hand.save("button", "Save draft");
  },
};
