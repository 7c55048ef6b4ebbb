/** The order of calls that arrive together, as a model's parallel calls do. */
import { AsyncLocalStorage } from "node:async_hooks";

/** Runs one piece of work at a time, in the order of arrival. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  add<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.#last.then(work);
    this.#last = result.catch(() => undefined);
    return result;
  }
}

/** The lane of the calls that a running tool makes. In their caller's lane they could wait for their caller. */
const nested = new AsyncLocalStorage<Lane>();

export class Lane {
  readonly #queue = new Queue();
  readonly #running = new Set<Promise<unknown>>();

  /** This one, unless the caller is a tool. */
  get current(): Lane {
    return nested.getStore() ?? this;
  }

  /** Calls are admitted in order, and then run side by side. */
  async together<A, T>(admit: () => Promise<A>, run: (admitted: A) => Promise<T>): Promise<T> {
    const { result } = await this.#queue.add(async () => {
      const admitted = await admit();
      const result = nested.run(new Lane(), () => run(admitted));
      const ended: Promise<unknown> = result
        .catch(() => undefined)
        .then(() => this.#running.delete(ended));
      this.#running.add(ended);
      return { result };
    });
    return result;
  }

  /** It starts when all earlier calls have ended, so a step is never reported done ahead of its work. */
  alone<T>(work: () => Promise<T>): Promise<T> {
    return this.#queue.add(async () => {
      await Promise.all(this.#running);
      return nested.run(new Lane(), work);
    });
  }
}
