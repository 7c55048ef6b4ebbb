/** Where journals are kept, and the store that keeps them only in memory. */
import { StoreError } from "../errors.ts";
import type { JournalHead } from "./types.ts";

export interface Stored {
  workspace: string;
  entries: string[];
  head: JournalHead;
}

/** The sole right to add to one session's journal. */
export interface Journal {
  /** It returns only once the entries are kept. */
  append(entries: string[], head: JournalHead, workspace: string): void;
  release(): void;
}

export interface Store {
  create(id: string): Journal;
  /** It takes no lock. */
  read(id: string): Stored;
  open(id: string): { stored: Stored; journal: Journal };
}

/** A session whose component was stopped can be opened again from it, until the process ends. */
export class MemoryStore implements Store {
  readonly #sessions = new Map<string, Stored>();

  create(id: string): Journal {
    return {
      append: (added, head, workspace) => {
        const entries = this.#sessions.get(id)?.entries ?? [];
        for (const entry of added) entries.push(entry);
        this.#sessions.set(id, { workspace, entries, head });
      },
      release: () => undefined,
    };
  }

  read(id: string): Stored {
    const stored = this.#sessions.get(id);
    if (!stored) throw new StoreError(`There is no session ${id}.`);
    return stored;
  }

  open(id: string): { stored: Stored; journal: Journal } {
    return { stored: this.read(id), journal: this.create(id) };
  }
}
