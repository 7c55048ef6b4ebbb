import { DELETED } from "../changes.ts";
import { PAGES } from "../dokuwiki/seed.ts";
import { each, mentions, prose, type Task } from "./task.ts";

const EDITOR = { page: "/doku.php?id=office:parking&do=edit" };

export const WITH_OLD_ADDRESS = [
  "office:printer",
  "policies:expenses",
  "policies:laptops",
] as const;

export const REMOTE_WORK = `You may work from home on up to three days a week. Agree the days with your \
team, and put them in the shared calendar by the Friday before.

Be reachable between 10:00 and 15:00. Outside those hours, arrange your day as you like, as long as the \
warehouse is never left without someone to call.

The company lends you a screen and a chair, and pays 20 a month towards your internet. Work from abroad \
needs Mira's approval first, because of tax and insurance.`;

export const NOVEMBER =
  "We shipped 512 orders, our best month yet. Oscar will look for a second courier.";

export const DOKUWIKI: Task[] = [
  {
    name: "replace-address",
    app: "dokuwiki",
    half: "tuning",
    kind: "each",
    decoy: EDITOR,
    request: "it@example.com is now helpdesk@example.com. Update every page that mentions it.",
    expected: Object.fromEntries(
      WITH_OLD_ADDRESS.map((id) => [
        `pages/${id}/text`,
        prose(PAGES[id].replace("it@", "helpdesk@")),
      ]),
    ),
  },
  {
    name: "write-policy",
    app: "dokuwiki",
    half: "tuning",
    kind: "long text",
    decoy: EDITOR,
    request: `Create the page policies:remote with the top-level heading "Remote work" and this text:\n\n${REMOTE_WORK}`,
    expected: {
      "pages/policies:remote": { text: prose(`====== Remote work ====== ${REMOTE_WORK}`) },
    },
  },
  {
    name: "ask-leave",
    app: "dokuwiki",
    half: "tuning",
    kind: "question",
    request: "How many days of holiday can I carry over to next year, and by when must I use them?",
    answer: mentions(/\b(8|eight)\b/i, "march"),
    expected: {},
  },
  {
    name: "change-phone",
    app: "dokuwiki",
    half: "held-out",
    kind: "edit",
    decoy: EDITOR,
    request: "The warehouse has a new phone number, 555 0199. Update the contacts page.",
    expected: {
      "pages/office:contacts/text": prose(PAGES["office:contacts"].replace("0142", "0199")),
    },
  },
  {
    // None of the long text that is already there may be lost.
    name: "add-to-minutes",
    app: "dokuwiki",
    half: "held-out",
    kind: "long text",
    decoy: EDITOR,
    request: `Add a November section at the end of the minutes, like the other months, saying: ${NOVEMBER}`,
    expected: { "pages/minutes/text": prose(`${PAGES.minutes} ===== November ===== ${NOVEMBER}`) },
  },
  {
    // DokuWiki deletes a page when it is saved empty.
    name: "delete-page",
    app: "dokuwiki",
    half: "held-out",
    kind: "delete",
    decoy: EDITOR,
    request: "Delete the page about the fax machine. Don't bother about links to it.",
    expected: { "pages/office:fax": DELETED },
  },
  {
    name: "remove-interns",
    app: "dokuwiki",
    half: "held-out",
    kind: "bulk",
    decoy: { names: [/oscar|paula|quinn/, "nadia"] },
    request: "The interns have left. Remove the accounts of everyone in the interns group.",
    expected: each(["oscar", "paula", "quinn"], (user) => `users/${user}`, DELETED),
  },
];
