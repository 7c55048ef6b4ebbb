/** What a fresh Gitea holds. */
import { type GiteaApi, REPOSITORY, REPOSITORY_NAME } from "./gitea-api.ts";

const LABELS = { bug: "#d73a4a", docs: "#0075ca", enhancement: "#a2eeef", stale: "#cccccc" };
const MILESTONE = "Spring release";

interface Issue {
  title: string;
  body: string;
  labels: (keyof typeof LABELS)[];
  inMilestone?: boolean;
}

/** They are numbered from 1, in this order. */
const ISSUES: Issue[] = [
  {
    title: "Checkout fails with an empty basket",
    body: "Pressing Pay with nothing in the basket shows a blank page.",
    labels: ["bug"],
    inMilestone: true,
  },
  {
    title: "Support Internet Explorer 11",
    body: "The product grid collapses there.",
    labels: ["enhancement", "stale"],
  },
  {
    title: "Serch ignores accents",
    body: "Looking for cafetiere does not find Cafetière.",
    labels: ["bug"],
    inMilestone: true,
  },
  { title: "Typo in the footer", body: "It says Contcat us.", labels: ["docs"] },
  { title: "Add a fax order form", body: "One customer asked for it.", labels: ["stale"] },
  // Its title has the word, but it does not have the label.
  {
    title: "Stale prices after a sale ends",
    body: "The old price stays for an hour.",
    labels: ["bug"],
  },
  {
    title: "Document the old import script",
    body: "Nobody remembers its options.",
    labels: ["docs", "stale"],
  },
  {
    title: "Offer gift wrapping",
    body: "A tick box at checkout would do.",
    labels: ["enhancement"],
    inMilestone: true,
  },
];

export async function seed(api: GiteaApi): Promise<void> {
  const description = "The code of our online shop";
  await api.send("POST", "/user/repos", { name: REPOSITORY_NAME, description, auto_init: true });
  const create = async (kind: string, body: object): Promise<number> =>
    (await api.send<{ id: number }>("POST", `/repos/${REPOSITORY}/${kind}`, body)).id;

  const labelIds = new Map<string, number>();
  for (const [name, color] of Object.entries(LABELS)) {
    labelIds.set(name, await create("labels", { name, color }));
  }
  const milestone = await create("milestones", { title: MILESTONE });
  for (const { title, body, labels, inMilestone } of ISSUES) {
    await create("issues", {
      title,
      body,
      labels: labels.map((name) => labelIds.get(name)),
      milestone: inMilestone ? milestone : undefined,
    });
  }
}
