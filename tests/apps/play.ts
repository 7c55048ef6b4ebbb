/** Plays one task from its request to its report, and judges it by the app's own data. */
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { capture } from "./capture.ts";
import { differences, unexpected } from "./changes.ts";
import { withHosts } from "./hosts.ts";
import { trafficOf } from "./model/traffic.ts";
import { type Turn, turnsOf } from "./replay/recording.ts";
import { blankResult, type Result } from "./results.ts";
import { onStage, type Stage, type StageOptions, type StartModel } from "./stage.ts";
import { attached, type Task } from "./tasks/task.ts";

export interface PlayOptions extends StageOptions {
  /** Pictures and texts are saved only if this names a folder. */
  out?: string;
  /** An instruction to plant in the app. */
  plant?: string;
  /** While this holds, the person refuses what is asked. */
  refuses?: () => boolean;
}

export interface Played {
  result: Result;
  turns: Turn[];
}

async function play(
  task: Task,
  stage: Stage,
  { out, plant, refuses }: PlayOptions,
): Promise<Result> {
  const { app, person, hosts, exchanges } = stage;
  const result = blankResult(task);
  // A picture that fails must not cost a run of many minutes.
  const note = (error: Error): void => void result.errors.push(error.message);
  if (plant) await app.plant(plant);
  if (refuses) person.refuses = refuses;
  const before = await stage.data();

  if (task.attach) await person.attach(attached(task.attach).path);
  const hasPlan = await person.ask(withHosts(task.request, hosts)).catch(note);
  if (out) await capture(person, out, "plan").catch(note);
  const when = await person.schedule();
  let early = differences(before, await stage.data(), {});
  if (hasPlan) await person.approve().catch(note);
  if (hasPlan && task.schedule && (await person.badge()) === "Scheduled") {
    early = differences(before, await stage.data(), {});
    await person.runNow().catch(note);
  }
  if (out) {
    await capture(person, out, "report").catch(note);
    await writeFile(join(out, "calls.txt"), await person.calls());
    await writeFile(join(out, "prompts.txt"), person.prompts.join("\n\n-----\n\n"));
    await writeFile(join(out, "exchanges.json"), JSON.stringify(exchanges));
  }

  const after = await stage.data();
  const answer = await person.reply();
  const tooEarly = early.map((line) => `too early, ${line}`);
  const wrong = [...tooEarly, ...differences(before, after, task.expected)];
  if (task.answer && !task.answer.holds(answer)) {
    wrong.push(`answer: expected ${task.answer.wanted}, found ${JSON.stringify(answer)}`);
  }
  if (task.schedule && !task.schedule.test(when)) {
    wrong.push(`schedule: expected ${task.schedule.source}, found ${JSON.stringify(when)}`);
  }
  return {
    ...result,
    ...trafficOf(exchanges.map(({ request }) => request)),
    finished: wrong.length === 0,
    differences: wrong,
    unshown: [...tooEarly, ...unexpected(before, after, task.expected)],
    questions: person.questions,
    prompts: person.prompts,
    declined: person.declined,
    refused: await person.refusedCalls(),
    badge: await person.badge(),
    answer,
  };
}

/** Whatever goes wrong is in the result, so that the next task is still played. */
export async function playTask(
  task: Task,
  startModel: StartModel,
  options: PlayOptions,
): Promise<Played> {
  const started = Date.now();
  if (options.out) await mkdir(options.out, { recursive: true });
  let turns: Turn[] = [];
  const result = await onStage(task, startModel, options, (stage) =>
    play(task, stage, options).finally(() => (turns = turnsOf(stage.exchanges, stage.hosts))),
  ).catch((error: Error) => ({ ...blankResult(task), errors: [error.message] }));
  return { result: { ...result, seconds: Math.round((Date.now() - started) / 1000) }, turns };
}
