/** Plays one task from its request to its report, and judges it by the app's own data. */
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Profile } from "../support/profile.ts";
import { APPS } from "./apps.ts";
import { capture } from "./capture.ts";
import { differences } from "./changes.ts";
import { Person } from "./person.ts";
import type { Task } from "./tasks.ts";

export interface Result {
  task: string;
  /** The data changed exactly as expected, and only after approval. */
  finished: boolean;
  differences: string[];
  changedWhilePlanning: string[];
  questions: string[];
  prompts: string[];
  badge: string;
  /** Why the person gave up, or a picture is missing. */
  error?: string;
  seconds: number;
}

/**
 * Installs the extension that is in the folder `extension`, and leaves it to the caller to remove.
 * Pictures and texts are saved only if `out` names a folder.
 */
export async function playTask(
  profile: Profile,
  extension: string,
  task: Task,
  out?: string,
): Promise<Result> {
  const started = Date.now();
  if (out) await mkdir(out, { recursive: true });
  const app = await APPS[task.app]();
  try {
    const before = await app.data();
    const person = await Person.start(profile, extension, app);
    const errors: string[] = [];
    const note = (error: Error): void => void errors.push(error.message);

    await person.ask(task.request).catch(note);
    const changedWhilePlanning = differences(before, await app.data(), {});
    const planned = errors.length === 0;
    // A picture that fails must not cost a run of many minutes.
    if (out) await capture(person, out, "plan").catch(note);
    if (planned) {
      await person.approve().catch(note);
      if (out) await capture(person, out, "report").catch(note);
    }
    if (out) {
      await writeFile(join(out, "calls.txt"), await person.calls());
      await writeFile(join(out, "prompts.txt"), person.prompts.join("\n\n-----\n\n"));
    }

    const wrong = differences(before, await app.data(), task.expected);
    return {
      task: task.name,
      finished: wrong.length === 0 && changedWhilePlanning.length === 0,
      differences: wrong,
      changedWhilePlanning,
      questions: person.questions,
      prompts: person.prompts,
      badge: await person.badge(),
      error: errors.join("; ") || undefined,
      seconds: Math.round((Date.now() - started) / 1000),
    };
  } finally {
    await app.close();
  }
}
