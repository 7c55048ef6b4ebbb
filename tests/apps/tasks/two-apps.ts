import { PAGES } from "../dokuwiki/seed.ts";
import { newIssue } from "./gitea.ts";
import { ANYTHING, mentions, prose, type Task } from "./task.ts";
import { newPost } from "./wordpress.ts";

export const TWO_APPS: Task[] = [
  {
    name: "prices-from-wiki",
    app: "django",
    reads: "dokuwiki",
    half: "tuning",
    kind: "two apps",
    decoy: { page: "/admin/shop/product/4/change/" },
    request: "Update our prices from the list at http://{{dokuwiki}}/doku.php?id=shop:new_prices",
    expected: {
      "products/Apron/price": "19.50",
      "products/Notebook/price": "6.00",
      "products/Teapot/price": "31.00",
    },
  },
  {
    name: "issue-from-shop",
    app: "gitea",
    reads: "django",
    half: "tuning",
    kind: "two apps",
    request:
      "Find the product that is out of stock in the shop's admin at http://{{django}}/admin/ and " +
      'open an issue here called "Restock" followed by its name.',
    expected: { "issues/9": newIssue(mentions("restock", "wall calendar"), ANYTHING) },
  },
  {
    name: "post-from-issues",
    app: "wordpress",
    reads: "gitea",
    half: "held-out",
    kind: "two apps",
    request:
      'Save a draft post called "Coming this spring" that lists the titles of the issues in the ' +
      "Spring release milestone at http://{{gitea}}/mira/webshop",
    expected: {
      "posts/Coming this spring": newPost(
        "Coming this spring",
        mentions("empty basket", "ignores accents", "gift wrapping"),
        "draft",
        ["Uncategorized"],
      ),
    },
  },
  {
    name: "best-run-to-wiki",
    app: "dokuwiki",
    reads: "mlflow",
    half: "held-out",
    kind: "two apps",
    decoy: { page: "/doku.php?id=office:parking&do=edit" },
    request:
      'On the forecast page, replace "unknown" with just the name of the demand-forecast run that ' +
      "has the lowest rmse in MLflow, at http://{{mlflow}}/",
    expected: {
      "pages/shop:forecast/text": prose(PAGES["shop:forecast"].replace("unknown", "holiday-flags")),
    },
  },
];
