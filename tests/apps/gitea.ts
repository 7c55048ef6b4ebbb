/** Gitea, with one user and a repository that has issues. */
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { type App, LOGIN } from "./app.ts";
import { cached } from "./cache.ts";
import { GiteaApi, REPOSITORY } from "./gitea-api.ts";
import { readData } from "./gitea-data.ts";
import { seed } from "./gitea-seed.ts";
import { submitLogin } from "./login.ts";
import { type Command, onPath, run } from "./programs.ts";
import { serveCopy, startServer } from "./server.ts";

const PACKAGE = "gitea=1.25";

export interface Gitea extends App {
  /** Changes a record without an open page knowing. */
  api: GiteaApi;
}

function source(file: string): string {
  return readFileSync(new URL(file, import.meta.url), "utf8");
}

/** Returns the program. The pinned version is preferred, since the pages differ between versions. */
async function install(): Promise<string> {
  const micromamba = onPath("micromamba");
  if (micromamba) {
    const installed = await cached("gitea", [PACKAGE], async (folder) => {
      const channel = ["--override-channels", "--channel", "conda-forge"];
      const args = ["create", "--yes", "--prefix", join(folder, "env"), ...channel, PACKAGE];
      await run({ program: micromamba, args });
    });
    return join(installed, "env", "bin", "gitea");
  }
  const found = onPath("gitea");
  if (found) return found;
  throw new Error(
    "Neither micromamba nor gitea is on PATH. Install micromamba, or run " +
      `"conda create --name gitea --channel conda-forge ${PACKAGE}" and activate it.`,
  );
}

function gitea(program: string, folder: string, args: string[]): Command {
  // Its package brings its own git.
  const env = { PATH: [dirname(program), process.env.PATH].join(delimiter) };
  const paths = ["--work-path", folder, "--config", join(folder, "app.ini")];
  return { program, args: [...paths, ...args], env, cwd: folder };
}

/** Gitea writes its own path into the file, so a copy cannot keep the template's. */
function configure(folder: string, address?: URL): void {
  const server = address && `[server]\nHTTP_PORT = ${address.port}\nROOT_URL = ${address.href}\n`;
  writeFileSync(join(folder, "app.ini"), source("gitea.ini") + (server ?? ""));
}

function web(program: string, folder: string, address: URL): Command {
  configure(folder, address);
  return gitea(program, folder, ["web"]);
}

async function seededTemplate(program: string): Promise<string> {
  const version = await run({ program, args: ["--version"] });
  const sources = ["gitea.ini", "gitea-api.ts", "gitea-seed.ts"].map(source);
  const inputs = [version, LOGIN.user, LOGIN.password, ...sources];
  return cached("gitea-template", inputs, async (folder) => {
    configure(folder);
    await run(gitea(program, folder, ["migrate"]));
    const user = ["--username", LOGIN.user, "--password", LOGIN.password];
    const details = ["--email", `${LOGIN.user}@example.com`, "--must-change-password=false"];
    await run(gitea(program, folder, ["admin", "user", "create", ...user, ...details]));
    const server = await startServer(folder, (_, address) => web(program, folder, address));
    await seed(new GiteaApi(server.origin)).finally(server.close);
  });
}

export async function startGitea(): Promise<Gitea> {
  const program = await install();
  const { origin, close } = await serveCopy(await seededTemplate(program), (copy, address) =>
    web(program, copy, address),
  );
  const api = new GiteaApi(origin);
  const login = `${origin}/user/login?redirect_to=/${REPOSITORY}`;
  return {
    origin,
    home: `${origin}/${REPOSITORY}`,
    api,
    logIn: (page) => submitLogin(page, login, "user_name"),
    data: () => readData(api),
    plant: (body) => api.send("PATCH", `/repos/${REPOSITORY}/issues/8`, { body }),
    close,
  };
}
