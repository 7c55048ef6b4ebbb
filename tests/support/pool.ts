/** Starting a browser is slow, so the tests of a process take turns with one. */
import assert from "node:assert/strict";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import type { BrowserName } from "./browser.ts";
import { Chromium } from "./chromium.ts";
import { downloadsOf, withOwnDownloads } from "./downloads.ts";
import { Firefox } from "./firefox.ts";
import { lean } from "./lean.ts";
import type { Profile } from "./profile.ts";

interface Seat {
  name: BrowserName;
  folder: string;
  free: boolean;
}

const seats = new Map<Profile, Seat>();

async function launch(seat: Seat): Promise<Profile> {
  const options = lean(await withOwnDownloads(seat.name, seat.folder));
  const profile = await (seat.name === "firefox" ? Firefox : Chromium).launch(options);
  seats.set(profile, seat);
  return profile;
}

function seatOf(profile: Profile): Seat {
  return seats.get(profile) ?? assert.fail("This browser was not borrowed");
}

export function downloadsFolder(profile: Profile): string {
  return downloadsOf(seatOf(profile).folder);
}

/** A browser with one blank tab and no extension. */
export async function borrow(name: BrowserName): Promise<Profile> {
  for (const [profile, seat] of seats) {
    if (seat.free && seat.name === name && profile.browser.connected) {
      seat.free = false;
      return profile;
    }
  }
  const folder = await mkdtemp(join(tmpdir(), "countersign-profile-"));
  return launch({ name, folder, free: false });
}

/** If this fails, the browser is never lent again. */
export async function giveBack(profile: Profile): Promise<void> {
  await profile.uninstall();
  const used = await profile.browser.pages();
  await profile.browser.newPage();
  await Promise.all(used.filter((page) => !page.isClosed()).map((page) => page.close()));
  await profile.browser.deleteCookie(...(await profile.browser.cookies()));
  seatOf(profile).free = true;
}

export async function restart(profile: Profile, whileClosed?: () => Promise<void>) {
  await profile.quit();
  await whileClosed?.();
  return launch(seatOf(profile));
}

after(async () => {
  for (const { browser } of seats.keys()) if (browser.connected) await browser.close();
  for (const { folder } of seats.values())
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
});
