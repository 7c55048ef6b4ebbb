import { startDjango } from "./django.ts";
import { startGitea } from "./gitea.ts";

/** How to start each app, by its name. */
export const APPS = { django: startDjango, gitea: startGitea };

export type AppName = keyof typeof APPS;
