/** The versions of Pi whose tools this extension knows. Another may open a different file from the one that was judged. */
import { VERSION } from "@earendil-works/pi-coding-agent";

const KNOWN = ["1.10", "1.11"];

export function requireKnownPi(): void {
  if (KNOWN.some((minor) => VERSION.startsWith(`${minor}.`))) return;
  throw new Error(
    `Plan mode needs Pi ${KNOWN.join(" or ")}, and this is Pi ${VERSION}. Update this extension, or run: ` +
      `npm install -g @earendil-works/pi-coding-agent@${KNOWN.at(-1)}`,
  );
}
