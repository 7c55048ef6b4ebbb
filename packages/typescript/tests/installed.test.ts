/** The tarball, installed outside the checkout, with Vercel's AI SDK and a scripted model. */
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, streamText } from "ai";
import { Gate } from "countersign";
import { gated } from "countersign/ai";
import { type Answer, MODEL_NAME, startModel } from "../../../tests/support/model.ts";
import { until } from "../../../tests/support/until.ts";
import { addSend, person, scratch } from "./office.ts";

const PACKAGE = join(import.meta.dirname, "..");
const EXAMPLE = join(PACKAGE, "examples/ai-sdk.ts");
const IN_A_TERMINAL = ["-c", "import pty, sys; pty.spawn(sys.argv[1:])"];

const calls = (...list: [string, object][]): Answer => ({
  calls: list.map(([tool, args]) => ({ tool, args })),
});
const hello = (tool: string, to: string): [string, object] => [tool, { to, text: "Hello" }];
const plan = (tool: string): Answer => {
  const steps = [{ action: "Greet Ada", uses: [{ tool, times: 1, limits: { to: "ada" } }] }];
  return calls(["propose_plan", { title: "Greet", items: 1, steps }]);
};
const run = (tool: string): Answer =>
  calls(
    hello(tool, "eve"),
    hello(tool, "ada"),
    ["step_done", { step: "1", note: "" }],
    ["finish", { summary: "Greeted" }],
  );

test("the installed example is under 30 lines, asks at the terminal, and does only what was approved", async (t) => {
  assert.ok(fs.readFileSync(EXAMPLE, "utf8").trimEnd().split("\n").length < 30);
  const cwd = scratch(t);
  const npm = async (...args: string[]): Promise<string> => {
    const quiet = [
      "--silent",
      "--offline",
      "--ignore-scripts",
      "--no-audit",
      "--cache",
      join(cwd, "cache"),
    ];
    return (await promisify(execFile)("npm", [...args, ...quiet], { cwd })).stdout.trim();
  };
  fs.writeFileSync(join(cwd, "package.json"), '{"type": "module"}');
  await npm("install", `./${await npm("pack", PACKAGE)}`);
  for (const name of ["ai", "@ai-sdk", "zod"]) {
    fs.symlinkSync(join(PACKAGE, "node_modules", name), join(cwd, "node_modules", name));
  }
  fs.copyFileSync(EXAMPLE, join(cwd, "agent.ts"));

  const script = [calls(hello("send_message", "ada")), plan("send_message"), run("send_message")];
  const model = await startModel((_, turn) => script[turn] ?? assert.fail("the script has ended"));
  t.after(() => model.close());
  const line = [process.execPath, "agent.ts", model.url, MODEL_NAME, "store", "Greet ada"];
  const child = spawn("python3", [...IN_A_TERMINAL, ...line], {
    cwd,
    env: { PATH: process.env.PATH, NO_COLOR: "1" },
  });
  t.after(() => child.kill());
  const closed = once(child, "close");
  let printed = "";
  child.stdout.setEncoding("utf8").on("data", (text: string) => (printed += text));
  // What is typed before the card is shown is no answer to it.
  child.stdin.write("n\nn");
  await until(() => printed.includes("Approve?") || child.exitCode !== null);
  assert.match(printed, /May not be undoable\s+.*ada/);
  child.stdin.write("y\n");
  await closed;

  assert.deepEqual(printed.match(/Sending.*/g), ["Sending { to: 'ada', text: 'Hello' }"]);
  assert.match(printed, /completed "Greeted"/);
  const requests = model.requests.map(({ body }) => body);
  assert.match(requests[1]?.messages.at(-1)?.content ?? "", /^Refused: .*Until a plan is approved/);
  for (const [at, later] of requests.slice(1).entries()) {
    const earlier = requests[at];
    assert.deepEqual(later.tools, earlier?.tools);
    assert.deepEqual(later.messages.slice(0, earlier?.messages.length), earlier?.messages);
  }
  assert.equal(fs.readdirSync(join(cwd, "store")).length, 1);
});

test("the SDK's loop stops when the person is away or a fault occurs, and streams too", async (t) => {
  const script = [plan("send"), plan("send"), plan("send"), run("send")];
  const server = await startModel((_, turn) => script[turn] ?? assert.fail("the script has ended"));
  t.after(() => server.close());
  const model = createOpenAICompatible({ name: "local", baseURL: server.url })(MODEL_NAME);
  const settings = { model, prompt: "Greet ada", telemetry: { isEnabled: false } };
  const gates = [
    person(),
    person(() => assert.fail("no screen")),
    person({ action: "approve" }),
  ].map((approver) => new Gate("Greet ada", { approver }));
  const sent = gates.map((gate) => addSend(gate).sent);
  const [away, broken, there] = gates as [Gate, Gate, Gate];

  await generateText({ ...settings, ...gated(away, { instructions: "Be brief." }) });
  assert.match(server.requests[0]?.body.messages[0]?.content ?? "", /^Be brief\.\n\nA gate checks/);
  await assert.rejects(generateText({ ...settings, ...gated(broken) }), /no screen/);
  await streamText({ ...settings, ...gated(there) }).consumeStream();

  assert.deepEqual(
    gates.map(({ phase }) => phase),
    ["proposed", "proposed", "completed"],
  );
  assert.deepEqual(sent, [[], [], ["ada"]]);
  assert.deepEqual(there.view().tokens, [
    { role: "planner", input: 10, output: 5 },
    { role: "executor", input: 10, output: 5 },
  ]);
});
