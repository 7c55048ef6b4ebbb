/** The component's view with plain numbers, so that `JSON.stringify` can write it. */
import type * as wit from "./host/types.ts";

type Plain<T> = T extends bigint
  ? number
  : T extends object
    ? { [Key in keyof T]: Plain<T[Key]> }
    : T;

/** A whole session, as `review.wit` describes it. Its text is untrusted, so escape it for a web page. */
export type View = Plain<wit.View>;
export type Card = Plain<wit.Card>;
export type Report = Plain<wit.Report>;

export function plainView(view: wit.View): View {
  const json = JSON.stringify(view, (_, value: unknown) =>
    typeof value === "bigint" ? Number(value) : value,
  );
  return JSON.parse(json) as View;
}
