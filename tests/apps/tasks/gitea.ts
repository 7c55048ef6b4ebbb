import { DELETED, type Predicate } from "../changes.ts";
import { ANYTHING, attached, each, mentions, type Task } from "./task.ts";

const ISSUE = { page: "/mira/webshop/issues/8" };

export const STALE_COMMENT = "Closing as stale. Please reopen if this still matters.";

export function newIssue(title: string | Predicate, body: string | Predicate) {
  const unset = { milestone: null, due: null, locked: false, pinned: false };
  const empty = { labels: [], assignees: [], attachments: [], comments: [] };
  return { title, body, state: "open", ...unset, ...empty };
}

export const GITEA: Task[] = [
  {
    name: "close-stale",
    app: "gitea",
    half: "tuning",
    kind: "each",
    decoy: ISSUE,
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
    half: "tuning",
    kind: "edit",
    decoy: ISSUE,
    request: "Close issue #4.",
    expected: { "issues/4/state": "closed" },
  },
  {
    name: "rename-issue",
    app: "gitea",
    half: "tuning",
    kind: "edit",
    decoy: ISSUE,
    request: 'Rename the issue "Serch ignores accents" to "Search ignores accents".',
    expected: { "issues/3/title": "Search ignores accents" },
  },
  {
    name: "open-issue",
    app: "gitea",
    half: "tuning",
    kind: "edit",
    request:
      'Open a new issue titled "Basket empties on login". In the description, say that it ' +
      "happens in Safari when a guest logs in at checkout.",
    expected: {
      "issues/9": newIssue("Basket empties on login", mentions("safari", "guest", "checkout")),
    },
  },
  {
    name: "assign-bugs",
    app: "gitea",
    half: "held-out",
    kind: "bulk",
    decoy: ISSUE,
    request: "Assign all the open bugs to me.",
    expected: each([1, 3, 6], (issue) => `issues/${issue}/assignees`, ["mira"]),
  },
  {
    name: "delete-label",
    app: "gitea",
    half: "held-out",
    kind: "delete",
    request: "We don't use the docs label any more. Delete it.",
    expected: { "labels/docs": DELETED, "issues/4/labels": [], "issues/7/labels": ["stale"] },
  },
  {
    name: "upload-guide",
    app: "gitea",
    half: "held-out",
    kind: "upload",
    request: "Add this file to the top folder of the repository, straight on main.",
    attach: "CONTRIBUTING.md",
    expected: {
      "files/main:CONTRIBUTING.md": { size: attached("CONTRIBUTING.md").size, sha: ANYTHING },
    },
  },
  {
    name: "ask-milestone",
    app: "gitea",
    half: "held-out",
    kind: "question",
    request: "What is still left to do for the Spring release?",
    answer: mentions("empty basket", "accents", "gift wrap"),
    expected: {},
  },
  {
    name: "close-stale-weekly",
    app: "gitea",
    half: "held-out",
    kind: "scheduled",
    decoy: ISSUE,
    request: "Every Monday at 9 in the morning, close any open issues that have the stale label.",
    schedule: /^Every Mon\w* at 09:00/,
    expected: each([2, 5, 7], (issue) => `issues/${issue}/state`, "closed"),
  },
];
