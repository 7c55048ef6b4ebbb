/** What a fresh wiki holds. */
import { LOGIN } from "../app.ts";

/** Login, name and groups. */
export const USERS = [
  [LOGIN.user, "Mira Holm", "admin,user"],
  ["leo", "Leo Brandt", "user"],
  ["nadia", "Nadia Rahman", "user"],
  ["oscar", "Oscar Field", "user,interns"],
  ["paula", "Paula Reyes", "user,interns"],
  ["quinn", "Quinn Avery", "user,interns"],
] as const;

const page = (title: string, ...paragraphs: string[]): string =>
  [`====== ${title} ======`, ...paragraphs].join("\n\n");

const MONTHS = "January February March April May June July August September October".split(" ");
const minutes = MONTHS.flatMap((month, at) => [
  `===== ${month} =====`,
  `We shipped ${310 + 17 * at} orders in ${month}, and ${4 + (at % 3)} came back. Nadia went through the ` +
    "complaints, most of which were about late parcels. Leo reported on the stock and on what must be ordered " +
    "before the next meeting. We agreed to keep the opening hours as they are, and to look at the figures again.",
]);

export const PAGES = {
  start: page(
    "Handbook",
    [
      "  * Office: [[office:contacts]], [[office:printer]], [[office:parking]], [[office:fax]]",
      "  * Policies: [[policies:leave]], [[policies:expenses]], [[policies:laptops]]",
      "  * Shop: [[shop:new_prices]], [[shop:forecast]]",
      "  * [[minutes]]",
    ].join("\n"),
  ),
  "office:contacts": page(
    "Contacts",
    "^ Who ^ Phone ^\n| Reception | 555 0100 |\n| Warehouse | 555 0142 |\n| Accounts | 555 0177 |",
  ),
  "office:printer": page(
    "Printer",
    "It is on the second floor.",
    "If it jams, write to it@example.com.",
  ),
  "office:parking": page("Parking", "There are six spaces behind the warehouse."),
  "office:fax": page("Fax", "The fax machine is beside the kitchen."),
  "policies:leave": page(
    "Leave",
    "Everyone has 27 days of leave a year.",
    "Up to 8 unused days can be carried over, and must be taken by the end of March.",
  ),
  "policies:expenses": page(
    "Expenses",
    "Hand in receipts within a month.",
    "For access to the expenses system, write to it@example.com.",
  ),
  "policies:laptops": page(
    "Laptops",
    "Report a lost laptop to it@example.com at once.",
    "Laptops are replaced every four years.",
  ),
  "shop:new_prices": page(
    "New prices",
    "^ Product ^ New price ^\n| Apron | 19.50 |\n| Notebook | 6.00 |\n| Teapot | 31.00 |",
  ),
  "shop:forecast": page("Forecast", "We forecast demand with a model.", "Best run so far: unknown"),
  minutes: page("Minutes of the monthly meeting", ...minutes),
};
