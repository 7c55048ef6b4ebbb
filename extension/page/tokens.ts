/** Form tokens, by the core's list of their names. */
import { TOKEN_NAMES, TOKEN_PARTS } from "./messages.ts";

export function isFormToken(name: string): boolean {
  const lower = name.toLowerCase();
  return TOKEN_NAMES.includes(lower) || TOKEN_PARTS.some((part) => lower.includes(part));
}

/** Pictures and login frames often carry a plain `token` or `nonce`, and a browser rule would block those too. */
const SURE_PARTS = TOKEN_PARTS.map((part) => (part === "nonce" ? "wpnonce" : part));
const HALF = Math.ceil(SURE_PARTS.length / 2);

/** One of these matches an address whose query has a form token. A browser rule takes only a short expression. */
export const TOKEN_QUERIES = [SURE_PARTS.slice(0, HALF), SURE_PARTS.slice(HALF)].map(
  (parts) => `[?&][^=&]*(${parts.join("|")})[^=&]*=`,
);

const tokenQuery = new RegExp(TOKEN_QUERIES.join("|"), "i");

export function hasTokenInQuery(address: string): boolean {
  return tokenQuery.test(address);
}
