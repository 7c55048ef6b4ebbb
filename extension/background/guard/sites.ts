import { webAddress } from "../fence.ts";

export function hostOf(address: string | undefined): string | undefined {
  return webAddress(address)?.hostname;
}

/** Guesses the registered domain, since extensions are not given the public suffix list. */
function siteOf(address: string): string {
  const host = URL.canParse(address) ? new URL(address).hostname : "";
  if (/^[\d.]+$/.test(host)) return host;
  const labels = /\.(ac|co|com|edu|gov|ne|net|or|org)\.[a-z]{2}$/.test(host) ? 3 : 2;
  return host.split(".").slice(-labels).join(".");
}

export function isThirdParty(address: string, page: string | undefined): boolean {
  return page !== undefined && hostOf(page) !== undefined && siteOf(address) !== siteOf(page);
}
