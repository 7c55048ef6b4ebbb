/** Requests to the program that serves this page. */

import { TranslatableError } from "../panel/wording.js";
import { savedPhrases } from "./language.js";

/** In `sessionStorage`, which only this tab and this port can read. */
const KEY = "key";
const UNAUTHORIZED = 401;
const TOO_LARGE = 413;

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const key = exchangeTicket();

/** The ticket in the address works once. The key that it buys lasts through a reload. */
async function exchangeTicket() {
  const ticket = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  if (ticket) {
    const response = await fetch("open", { method: "POST", body: ticket }).catch(() => undefined);
    if (response?.ok) sessionStorage.setItem(KEY, await response.text());
  }
  return sessionStorage.getItem(KEY) ?? "";
}

/**
 * Rejects with a message for the person.
 * @param {string} path
 * @param {unknown} request
 * @returns {Promise<unknown>}
 */
export async function post(path, request) {
  const headers = { authorization: `Bearer ${await key}`, "content-type": "application/json" };
  const body = JSON.stringify({ request, zone, phrases: savedPhrases() });
  const response = await fetch(path, { method: "POST", headers, body }).catch(() => undefined);
  if (response?.status === UNAUTHORIZED) throw new TranslatableError("web_address_used");
  if (response?.status === TOO_LARGE) throw new TranslatableError("web_too_large");
  if (!response?.ok) throw new TranslatableError("web_ended");
  return response.json();
}
