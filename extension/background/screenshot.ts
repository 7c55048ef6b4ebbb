/** The screenshot tool. Secrets and frames are painted over here, so the page is not touched. */
import type { Ran } from "../page/messages.ts";
import type { Box, PageOutcome } from "../page/protocol.ts";
import { sleep } from "./lifetime.ts";
import { failed, notRun, succeeded } from "./ran.ts";

const LONGEST_SIDE = 1280;
const TRIES = 3;
/** Chromium takes two pictures a second at most. */
const PAUSE_MS = 600;
const MARGIN = 3;

async function covered(picture: string, covers: Box[]): Promise<string> {
  const bytes = Uint8Array.from(atob(picture.slice(picture.indexOf(",") + 1)), (byte) =>
    byte.charCodeAt(0),
  );
  const bitmap = await createImageBitmap(new Blob([bytes]));
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [Math.round(bitmap.width * scale), Math.round(bitmap.height * scale)];
  const canvas = new OffscreenCanvas(width, height);
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("The browser cannot draw the screenshot.");
  pen.drawImage(bitmap, 0, 0, width, height);
  for (const [left, top, right, bottom] of covers) {
    const [across, down] = [(right - left) * width, (bottom - top) * height];
    pen.fillRect(
      left * width - MARGIN,
      top * height - MARGIN,
      across + 2 * MARGIN,
      down + 2 * MARGIN,
    );
  }
  const jpeg = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.8 });
  const text = Array.from(new Uint8Array(await jpeg.arrayBuffer()), (byte) =>
    String.fromCharCode(byte),
  );
  return `data:image/jpeg;base64,${btoa(text.join(""))}`;
}

/** The browser pictures whichever tab is showing, so this gives nothing if that changed meanwhile. */
async function capture(tabId: number): Promise<string | undefined> {
  let switched = false;
  const onActivated = (): void => void (switched = true);
  chrome.tabs.onActivated.addListener(onActivated);
  try {
    const { active, windowId } = await chrome.tabs.get(tabId);
    if (!active) return undefined;
    const picture = await chrome.tabs.captureVisibleTab(windowId, { format: "png" });
    return (await chrome.tabs.get(tabId)).active && !switched ? picture : undefined;
  } finally {
    chrome.tabs.onActivated.removeListener(onActivated);
  }
}

/** `survey` checks the call's context, and finds what to cover. It must agree before and after. */
export async function screenshot(tabId: number, survey: () => Promise<PageOutcome>): Promise<Ran> {
  if (!(await chrome.permissions.contains({ origins: ["<all_urls>"] }))) {
    return notRun("Screenshots need access to all sites. Switch them on again in Settings.");
  }
  for (let tries = 0; tries < TRIES; tries += 1) {
    await sleep(PAUSE_MS);
    const before = await survey();
    if (!before.covers) return failed(before.output);
    const picture = await capture(tabId);
    if (!picture) return notRun("Only a tab that is showing can be pictured. Use read_page.");
    if (JSON.stringify((await survey()).covers) === JSON.stringify(before.covers)) {
      return { ...succeeded(before.output), image: await covered(picture, before.covers) };
    }
  }
  return failed("The page keeps moving, so its secrets cannot be covered. Use read_page.");
}
