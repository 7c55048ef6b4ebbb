/** Journals on disk: a folder for each plan, which one Pi at a time may write to. */
import * as fs from "node:fs";
import { join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { type JournalHead, messageOf } from "./component.ts";

const FORMAT = 1;
/** With its start time, since a later process can get the same id. */
const THIS_PROCESS = `${process.pid} ${performance.timeOrigin}`;

interface Summary {
  format: number;
  workspace: string;
  entries: number;
  hash: string;
}

export interface Stored {
  workspace: string;
  entries: string[];
  head: JournalHead;
  /** The length of the whole lines. */
  bytes: number;
}

const store = (): string => join(getAgentDir(), "countersign");

export function folderOf(id: string): string {
  if (!/^[\w-]+$/.test(id)) throw new Error(`${JSON.stringify(id)} is not the id of a plan.`);
  return join(store(), id);
}

/** Newest first. */
export function storedIds(): string[] {
  if (!fs.existsSync(store())) return [];
  const found = fs.readdirSync(store(), { withFileTypes: true }).filter((it) => it.isDirectory());
  return found
    .map(({ name }) => ({ name, at: fs.statSync(join(store(), name)).mtimeMs }))
    .sort((a, b) => b.at - a.at)
    .map(({ name }) => name);
}

function readSummary(id: string): Summary {
  const file = join(folderOf(id), "session.json");
  let summary: Partial<Summary> | null;
  try {
    summary = JSON.parse(fs.readFileSync(file, "utf8")) as Partial<Summary> | null;
  } catch (error) {
    throw new Error(`${file} cannot be read: ${messageOf(error)}`, { cause: error });
  }
  const { format, workspace, entries, hash } = summary ?? {};
  if (format !== undefined && format > FORMAT) {
    throw new Error(`${file} is from a newer Countersign. Update the extension.`);
  }
  const isWhole = typeof workspace === "string" && typeof hash === "string";
  if (format !== FORMAT || !isWhole || entries === undefined || !Number.isInteger(entries)) {
    throw new Error(`${file} is damaged.`);
  }
  return { format, workspace, entries, hash };
}

export const workspaceOf = (id: string): string => readSummary(id).workspace;

/** A last line with no end was torn by a crash, and nothing was done on it. */
export function readStored(id: string): Stored {
  const { workspace, entries, hash } = readSummary(id);
  const journal = fs.readFileSync(join(folderOf(id), "journal.jsonl"));
  const bytes = journal.lastIndexOf("\n") + 1;
  const lines = journal.toString("utf8", 0, bytes).split("\n").slice(0, -1);
  return { workspace, entries: lines, head: { entries: BigInt(entries), hash }, bytes };
}

function isAlive(holder: string): boolean {
  const pid = Number.parseInt(holder);
  if (pid === process.pid) return holder === THIS_PROCESS;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** The right to add to one plan's journal. */
export class Journal {
  readonly #folder: string;
  #bytes = 0;

  constructor(id: string) {
    this.#folder = folderOf(id);
    const lock = join(this.#folder, "lock");
    if (fs.existsSync(lock)) {
      const holder = fs.readFileSync(lock, "utf8");
      if (isAlive(holder)) {
        const where = `another Pi (process ${Number.parseInt(holder)})`;
        throw new Error(
          `It is open in ${where}. Leave it there, or if that is no Pi, delete ${lock}.`,
        );
      }
      fs.rmSync(lock);
    }
    fs.writeFileSync(lock, THIS_PROCESS, { flag: "wx", mode: 0o600 });
  }

  static create(id: string): Journal {
    fs.mkdirSync(folderOf(id), { recursive: true, mode: 0o700 });
    fs.writeFileSync(join(folderOf(id), "journal.jsonl"), "", { flag: "wx", mode: 0o600 });
    return new Journal(id);
  }

  /** Call it once the stored entries have been verified. */
  continueAfter(stored: Stored): void {
    fs.truncateSync(join(this.#folder, "journal.jsonl"), stored.bytes);
    this.#bytes = stored.bytes;
  }

  append(entries: string[], head: JournalHead, workspace: string): void {
    const journal = join(this.#folder, "journal.jsonl");
    if (fs.statSync(journal).size !== this.#bytes) {
      throw new Error(`Something else has written to ${journal}.`);
    }
    const lines = Buffer.from(entries.map((entry) => `${entry}\n`).join(""));
    fs.appendFileSync(journal, lines, { flush: true });
    this.#bytes += lines.length;

    const summary: Summary = { format: FORMAT, workspace, ...head, entries: Number(head.entries) };
    const draft = join(this.#folder, "session.json.new");
    fs.writeFileSync(draft, JSON.stringify(summary), { mode: 0o600, flush: true });
    fs.renameSync(draft, join(this.#folder, "session.json"));
  }

  release(): void {
    fs.rmSync(join(this.#folder, "lock"), { force: true });
  }
}
