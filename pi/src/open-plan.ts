/** One of the component's sessions, tied to its journal so that no answer comes before its entry is stored. */
import {
  type Core,
  type Definition,
  dropComponent,
  type Environment,
  isRefusal,
  messageOf,
  type Phase,
  type Session,
  type TableView,
  type Toolkit,
  type View,
} from "./component.ts";
import { folderOf, Journal, readStored } from "./store.ts";

type Here = Environment & { workspace: string };

export class OpenPlan {
  readonly id: string;
  /** Its commands run in the sandbox, or not at all. */
  readonly isConfined: boolean;
  /** Made with no time zone, which tells the component that Pi has no timer. */
  readonly toolkit: Toolkit;
  readonly #core: Core;
  readonly #session: Session;
  readonly #journal: Journal;
  #environment: Here;
  #isClosed = false;

  private constructor(
    core: Core,
    session: Session,
    journal: Journal,
    environment: Here,
    isConfined: boolean,
  ) {
    this.id = session.id();
    this.isConfined = isConfined;
    this.toolkit = new core.tooling.Toolkit(undefined);
    this.#core = core;
    this.#session = session;
    this.#journal = journal;
    this.#environment = environment;
    this.use(() => undefined);
  }

  static start(core: Core, request: string, environment: Here, isConfined: boolean): OpenPlan {
    const opening = { request, mode: "act" as const };
    const session = core.sessions.Session.startWith(opening, environment, isConfined, undefined);
    return new OpenPlan(core, session, Journal.create(session.id()), environment, isConfined);
  }

  /** A run comes back paused, whether Pi was restarted, or its session resumed or forked. */
  static open(core: Core, id: string, environment: Here, isConfined: boolean): OpenPlan {
    let journal: Journal | undefined;
    try {
      journal = new Journal(id);
      const stored = readStored(id);
      const session = core.sessions.Session.openWith(
        stored.entries,
        stored.head,
        environment,
        "process",
        isConfined,
      );
      journal.continueAfter(stored);
      return new OpenPlan(core, session, journal, environment, isConfined);
    } catch (error) {
      journal?.release();
      const message = `The plan in ${folderOf(id)} cannot be opened. ${messageOf(error)}`;
      throw new Error(message, { cause: error });
    }
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  get environment(): Here {
    return this.#environment;
  }

  /** After a trap or a failed write, memory and disk may differ, so the plan must be opened again. */
  use<T>(work: (session: Session, core: Core) => T): T {
    if (this.#isClosed) throw new Error("That plan is no longer open here. Type /plan to go on.");
    try {
      try {
        return work(this.#session, this.#core);
      } finally {
        const entries = this.#session.takeEntries();
        if (entries.length > 0) {
          this.#journal.append(entries, this.#session.head(), this.#environment.workspace);
        }
      }
    } catch (thrown) {
      if (isRefusal(thrown)) throw new Error(messageOf(thrown), { cause: thrown });
      dropComponent();
      this.close();
      const message = "Countersign could not record this, so it is refused and any run is paused";
      throw new Error(`${message}: ${messageOf(thrown)}`, { cause: thrown });
    }
  }

  phase(): Phase {
    return this.use((session) => session.phase());
  }

  view(): View {
    return this.use((session) => session.view());
  }

  tableView(): TableView {
    return this.use((session) => session.tableView());
  }

  /** What to offer in every request: Pi's tools with `ledger_row`, and Countersign's own. No phase changes them. */
  tools(): { host: Definition[]; own: Definition[] } {
    const { tools } = this.#environment;
    const [own, all] = this.use((session) => [
      this.toolkit.definitions(tools),
      this.toolkit.tools(session),
    ]);
    const isOwn = ({ name }: Definition): boolean => own.some((tool) => tool.name === name);
    return { host: all.filter((tool) => !isOwn(tool)), own: all.filter(isOwn) };
  }

  /** The model has lost what it was told, so the next news has all of it. */
  startConversation(): void {
    this.use(() => this.toolkit.startConversation());
  }

  /** What the model has yet to be told. */
  takeNews(): string {
    return this.use((session) => this.toolkit.news(session));
  }

  moveTo(environment: Here): void {
    if (JSON.stringify(environment) === JSON.stringify(this.#environment)) return;
    this.use((session) => session.setEnvironment(environment));
    this.#environment = environment;
  }

  /** Gives up the lease, if there is one. */
  pause(): void {
    const phase = this.phase();
    if (phase === "running" || phase === "waiting") {
      this.use((session, core) => core.person.pause(session));
    }
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#journal.release();
  }
}
