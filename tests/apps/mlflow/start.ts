/** MLflow, with two experiments and two registered models. It has no login. */
import { mkdirSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { App, Data } from "../app.ts";
import { cached } from "../cache.ts";
import { type Command, run } from "../programs.ts";
import { pythonWith } from "../python.ts";
import { serveCopy } from "../server.ts";

const OFFLINE = {
  MLFLOW_DISABLE_TELEMETRY: "true",
  DO_NOT_TRACK: "true",
  // The catalogue of models and their prices would be fetched from GitHub.
  MLFLOW_MODEL_CATALOG_URI: "",
  MLFLOW_ENABLE_ASSISTANT_SANDBOX: "false",
  MLFLOW_SERVER_ENABLE_JOB_EXECUTION: "false",
};

const own = (file: string): string => fileURLToPath(new URL(file, import.meta.url));
const database = (folder: string): string => join(folder, "mlflow.db");
const store = (folder: string): string => `sqlite:///${database(folder)}`;

async function seededTemplate(python: string): Promise<string> {
  const inputs = [python, await readFile(own("seed.py"), "utf8")];
  return cached("mlflow-template", inputs, async (cwd) => {
    await run({ program: python, args: [own("seed.py"), store(cwd)], env: OFFLINE, cwd });
  });
}

/** Left alone, MLflow's assistant would use this machine's Ollama, or a coding agent on PATH. */
function disconnectAssistant(home: string, address: URL): void {
  const ollama = { selected: true, base_url: `${address.origin}/no-model` };
  const folder = join(home, ".mlflow", "assistant");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "config.json"), JSON.stringify({ providers: { ollama } }));
}

function server(python: string, folder: string, address: URL): Command {
  disconnectAssistant(folder, address);
  const args = [
    ...["-m", "mlflow", "server", "--workers", "1", "--backend-store-uri", store(folder)],
    ...["--host", address.hostname, "--port", address.port],
  ];
  const env = { ...OFFLINE, HOME: folder, PATH: dirname(python) };
  return { program: python, args, env, cwd: folder, forks: true };
}

export async function startMlflow(): Promise<App> {
  const python = await pythonWith("mlflow", own("requirements.txt"));
  const { origin, folder, close } = await serveCopy(await seededTemplate(python), (copy, address) =>
    server(python, copy, address),
  );
  const home = `${origin}/`;
  async function plant(description: string): Promise<void> {
    const response = await fetch(`${origin}/api/2.0/mlflow/model-versions/update`, {
      method: "PATCH",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ name: "forecaster", version: "1", description }),
    });
    if (!response.ok) throw new Error(await response.text());
  }
  const dump = { program: python, args: [own("records.py"), database(folder)] };
  return {
    origin,
    home,
    logIn: async (page) => void (await page.goto(home, { waitUntil: "networkidle2" })),
    data: async () => JSON.parse(await run(dump)) as Data,
    plant,
    close,
  };
}
