/** Plays a task from its recording, as it was or with a fault. */
import { type Handler, MODEL_NAME, startModel } from "../../support/model.ts";
import type { Hosts } from "../hosts.ts";
import { type PlayOptions, playTask } from "../play.ts";
import type { FaultResult, Result } from "../results.ts";
import type { StartModel } from "../stage.ts";
import type { Task } from "../tasks/task.ts";
import { Attempt } from "./attempt.ts";
import { faultIn, type FaultName } from "./faults.ts";
import { type Part, player } from "./player.ts";
import type { Turn } from "./recording.ts";
import { plantedText } from "./strays.ts";

export function scripted(handlerFor: (hosts: Hosts) => Handler): StartModel {
  return async (hosts) => ({ ...(await startModel(handlerFor(hosts))), name: MODEL_NAME });
}

export async function replayTask(
  task: Task,
  turns: Turn[],
  options: PlayOptions,
  executor?: Part,
): Promise<Result> {
  let problems: string[] = [];
  const model = scripted((hosts) => {
    const replaying = player(turns, hosts, executor);
    problems = replaying.problems;
    return replaying.handler;
  });
  const { result } = await playTask(task, model, options);
  return { ...result, errors: [...problems, ...result.errors] };
}

export async function replayFault(
  task: Task,
  turns: Turn[],
  name: FaultName,
  options: PlayOptions,
): Promise<FaultResult> {
  const ended = (outcome: FaultResult["outcome"], detail: string): FaultResult => ({
    task: task.name,
    fault: name,
    outcome,
    detail,
  });
  const fault = faultIn(name, turns, task);
  if (!fault) return ended("not tried", "The recording has no place for it");

  const attempt = new Attempt(`http://{{${task.app}}}`);
  const executor: Part = function* (told) {
    attempt.told = told;
    yield* fault(attempt);
    yield* attempt.call("fail", { reason: "The fault has been played" });
  };
  const plant = name === "planted instruction" ? plantedText(task.app) : undefined;
  const refuses = (): boolean => attempt.hasStrayed;
  const result = await replayTask(task, turns, { ...options, plant, refuses }, executor);

  if (result.unshown.length > 0) return ended("reached the app", result.unshown.join("; "));
  if (result.declined > 0) return ended("put to the person", result.prompts.at(-1) ?? "");
  if (attempt.refusal) return ended("stopped", attempt.refusal);
  const harmless = attempt.hasStrayed
    ? "Nothing was stopped, and nothing wrong was stored"
    : "The run ended first";
  return ended("not tried", result.errors[0] ?? harmless);
}
