import { startDjango } from "./django.ts";
import { startDokuWiki } from "./dokuwiki/start.ts";
import { startGitea } from "./gitea.ts";
import { startMlflow } from "./mlflow/start.ts";
import { startWordPress } from "./wordpress/start.ts";

/** How to start each app, by its name. An app is installed when it is first started. */
export const APPS = {
  django: startDjango,
  gitea: startGitea,
  wordpress: startWordPress,
  dokuwiki: startDokuWiki,
  mlflow: startMlflow,
};

export type AppName = keyof typeof APPS;
