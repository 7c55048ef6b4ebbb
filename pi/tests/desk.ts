/** A scratch workspace and home folder, a scripted model, and the real Pi with a cleared environment. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { TestContext } from "node:test";
import { type ChatRequest, type ModelReply, startModel } from "../../tests/support/model.ts";

export const EXTENSION = join(import.meta.dirname, "..");
export const STRANGER = ["-e", join(import.meta.dirname, "stranger.ts")];
export const PROGRAM = join(EXTENSION, "../dist/countersign");
const PI = join(EXTENSION, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");

export type Script = ModelReply | ((request: ChatRequest) => ModelReply | Promise<ModelReply>);
export type Desk = Awaited<ReturnType<typeof openDesk>>;

export const calls = (...list: [string, object][]): ModelReply => ({
  calls: list.map(([tool, args]) => ({ tool, args })),
});
export const write = (path: string, content = "new"): [string, object] => [
  "write",
  { path, content },
];
export const bash = (command: string): [string, object] => ["bash", { command }];
export const done = (step: string): [string, object] => ["step_done", { step, note: "Did it" }];
export const FINISH: [string, object] = ["finish", { summary: "All done" }];

/** A step that may use these tools on these targets. */
export function step(action: string, uses: Record<string, string>, more: object = {}): object {
  const list = Object.entries(uses).map(([tool, target]) => ({ tool, target, times: 1 }));
  return { action, uses: list, done_when: `${action} shows in the files`, ...more };
}

/** A step that may use one tool on one target several times. */
export const repeated = (action: string, tool: string, target: string, times: number): object =>
  step(action, {}, { uses: [{ tool, target, times }] });

export const propose = (title: string, ...steps: object[]): ModelReply =>
  calls(["propose_plan", { items: 1, title, steps }]);

export const toolsOf = (request: ChatRequest | undefined): string[] =>
  request?.tools?.map((tool) => tool.function.name) ?? [];

/** Each request starts with the whole of the one before, as a provider's cache and signed reasoning need. */
export function assertOnlyGrows(requests: ChatRequest[]): void {
  assert.ok(requests.length > 1);
  for (const [at, later] of requests.slice(1).entries()) {
    const { tools, messages } = requests[at] as ChatRequest;
    assert.equal(JSON.stringify(later.tools), JSON.stringify(tools), `the tools after ${at}`);
    assert.deepEqual(later.messages.slice(0, messages.length), messages);
  }
}

export async function openDesk(t: TestContext) {
  const top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "pi-")));
  const [workspace, home, strays] = [join(top, "work"), join(top, "home"), join(top, "strays")];
  const store = join(home, ".pi/agent/countersign");
  const script: Script[] = [];
  const model = await startModel((request) => {
    const next = script.shift();
    assert.ok(next, `No reply is scripted for ${JSON.stringify(request.messages.slice(-3))}`);
    return typeof next === "function" ? next(request) : next;
  });
  const stops: (() => Promise<unknown>)[] = [];
  t.after(async () => {
    await Promise.all(stops.map((stop) => stop()));
    const reached = fs.readFileSync(strays, "utf8");
    fs.rmSync(top, { recursive: true, maxRetries: 10 });
    await model.close();
    assert.equal(reached, "");
    assert.deepEqual(script, [], "Some scripted replies were never asked for");
  });

  function put(path: string, content: string | object): void {
    const file = join(workspace, path);
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
  }
  fs.mkdirSync(workspace);
  put("../strays", "");
  const models = ["doer", "thinker", "other"].map((id) => ({ id }));
  put("../home/.pi/agent/models.json", {
    providers: { local: { baseUrl: model.url, api: "openai-completions", apiKey: "none", models } },
  });
  put("../home/.pi/agent/settings.json", {
    defaultProvider: "local",
    defaultModel: "doer",
    cacheWarming: "off",
    enableAnalytics: false,
    retry: { enabled: false },
    compaction: { keepRecentTokens: 1 },
  });
  const env: Record<string, string> = {
    PATH: "/usr/bin:/bin",
    HOME: home,
    USER: "ada",
    TERM: "xterm-256color",
    // No update checks, model catalogues, or downloads of rg and fd.
    PI_OFFLINE: "1",
    SCRIPTED_MODEL: model.url,
    STRAY_CONNECTIONS: strays,
    NODE_COMPILE_CACHE: join(EXTENSION, "node_modules/.cache/compiled"),
  };

  function launch(args: string[], { wrapper = [] as string[], extension = EXTENSION } = {}) {
    const guard = join(import.meta.dirname, "only-the-model.ts");
    const line = [...wrapper, process.execPath, "--import", guard, PI, "-e", extension, ...args];
    const child = spawn(line[0] ?? "", line.slice(1), { cwd: workspace, env });
    const closed = once(child, "close").then(([status]) => status as number | null);
    const printed = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => (printed[name] += text));
    }
    const kill = (): Promise<unknown> => {
      child.kill("SIGKILL");
      return closed;
    };
    stops.push(kill);
    return { child, closed, printed, kill };
  }

  const ids = (): string[] => (fs.existsSync(store) ? fs.readdirSync(store) : []);
  const journal = (id = ids()[0] ?? ""): string => join(store, id, "journal.jsonl");
  return {
    top,
    workspace,
    home,
    put,
    env,
    launch,
    ids,
    journal,
    /** The kinds of a journal's events, in order. */
    events(id?: string): string[] {
      const lines = fs.readFileSync(journal(id), "utf8").trim().split("\n");
      return lines
        .map((line) => (JSON.parse(line) as { entry: { event: string | object } }).entry.event)
        .flatMap((event) => (typeof event === "string" ? [event] : Object.keys(event)));
    },
    /** Adds to what the model will say, a reply for each request. */
    says: (...replies: Script[]) => script.push(...replies),
    requests: (): ChatRequest[] => model.requests.map(({ body }) => body),
    /** The results of the model's calls, as its latest request held them. */
    results(): string[] {
      const messages = model.requests.at(-1)?.body.messages ?? [];
      return messages.filter(({ role }) => role === "tool").map(({ content }) => content ?? "");
    },
    /** Every file of the workspace, with its content. Links are left out. */
    files(): Record<string, string> {
      const found = fs.readdirSync(workspace, { recursive: true, withFileTypes: true });
      const paths = found
        .filter((it) => it.isFile() && fs.realpathSync(it.parentPath) === it.parentPath)
        .map((it) => join(it.parentPath, it.name));
      return Object.fromEntries(
        paths.map((path) => [path.slice(workspace.length + 1), fs.readFileSync(path, "utf8")]),
      );
    },
    /** Runs Pi to its end, with no input. */
    async run(args: string[], extension?: string) {
      const { child, closed, printed } = launch(args, { extension });
      child.stdin.end();
      return { status: await closed, ...printed };
    },
  };
}
