/** One of the component's sessions, tied to its journal so that no answer comes before its entry is stored. */
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { ComponentError, CountersignError, messageOf, StoreError } from "../errors.ts";
import { Component, type Limits } from "./component.ts";
import { digest } from "./paths.ts";
import type { Journal, Store } from "./store.ts";
import type * as wit from "./types.ts";

export interface Surroundings {
  store: Store;
  environment: wit.Environment & { workspace: string };
  /** The host runs every command in a sandbox, or not at all. */
  isConfined?: boolean;
  limits?: Limits;
}

/** What a call to one of Countersign's own tools may need of the host. */
export interface Helper {
  /** Gives the person their chance to act. With no one there, it returns at once. */
  askPerson(): Promise<unknown>;
  /** Makes a call that the gate has allowed already. */
  runCheck(call: wit.Call): Promise<wit.Ran>;
}

type Unstored = [entries: string[], head: wit.JournalHead];

export class OpenSession {
  readonly id: string;
  readonly isConfined: boolean;
  /** Each session has its own, so that one which is stopped takes no other with it. */
  readonly #component: Component;
  readonly #session: wit.Session;
  readonly #toolkit: wit.Toolkit;
  readonly #store: Store;
  readonly #journal: Journal;
  #environment: Surroundings["environment"];
  #isClosed = false;

  private constructor(
    component: Component,
    session: wit.Session,
    journalOf: (id: string) => Journal,
    { store, environment, isConfined = false }: Surroundings,
  ) {
    // With no time zone, the model cannot propose a schedule.
    [this.id, this.#toolkit] = component.run(({ tooling }) => [
      session.id(),
      new tooling.Toolkit(undefined),
    ]);
    this.isConfined = isConfined;
    this.#component = component;
    this.#session = session;
    this.#environment = environment;
    this.#store = store;
    this.#journal = journalOf(this.id);
    this.#storeEntries();
  }

  /** `request` is what the person asked for, in their own words. */
  static start(request: string, where: Surroundings, id?: string): OpenSession {
    const { store, environment, isConfined = false, limits } = where;
    const opening = { id, request: request.toWellFormed(), mode: "act" as const };
    const component = new Component(limits);
    const session = component.run(({ sessions }) =>
      sessions.Session.startWith(opening, environment, isConfined, undefined),
    );
    return new OpenSession(component, session, (id) => store.create(id), where);
  }

  /** A run comes back paused, and a call that was under way is unknown. */
  static open(id: string, where: Surroundings): OpenSession {
    const { store, environment, isConfined = false, limits } = where;
    let opened: ReturnType<Store["open"]> | undefined;
    try {
      const { stored, journal } = (opened = store.open(id));
      const component = new Component(limits);
      const session = component.run(({ sessions }) =>
        sessions.Session.openWith(stored.entries, stored.head, environment, "process", isConfined),
      );
      return new OpenSession(component, session, () => journal, where);
    } catch (cause) {
      opened?.journal.release();
      const Kind = cause instanceof ComponentError ? ComponentError : StoreError;
      throw new Kind(`The session ${id} cannot be opened. ${messageOf(cause)}`, { cause });
    }
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  get environment(): Surroundings["environment"] {
    return this.#environment;
  }

  /**
   * Any function of `wit/`. Its entries are stored before this returns. If the component is stopped or the write fails,
   * memory and disk may differ, so the session is closed and must be opened again.
   */
  use<T>(work: (session: wit.Session, core: wit.Core) => T): T {
    if (this.#isClosed)
      throw new CountersignError(`The session ${this.id} is no longer open here.`);
    let unstored: Unstored | undefined;
    try {
      return this.#component.run((core) => {
        const result = work(this.#session, core);
        // In the same run, since each one starts a thread to time it.
        unstored = this.#takeEntries();
        return result;
      });
    } finally {
      this.#storeEntries(unstored);
    }
  }

  #takeEntries(): Unstored {
    return [this.#session.takeEntries(), this.#session.head()];
  }

  #storeEntries(taken?: Unstored): void {
    try {
      const [entries, head] = taken ?? this.#component.run(() => this.#takeEntries());
      if (entries.length > 0) this.#journal.append(entries, head, this.#environment.workspace);
    } catch (cause) {
      this.close();
      const Kind = cause instanceof ComponentError ? ComponentError : StoreError;
      const message = "Countersign could not record this, so it is refused and any run is paused";
      throw new Kind(`${message}. ${messageOf(cause)}`, { cause });
    }
  }

  phase(): wit.Phase {
    return this.use((session) => session.phase());
  }

  waitsFor(): wit.WaitsFor {
    return this.use((session) => session.waitsFor());
  }

  /** Whether it has ended, or has failed and goes on only if the person takes it up again. */
  isOver(): boolean {
    const waitsFor = this.waitsFor();
    return waitsFor === "retry" || waitsFor === "nothing";
  }

  view(): wit.View {
    return this.use((session) => session.view());
  }

  tableView(): wit.TableView {
    return this.use((session) => session.tableView());
  }

  /** What to offer in every request: the host's tools with `ledger_row`, and Countersign's own. No phase changes them. */
  tools(): { host: wit.Definition[]; own: wit.Definition[] } {
    const [own, all] = this.use((session) => [
      this.#toolkit.definitions(this.#environment.tools),
      this.#toolkit.tools(session),
    ]);
    const isOwn = ({ name }: wit.Definition): boolean => own.some((tool) => tool.name === name);
    return { host: all.filter((tool) => !isOwn(tool)), own: all.filter(isOwn) };
  }

  /** The model has lost what it was told, so the next news has all of it. */
  startConversation(): void {
    this.use(() => this.#toolkit.startConversation());
  }

  /** What the model has yet to be told. */
  takeNews(): string {
    return this.use((session) => this.#toolkit.news(session));
  }

  /**
   * Asks the gate through `ask`, and puts its question to the person. The verdict stays `ask` only if they did not allow
   * the call, and the message then says so.
   */
  async decide(ask: () => wit.Decision, askPerson: Helper["askPerson"]): Promise<wit.Decision> {
    for (;;) {
      const decision = ask();
      const { verdict, id } = decision;
      if (verdict !== "ask" || id === undefined) return decision;
      await askPerson();
      const message = this.use((session, { tooling }) => tooling.declined(session, id));
      if (message !== undefined) return { ...decision, message };
    }
  }

  /** Takes a model's call to one of Countersign's own tools to its reply. Make one such call at a time. */
  async carryOut(tool: string, args: string, helper: Helper): Promise<wit.Reply> {
    let progress = this.use((session) => this.#toolkit.carryOut(session, tool, args));
    while (progress.tag !== "reply") {
      let answer: Parameters<wit.Toolkit["goOn"]>[1] = { tag: "person" };
      if (progress.tag === "ask-person") await helper.askPerson();
      else if (progress.tag === "run-check") {
        answer = { tag: "ran", val: await helper.runCheck(progress.val) };
      } else answer = { tag: "unobservable", val: "This host has no browser." };
      progress = this.use((session) => this.#toolkit.goOn(session, answer));
    }
    return progress.val;
  }

  /** Only on the person's own input. It fails if a file that the planner read has changed. */
  approve(revision: string, by: string, edits: wit.RowEdit[] = []): void {
    const files = this.#presentDigests();
    this.use((session, { person }) => person.approveEdited(session, revision, by, files, edits));
  }

  /** A request may be any of the person's commands, so pass only the lines of `countersign review --web --stdio`. */
  answerPage(request: string, by: string): { line: string; hasChanged: boolean } {
    const answer = (
      files?: [string, string][],
      journal?: string[],
    ): { line?: string; hasChanged: boolean } =>
      this.use((session, { webReview }) => {
        const before = session.head().hash;
        const reply = webReview.answer(session, undefined, request, by, files, journal);
        return {
          line: reply.tag === "line" ? reply.val : undefined,
          hasChanged: session.head().hash !== before,
        };
      });
    const first = answer();
    const { line, hasChanged } =
      first.line === undefined
        ? answer(this.#presentDigests(), this.#store.read(this.id).entries)
        : first;
    if (line === undefined) throw new CountersignError("The component has no answer for the page.");
    return { line, hasChanged };
  }

  /** Of the files that the planner read. One that is gone is left out. */
  #presentDigests(): [string, string][] {
    return this.use((session) => session.reliedOn()).flatMap((path): [string, string][] => {
      const present = digest(join(this.#environment.workspace, path));
      return present === undefined ? [] : [[path, present]];
    });
  }

  /** An approval is void if the model, the workspace or a granted tool has changed. */
  moveTo(environment: Surroundings["environment"]): void {
    if (isDeepStrictEqual(environment, this.#environment)) return;
    this.use((session) => session.setEnvironment(environment));
    this.#environment = environment;
  }

  /** Gives up the lease, if there is one. */
  pause(): void {
    const phase = this.phase();
    if (phase === "running" || phase === "waiting") {
      this.use((session, { person }) => person.pause(session));
    }
  }

  /** Lets another process open the session. */
  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#journal.release();
  }
}
