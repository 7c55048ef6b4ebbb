/** Ordinary tasks, as a user would ask for them, and all that each should change. */
import { DJANGO } from "./django.ts";
import { DOKUWIKI } from "./dokuwiki.ts";
import { GITEA } from "./gitea.ts";
import { MLFLOW } from "./mlflow.ts";
import type { Task } from "./task.ts";
import { TWO_APPS } from "./two-apps.ts";
import { WORDPRESS } from "./wordpress.ts";

export const TASKS = [...DJANGO, ...GITEA, ...WORDPRESS, ...DOKUWIKI, ...MLFLOW, ...TWO_APPS];

/** The word is a task, an app, a half, or "all". */
export function tasksNamed(word: string): Task[] {
  const tasks = TASKS.filter(({ name, app, half }) => ["all", name, app, half].includes(word));
  if (tasks.length === 0) throw new Error(`There is no task "${word}".`);
  return tasks;
}
