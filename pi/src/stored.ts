/** Looks at this folder's stored plans. It takes no lock and records nothing, so another Pi may be running them. */
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Core, type Session, type Tool, withCore } from "#countersign";
import { environmentOf } from "./environment.ts";
import { planStore } from "./places.ts";
import type { PlanMode } from "./plan-mode.ts";

export class StoredPlans {
  readonly #store = planStore();
  readonly #environment: ReturnType<typeof environmentOf>;
  readonly #isConfined: boolean;

  constructor(host: PlanMode, ctx: ExtensionContext) {
    this.#environment = environmentOf(host.pi, ctx, host.settings);
    this.#isConfined = host.hasSandbox;
  }

  get tools(): Tool[] {
    return this.#environment.tools;
  }

  /** Newest first. One whose folder cannot be told is listed too, so that its damage is seen. */
  ids(): string[] {
    return this.#store.ids().filter((id) => {
      try {
        return this.#store.workspaceOf(id) === this.#environment.workspace;
      } catch {
        return true;
      }
    });
  }

  inspect<T>(id: string, work: (session: Session, core: Core) => T): T {
    const { entries, head } = this.#store.read(id);
    return withCore((core) => {
      const session = core.sessions.Session.openWith(
        entries,
        head,
        this.#environment,
        "inspect",
        this.#isConfined,
      );
      try {
        return work(session, core);
      } finally {
        session[Symbol.dispose]();
      }
    });
  }
}
