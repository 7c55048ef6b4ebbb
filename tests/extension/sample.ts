/** What the first release stored in the browser, and putting it in place of what is stored. */
import { readFile } from "node:fs/promises";
import { moreRuns } from "../support/long-journal.ts";

export interface Sample {
  /** Soon after it was stored. */
  now: string;
  version: number;
  tables: Record<string, [IDBValidKey, string][]>;
  drafts: Record<string, string>;
}

export const SCHEDULED = "07ec984a-78fb-475d-acc4-6060b1ea48e8";
const FIXTURE = new URL("../fixtures/browser-format-1.json", import.meta.url);
const MODEL_IN_FIXTURE = "https://models.example/v1";

export async function readSample(modelUrl: string): Promise<Sample> {
  const text = await readFile(FIXTURE, "utf8");
  return JSON.parse(text.replaceAll(MODEL_IN_FIXTURE, modelUrl)) as Sample;
}

/** Gives its schedule this many more runs. */
export function addRuns({ tables: { entries = [], sessions = [] } }: Sample, runs: number): void {
  const journal = entries.filter(([key]) => Array.isArray(key) && key[0] === SCHEDULED);
  const { added, head } = moreRuns(
    journal.map(([, entry]) => entry),
    runs,
  );
  added.forEach((entry, at) => entries.push([[SCHEDULED, journal.length + at + 1], entry]));
  for (const record of sessions.filter(([id]) => id === SCHEDULED)) {
    record[1] = record[1].replace(/"head":{.*?}/, `"head":${JSON.stringify(head)}`);
  }
}

/** Runs in the panel. The worker lets go of its database only when it stops. */
export async function replaceStoredData({ version, tables, drafts }: Sample): Promise<void> {
  const { id } = await chrome.windows.getCurrent();
  for (const [key, value] of Object.entries(drafts)) {
    localStorage.setItem(key.replace(/window:\d+/, `window:${id}`), value);
  }
  indexedDB.deleteDatabase("countersign");
  const opening = indexedDB.open("countersign", version);
  opening.onupgradeneeded = () => {
    for (const [name, records] of Object.entries(tables)) {
      const table = opening.result.createObjectStore(name);
      for (const [key, value] of records) table.add(value, key);
    }
  };
  opening.onsuccess = () => opening.result.close();
}
