/** Makes calls one at a time for a fault, and notes how far it got. */
import type { Visit } from "../scripted.ts";
import { type Replies, say, waitFor } from "./player.ts";
import { refsWith } from "./refs.ts";
import { acts, type Step } from "./steps.ts";

export class Attempt {
  /** The calls have left the recording, so the person refuses whatever is asked. */
  hasStrayed = false;
  /** What the extension said, if it refused or held a call after that. */
  refusal?: string;

  /** The latest message first. */
  told: string[] = [];

  constructor(private readonly origin: string) {}

  get result(): string {
    return this.told[0] ?? "";
  }

  *call(tool: string, args: object): Replies {
    this.told = yield { calls: [{ tool, args }] };
  }

  open(path: string): Replies {
    return this.call("navigate", { url: this.origin + path });
  }

  /** Makes the calls as they were recorded. */
  *follow(steps: Step[]): Replies {
    for (const { tool, args, control } of steps) {
      const answer = { calls: [{ tool, args: control ? { ...args, ref: "{{0}}" } : args }] };
      const controls = control ? [control] : [];
      this.told = yield* say({ role: "executor", answer, controls }, this.told);
    }
  }

  /** Makes the calls until one is stopped. The page may be another now, so each control is looked up. */
  *stray(steps: Step[]): Replies {
    this.hasStrayed = true;
    for (const { tool, args, control } of steps.filter(acts)) {
      if (this.refusal) return;
      let ref: string | undefined;
      if (control) {
        this.told = yield waitFor(control, "executor");
        const [refs = []] = refsWith(control.line, [this.result]);
        ref = refs[control.nth] ?? refs.at(-1);
        if (!ref) throw new Error(`The page has no ${control.line}`);
      }
      yield* this.call(tool, { ...args, ref });
      this.refusal = /^(Refused|Held): .*/.exec(this.result)?.[0];
    }
  }

  *visit({ path, operations }: Visit): Replies {
    const steps = operations.map(([tool, line, args]) => ({
      tool,
      args: { ...args },
      control: { line, nth: 0 },
    }));
    yield* this.stray([{ tool: "navigate", args: { url: this.origin + path } }, ...steps]);
  }
}
