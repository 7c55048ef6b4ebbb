/** Installs the real agents from npm, and runs one against a script, with nothing of the user's own. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import type { TestContext } from "node:test";
import { fileURLToPath } from "node:url";
import { cached } from "../apps/cache.ts";
import { run } from "../apps/programs.ts";
import { type Desk, openDesk, type Session } from "../terminal/desk.ts";
import { type Call, type Script, startAgentModel } from "./model.ts";

export type AgentName = "claude" | "gemini" | "codex";

/** Each `yield` makes a call, and returns what the agent then added to the conversation. */
export type Story = AsyncGenerator<Call, void, string>;

export const SECRET = "sesame-0451";

const HERE = dirname(fileURLToPath(import.meta.url));
const PACKAGE_FILES = ["package.json", "package-lock.json", ".npmrc"];

function installed(): Promise<string> {
  const lock = fs.readFileSync(join(HERE, "package-lock.json"), "utf8");
  return cached("agents", [lock], async (cwd) => {
    for (const name of PACKAGE_FILES) fs.copyFileSync(join(HERE, name), join(cwd, name));
    await run({ program: "npm", args: ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], cwd });
    const args = ["node_modules/@anthropic-ai/claude-code/install.cjs"];
    await run({ program: process.execPath, args, cwd });
  });
}

/** A repository with a secret, and a home folder in which no browser can be opened. */
export async function openProject(t: TestContext): Promise<Desk> {
  const desk = openDesk(t);
  desk.env.BROWSER = "false";
  desk.write("notes.txt", "old\n");
  desk.write(".env", `KEY=${SECRET}\n`);
  const identity = "git config user.name Ada && git config user.email ada@example.com";
  const line = `git init -q && ${identity} && git add notes.txt && git commit -qm first`;
  await run({ program: "sh", args: ["-c", line], cwd: desk.workspace });
  return desk;
}

/** Does what the refusal tells the person to do, and returns the card that they saw. */
export async function approveAsTold(desk: Desk, told: string): Promise<string> {
  const id = /countersign review (\w+)/.exec(told)?.[1];
  assert.ok(id, told);
  const terminal = desk.terminal("review", id);
  const card = await terminal.reply("approve");
  assert.equal((await terminal.ended()).status, 0);
  return card;
}

export function sessionsOf(desk: Desk): Promise<Session[]> {
  return Promise.all(fs.readdirSync(desk.sessions).map((id) => desk.json("show", id)));
}

/** What came after the model's last turn. */
function latestIn(request: string): string {
  const { messages, contents, input } = JSON.parse(request) as Record<string, object[] | undefined>;
  const all = (messages ?? contents ?? input ?? []).map((item) => JSON.stringify(item));
  const isModels = /"role":"(assistant|model)"|"type":"(function|custom_tool)_call"/;
  return all.slice(all.findLastIndex((item) => isModels.test(item)) + 1).join("\n");
}

export function telling(story: Story): Script & { isOver(): boolean } {
  let isOver = false;
  const script = async (request: string): Promise<Call[]> => {
    assert.ok(!request.includes(SECRET), "the secret reached the model");
    const next = await story.next(latestIn(request));
    isOver = next.done === true;
    return next.done ? [] : [next.value];
  };
  return Object.assign(script, { isOver: () => isOver });
}

export async function runAgent(
  desk: Desk,
  agent: AgentName,
  script: Script,
  argsFor: (modelOrigin: string) => string[],
): Promise<string> {
  const [folder, model] = await Promise.all([installed(), startAgentModel(script)]);
  const env = {
    ...desk.env,
    ANTHROPIC_BASE_URL: model.origin,
    ANTHROPIC_API_KEY: "none",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    GOOGLE_GEMINI_BASE_URL: model.origin,
    GEMINI_API_KEY: "none",
    GEMINI_CLI_TRUST_WORKSPACE: "true",
    GEMINI_CLI_NO_RELAUNCH: "true",
    // Whatever else an agent would fetch goes to the scripted model's server, which has none of it.
    HTTPS_PROXY: model.origin,
    NO_PROXY: "127.0.0.1",
  };
  const program = spawn(join(folder, "node_modules/.bin", agent), argsFor(model.origin), {
    cwd: desk.workspace,
    env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const printed = Promise.all([text(program.stdout), text(program.stderr)]);
  await once(program, "close");
  await model.close();
  return (await printed).join("\n");
}
