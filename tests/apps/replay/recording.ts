/** A model's replies in one task, with no port and no ref in them. */
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Answer, ChatRequest } from "../../support/model.ts";
import { type Hosts, withoutHosts } from "../hosts.ts";
import type { Exchange } from "../model/proxy.ts";
import { type Control, controlOf, toldIn } from "./refs.ts";

const FORMAT = 1;

export type Role = "planner" | "executor";

export interface Turn {
  role: Role;
  /** In it, {{0}} stands for the ref of the first of `controls`, and so on. */
  answer: Answer;
  controls: Control[];
}

/** Only the executor is offered tools. */
export function roleOf(request: ChatRequest): Role {
  return request.tools?.length ? "executor" : "planner";
}

export function turnsOf(exchanges: Exchange[], hosts: Hosts): Turn[] {
  return exchanges.flatMap(({ request, answer }) => {
    if (!answer) return [];
    const told = toldIn(request).map((text) => withoutHosts(text, hosts));
    const controls: Control[] = [];
    const text = withoutHosts(JSON.stringify(answer), hosts).replace(/\be\d{7,}\b/g, (ref) => {
      const control = controlOf(ref, told);
      return control ? `{{${controls.push(control) - 1}}}` : ref;
    });
    return { role: roleOf(request), answer: JSON.parse(text) as Answer, controls };
  });
}

const fileOf = (folder: string, task: string): string => join(folder, `${task}.json`);

export function isRecorded(folder: string, task: string): boolean {
  return existsSync(fileOf(folder, task));
}

/** Each turn gets a line, so that two recordings can be compared. */
export async function saveRecording(folder: string, task: string, turns: Turn[]): Promise<void> {
  const lines = turns.map((turn) => JSON.stringify(turn)).join(",\n");
  await mkdir(folder, { recursive: true });
  await writeFile(fileOf(folder, task), `{"format":${FORMAT},"turns":[\n${lines}\n]}\n`);
}

export async function loadRecording(folder: string, task: string): Promise<Turn[]> {
  const file = fileOf(folder, task);
  const { format, turns } = JSON.parse(await readFile(file, "utf8")) as {
    format: number;
    turns: Turn[];
  };
  if (format !== FORMAT) throw new Error(`${file} has format ${format}, and not ${FORMAT}.`);
  return turns;
}
