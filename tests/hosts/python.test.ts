/** The wheel, installed outside the checkout, under the OpenAI Agents SDK. `./dev test` installs it. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test, type TestContext } from "node:test";
import { type Answer, MODEL_NAME, startModel } from "../support/model.ts";

const PYTHON =
  process.env.COUNTERSIGN_PYTHON ?? assert.fail("no wheel is installed; run ./dev test");
const EXAMPLE = "examples/hosts/python/openai_agent.py";
const IN_A_TERMINAL = ["-c", "import pty, sys; pty.spawn(sys.argv[1:])", PYTHON];

const send = (to: string) => ({ tool: "send_message", args: { to, text: "Olá" } });
const uses = [{ tool: "send_message", times: 1, limits: { to: "ada" } }];
const PROPOSAL = {
  tool: "propose_plan",
  args: { title: "Greet", items: 1, steps: [{ action: "Greet Ada", uses, done_when: "Sent" }] },
};

/** A "y" is waiting from the start, and `answer` is typed once the card is shown. */
async function play(t: TestContext, script: Answer[], answer: string) {
  const cwd = mkdtempSync(join(tmpdir(), "wheel-"));
  const model = await startModel((_, turn) => script[turn] ?? { content: "That is all" });
  t.after(() => model.close().finally(() => rmSync(cwd, { recursive: true })));
  copyFileSync(EXAMPLE, join(cwd, "agent.py"));
  const args = ["agent.py", model.url, MODEL_NAME, "sessions", "Greet ada"];
  const env = { PATH: process.env.PATH, HOME: resolve("node_modules/.cache/hosts") };
  const child = spawn(PYTHON, [...IN_A_TERMINAL, ...args], { cwd, env });
  let printed = "";
  child.stdin.write("y\n");
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => {
      printed += text;
      if (/Approve\?.*\s+$/.test(printed)) child.stdin.write(`${answer}\n`);
    });
  }
  await once(child, "close");
  assert.match(printed, /'That is all'\s+$/);
  const results = model.requests.at(-1)?.body.messages.filter(({ role }) => role === "tool");
  return { printed, results: results?.map(({ content }) => content).join("\n--\n") ?? "" };
}

test("an agent of under 30 lines does what was approved at its terminal", async (t) => {
  assert.ok(readFileSync(EXAMPLE, "utf8").split("\n").length < 30);
  const ending = [
    { tool: "step_done", args: { step: "1", note: "" } },
    { tool: "finish", args: { summary: "Greeted" } },
  ];
  const script = [
    { calls: [send("ada"), PROPOSAL] },
    { calls: [send("eve"), send("ada"), ...ending] },
  ];
  const { printed, results } = await play(t, script, "yes");
  assert.match(
    printed,
    /send message with to: “ada”, once[^]*Approve\?.*\s+yes\s+To 'ada': 'Olá'\s+'That/,
  );
  assert.match(
    results,
    /^Refused: [^]*--\nThe plan is approved[^]*--\nRefused: [^]*--\nSent\.[^]*is over/,
  );
});
