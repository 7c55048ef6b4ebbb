/** The download tool. The file goes to the person's downloads folder, and the run never reads it. */
import type { Ran } from "../page/messages.ts";
import type { Sequel } from "../page/protocol.ts";
import { type Place, webAddress } from "./fence.ts";
import { isWithin } from "./guard/judge.ts";
import { sleep } from "./lifetime.ts";
import { failed, succeeded } from "./ran.ts";

const POLL_MS = 100;
const BEGIN_MS = 10_000;
const FINISH_MS = 60_000;

type Link = NonNullable<Sequel["saves"]>;
type Item = chrome.downloads.DownloadItem;

/** A file that a page made itself has the address `blob:` and then the page's own. */
const sourceOf = (address: string): string => address.replace(/^blob:/, "");

function outside({ origin }: URL): Ran {
  return failed(`The file is at ${origin}, outside the plan's sites, so it was not kept.`);
}

async function discard(id: number): Promise<void> {
  await chrome.downloads.cancel(id).catch(() => undefined);
  await chrome.downloads.removeFile(id).catch(() => undefined);
}

async function finished(id: number, places: Place[]): Promise<Ran> {
  for (
    const deadline = performance.now() + FINISH_MS;
    performance.now() < deadline;
    await sleep(POLL_MS)
  ) {
    const [item] = await chrome.downloads.search({ id });
    if (!item) return failed("The download was removed.");
    const source = webAddress(sourceOf(item.finalUrl || item.url));
    if (source && !isWithin(places, source.href)) {
      await discard(id);
      return outside(source);
    }
    if (item.state === "interrupted") return failed(`The download failed: ${item.error}.`);
    if (item.state === "complete") {
      const name = JSON.stringify(item.filename.split(/[\\/]/).at(-1));
      return succeeded(`Saved ${name} (${item.bytesReceived} bytes) in the downloads folder.`);
    }
  }
  return { outcome: "unknown", output: "The download has begun, and has yet to finish." };
}

async function save(url: string, name: string, places: Place[]): Promise<Ran> {
  const filename = name.replace(/[\\/:*?"<>|\p{C}]/gu, "_").replace(/^[.\s]+|[.\s]+$/g, "");
  const options = { url, saveAs: false, ...(filename === "" ? {} : { filename }) };
  return finished(await chrome.downloads.download(options), places);
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function nameOf({ headers, url }: Response, suggested: string): string {
  const header = headers.get("content-disposition") ?? "";
  const [, encoded] = /filename\*=utf-8'[^']*'([^;]+)/i.exec(header) ?? [];
  const [, quoted, bare] = /filename=(?:"([^"]*)"|([^;]+))/i.exec(header) ?? [];
  const last = new URL(url).pathname.split("/").at(-1) ?? "";
  return decoded(encoded ?? "") || quoted || bare || suggested || decoded(last) || "download";
}

/** Firefox's downloads ignore the name that a server gives, and do not tell of a redirect. */
async function fetchAndSave({ url, name }: Link, places: Place[]): Promise<Ran> {
  let file: { blob: Blob; name: string };
  try {
    const signal = AbortSignal.timeout(FINISH_MS);
    const response = await fetch(url, { credentials: "include", signal });
    if (!isWithin(places, response.url)) {
      await response.body?.cancel();
      return outside(new URL(response.url));
    }
    if (!response.ok) return failed(`The download failed: HTTP ${response.status}.`);
    file = { blob: await response.blob(), name: nameOf(response, name) };
  } catch {
    const causes = "took over a minute, broke off, or led to a site that Countersign may not reach";
    return failed(`The download failed: it ${causes}.`);
  }
  const address = URL.createObjectURL(file.blob);
  return save(address, file.name, places).finally(() => URL.revokeObjectURL(address));
}

export function saveLink(link: Link, places: Place[]): Promise<Ran> {
  const inFirefox = location.protocol === "moz-extension:";
  return inFirefox ? fetchAndSave(link, places) : save(link.url, link.name, places);
}

/** Runs `press`, and follows the download that it starts. The person's own downloads are ignored. */
export async function saveFrom(press: () => Promise<Ran>, places: Place[]): Promise<Ran> {
  let id: number | undefined;
  const onCreated = (item: Item): void => {
    const sources = [sourceOf(item.url), item.referrer];
    if (sources.some((source) => isWithin(places, source))) id ??= item.id;
  };
  chrome.downloads.onCreated.addListener(onCreated);
  try {
    const ran = await press();
    if (ran.outcome !== "succeeded") return ran;
    const deadline = performance.now() + BEGIN_MS;
    while (id === undefined && performance.now() < deadline) await sleep(POLL_MS);
    if (id !== undefined) return { ...ran, ...(await finished(id, places)) };
    const hint = "The browser may be asking whether this site may download files.";
    return { ...ran, ...failed(`${ran.output} No download was seen to begin. ${hint}`) };
  } finally {
    chrome.downloads.onCreated.removeListener(onCreated);
  }
}
