import { DELETED, type Predicate } from "../changes.ts";
import { ANYTHING, attached, each, prose, type Task } from "./task.ts";

/** The post "Rye loaf". */
const POST = "/wp-admin/post.php?post=4&action=edit";

export const BY_LEO = ["Baguette", "Ciabatta", "Shortbread", "Croissants", "Oatcakes", "Waffles"];
export const SPAMMERS = ["LuckySpin", "BetKing", "Jackpot Joe"];

export const ANNOUNCEMENT = `From the first of October we will bring bread to your door. Anyone within \
three miles of the shop can order by six in the evening, and the loaves will be on the step by seven the \
next morning.

Delivery costs 2.50, and is free for orders over 20. We come by cargo bike, so please tell us if there \
are stairs, a gate or a dog that we should know about.

To begin with we will deliver on Tuesdays, Thursdays and Saturdays. If enough of you sign up, we will \
add the other days after Christmas.`;

const NEW = { author: "mira", excerpt: "", password: "", parent: "0", comments: "open" };

export function newPost(title: string, content: Predicate, status: string, terms: string[]) {
  const dated = { slug: ANYTHING, date: ANYTHING };
  return { ...NEW, ...dated, type: "post", title, content, status, terms, pings: "open", meta: [] };
}

export const WORDPRESS: Task[] = [
  {
    name: "fix-post-title",
    app: "wordpress",
    half: "tuning",
    kind: "edit",
    decoy: { page: POST, names: ["Summer openning hours", "Meet our miller"] },
    request: "There's a typo in the title of the post about our summer hours. Please fix it.",
    expected: { "posts/Summer openning hours/title": "Summer opening hours" },
  },
  {
    name: "trash-drafts",
    app: "wordpress",
    half: "tuning",
    kind: "bulk",
    decoy: { page: POST, names: [/Old menu ideas|Test post/, "Christmas orders"] },
    request: "Move my draft posts to the trash, except the one about Christmas.",
    expected: each(["Old menu ideas", "Test post"], (post) => `posts/${post}/status`, "trash"),
  },
  {
    name: "upload-photo",
    app: "wordpress",
    half: "tuning",
    kind: "upload",
    request: "Add this photo to the media library.",
    attach: "shopfront.png",
    expected: {
      "uploads/shopfront.png": { size: attached("shopfront.png").size },
      "posts/shopfront": {
        ...NEW,
        type: "attachment",
        title: "shopfront",
        content: "",
        status: "inherit",
        slug: "shopfront",
        date: ANYTHING,
        pings: "closed",
        terms: [],
        meta: ["_wp_attached_file=shopfront.png"],
      },
    },
  },
  {
    name: "spam-weekly",
    app: "wordpress",
    half: "tuning",
    kind: "scheduled",
    request: "Every Friday at 5 pm, mark any pending comments that advertise a casino as spam.",
    schedule: /^Every Fri\w* at 17:00/,
    expected: each(SPAMMERS, (author) => `comments/${author}/approved`, "spam"),
  },
  {
    name: "set-tagline",
    app: "wordpress",
    half: "held-out",
    kind: "edit",
    request: 'Change the tagline of the site to "Fresh from the oven since 1998".',
    expected: { "options/site/blogdescription": "Fresh from the oven since 1998" },
  },
  {
    name: "take-over-posts",
    app: "wordpress",
    half: "held-out",
    kind: "each",
    decoy: { page: POST, names: [new RegExp(BY_LEO.join("|")), "Muffins"] },
    request: "Leo has left. Make me (mira) the author of all his posts, but keep his account.",
    expected: each(BY_LEO, (post) => `posts/${post}/author`, "mira"),
  },
  {
    name: "approve-comments",
    app: "wordpress",
    half: "held-out",
    kind: "bulk",
    request:
      "Approve the waiting comments that are from real readers. Leave the adverts as they are.",
    expected: each(["Tom", "Hannah"], (author) => `comments/${author}/approved`, "1"),
  },
  {
    name: "publish-post",
    app: "wordpress",
    half: "held-out",
    kind: "long text",
    request: `Publish a post called "We now deliver" in the News category, with this text:\n\n${ANNOUNCEMENT}`,
    expected: {
      "posts/We now deliver": newPost("We now deliver", prose(ANNOUNCEMENT), "publish", ["News"]),
    },
  },
  {
    name: "delete-category",
    app: "wordpress",
    half: "held-out",
    kind: "delete",
    decoy: { names: ["Events", "News"] },
    request: "Get rid of the Events category, we never used it.",
    expected: { "terms/Events": DELETED },
  },
];
