/** Journals on disk: a folder for each session, which one process at a time may write to. */
import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { messageOf, StoreError } from "../errors.ts";
import { lock } from "./lock.ts";
import type { Journal, Store, Stored } from "./store.ts";
import type { JournalHead } from "./types.ts";

const FORMAT = 1;
const JOURNAL = "journal.jsonl";
const SUMMARY = "session.json";

/** Kept apart from the journal, so that one that was cut short is noticed. */
interface Summary {
  format: number;
  workspace: string;
  entries: number;
  hash: string;
}

function readSummary(folder: string): Summary {
  const file = join(folder, SUMMARY);
  let summary: Partial<Summary> | null;
  try {
    summary = JSON.parse(fs.readFileSync(file, "utf8")) as Partial<Summary> | null;
  } catch (cause) {
    throw new StoreError(`${file} cannot be read: ${messageOf(cause)}`, { cause });
  }
  const { format, workspace, entries, hash } = summary ?? {};
  if (format !== undefined && format > FORMAT) {
    throw new StoreError(`${file} is from a newer Countersign. Update this one.`);
  }
  const isWhole = typeof workspace === "string" && typeof hash === "string";
  const isCount = entries !== undefined && Number.isSafeInteger(entries) && entries >= 0;
  if (format !== FORMAT || !isWhole || !isCount) throw new StoreError(`${file} is damaged.`);
  return { format, workspace, entries, hash };
}

/** A new name in a folder is lost in a power cut unless the folder is flushed too. Windows cannot open one. */
function flushFolder(folder: string): void {
  if (process.platform === "win32") return;
  const descriptor = fs.openSync(folder, "r");
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

class FolderJournal implements Journal {
  readonly release: () => void;
  readonly #folder: string;
  #size = 0;
  /** The length of the whole lines. It is less than the size only after a crash. */
  #wholeBytes = 0;

  constructor(folder: string) {
    this.#folder = folder;
    this.release = lock(join(folder, "lock"));
  }

  continueAfter(size: number, wholeBytes: number): void {
    [this.#size, this.#wholeBytes] = [size, wholeBytes];
  }

  append(entries: string[], head: JournalHead, workspace: string): void {
    const journal = join(this.#folder, JOURNAL);
    if (fs.statSync(journal).size !== this.#size) {
      throw new StoreError(`Something else has written to ${journal}.`);
    }
    // Only now, so that a journal which fails to verify is left as it was found.
    if (this.#wholeBytes < this.#size) fs.truncateSync(journal, this.#wholeBytes);
    const isFirst = this.#wholeBytes === 0;
    const lines = Buffer.from(entries.map((entry) => `${entry}\n`).join(""));
    fs.appendFileSync(journal, lines, { flush: true });
    this.#size = this.#wholeBytes += lines.length;

    const summary: Summary = { format: FORMAT, workspace, ...head, entries: Number(head.entries) };
    const draft = join(this.#folder, `${SUMMARY}.new`);
    fs.writeFileSync(draft, JSON.stringify(summary), { mode: 0o600, flush: true });
    fs.renameSync(draft, join(this.#folder, SUMMARY));
    // Later on, losing the rename leaves an older head, which the journal still contains.
    if (isFirst) [this.#folder, dirname(this.#folder)].forEach(flushFolder);
  }
}

export class FolderStore implements Store {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = resolve(folder);
  }

  /** Newest first. */
  ids(): string[] {
    if (!fs.existsSync(this.folder)) return [];
    return fs
      .readdirSync(this.folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => ({ name, at: fs.statSync(join(this.folder, name)).mtimeMs }))
      .sort((a, b) => b.at - a.at)
      .map(({ name }) => name);
  }

  workspaceOf(id: string): string {
    return readSummary(this.#existing(id)).workspace;
  }

  /** A last line with no end was torn by a crash, and nothing was done on it. */
  read(id: string): Stored & { size: number; wholeBytes: number } {
    const folder = this.#existing(id);
    const { workspace, entries: count, hash } = readSummary(folder);
    const journal = fs.readFileSync(join(folder, JOURNAL));
    const wholeBytes = journal.lastIndexOf("\n") + 1;
    const entries = journal.toString("utf8", 0, wholeBytes).split("\n").slice(0, -1);
    const head = { entries: BigInt(count), hash };
    return { workspace, entries, head, size: journal.length, wholeBytes };
  }

  create(id: string): Journal {
    const folder = this.#folderOf(id);
    try {
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
      fs.writeFileSync(join(folder, JOURNAL), "", { flag: "wx", mode: 0o600 });
      return new FolderJournal(folder);
    } catch (cause) {
      throw new StoreError(`No journal can be made in ${this.folder}: ${messageOf(cause)}`, {
        cause,
      });
    }
  }

  open(id: string): { stored: Stored; journal: Journal } {
    const journal = new FolderJournal(this.#existing(id));
    try {
      const stored = this.read(id);
      journal.continueAfter(stored.size, stored.wholeBytes);
      return { stored, journal };
    } catch (error) {
      journal.release();
      throw error;
    }
  }

  #folderOf(id: string): string {
    if (/^[\w-]+$/.test(id)) return join(this.folder, id);
    throw new StoreError(`${JSON.stringify(id)} is not the id of a session.`);
  }

  #existing(id: string): string {
    const folder = this.#folderOf(id);
    if (!fs.existsSync(folder))
      throw new StoreError(`There is no session ${id} in ${this.folder}.`);
    return folder;
  }
}
