/** The values of password and card fields never leave the page. The core finds secrets in other text. */
import { computeAccessibleName } from "dom-accessibility-api";
import { frameAddress } from "./frames.ts";
import { isTextField } from "./roles.ts";
import { elementsIn, squeeze } from "./tree.ts";
import { soundsSecret } from "./words.ts";

export const MASK = "••••••••";

const SECRET_AUTOCOMPLETE = /\b(cc-(number|csc|exp)|(current|new)-password|one-time-code)\b/i;
/** A shorter value, such as a security code, would also match prices and counts. */
const SHORTEST_ECHO = 6;

/** A "show password" switch changes a field's type, so a field once secret stays secret. */
const known = new WeakSet<Element>();
/** What the agent typed stays secret after its field is gone. */
const typed = new Set<string>();

export function keepSecret(text: string): void {
  typed.add(squeeze(text));
}

const spaced = (name: string): string => name.replace(/([a-z])([A-Z])/g, "$1 $2");

export function isSecret(element: Element): boolean {
  if (known.has(element)) return true;
  if (!isTextField(element) && !(element instanceof HTMLSelectElement)) return false;
  const hints = ["name", "id", "placeholder"].map((name) =>
    spaced(element.getAttribute(name) ?? ""),
  );
  const secret =
    element.matches("input[type=password]") ||
    SECRET_AUTOCOMPLETE.test(element.getAttribute("autocomplete") ?? "") ||
    [...hints, computeAccessibleName(element)].some(soundsSecret);
  if (secret) known.add(element);
  return secret;
}

/** The values of the secret fields under `root`. */
export function secretsIn(root?: Element): string[] {
  return elementsIn(root)
    .filter(isSecret)
    .map((field) => squeeze("value" in field ? String(field.value) : (field.textContent ?? "")))
    .filter((value) => value !== "");
}

export function mask(text: string, secrets: string[]): string {
  const longestFirst = secrets.toSorted((a, b) => b.length - a.length);
  return longestFirst.reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
}

/** Masks a secret wherever the page repeats it, as a card preview does. */
export function echoMasker(): (text: string) => string {
  const secrets = [...secretsIn(), ...typed].filter((secret) => secret.length >= SHORTEST_ECHO);
  return (text) => mask(text, secrets);
}

/** A form that is sent by GET puts its secrets in the address. */
export function masked(address: string): string {
  if (!URL.canParse(address)) return address;
  const url = new URL(address);
  url.search = url.search.replace(/([^?&=]+)=([^&]+)/g, (pair, name: string) => {
    const [[label = ""] = []] = new URLSearchParams(pair);
    return soundsSecret(spaced(label)) ? `${name}=masked` : pair;
  });
  return url.search === new URL(address).search ? address : url.href;
}

/** This frame's address. */
export function address(): string {
  return masked(frameAddress());
}
