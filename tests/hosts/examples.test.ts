/** The example hosts, as their readers run them. `./dev test` builds them, and says where they are. */
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test, type TestContext } from "node:test";
import { promisify } from "node:util";
import { withCore } from "../../packages/typescript/dist/host/index.js";
import { type Answer, MODEL_NAME, startModel } from "../support/model.ts";

function place(variable: string): string {
  return process.env[variable] ?? assert.fail(`${variable} is not set; run ./dev test`);
}

const RUST = join(place("CARGO_TARGET_DIR"), "release/examples");
const HOSTS = {
  Rust: [join(RUST, "agent")],
  Python: [place("COUNTERSIGN_PYTHON"), "-B", "examples/hosts/python/agent.py"],
  Node: [process.execPath, "--import", "tsx", "examples/hosts/node/agent.ts"],
};
const [ADA, BO, EVE] = ["ada@team.example", "bo@team.example", "eve@press.example"];

const calls = (...list: [string, object | string][]): Answer => ({
  calls: list.map(([tool, args]) => ({ tool, args })),
});
const send = (to: string): [string, object] => [
  "send_message",
  { to, text: "Olá 👋", ledger_row: to },
];
function propose(...people: string[]): Answer {
  const uses = [{ tool: "send_message", target: "", times: 3, limits: { to: { one_of: people } } }];
  const steps = [{ action: "Greet each one\nWarnings", uses, done_when: "Each has a message" }];
  return calls(["propose_plan", { title: "Greet the team", items: people.length, steps }]);
}

async function run([program = "", ...args]: string[], typed: string): Promise<string> {
  // Python's wasmtime keeps compiled code under the home folder.
  const env = { PATH: process.env.PATH, HOME: resolve("node_modules/.cache/hosts") };
  const running = promisify(execFile)(program, args, { env });
  running.child.stdin?.end(typed);
  return (await running).stdout;
}

async function play(t: TestContext, host: string[], script: Answer[], typed: string) {
  const top = mkdtempSync(join(tmpdir(), "host-"));
  const model = await startModel((_, turn) => script[turn] ?? assert.fail("the script has ended"));
  t.after(() => model.close().finally(() => rmSync(top, { recursive: true })));
  const printed = await run(
    [...host, model.url, MODEL_NAME, join(top, "a"), "Greet the team"],
    typed,
  );
  assert.equal(model.requests.length, script.length, printed);
  const lines = (name: string) => {
    // The packages keep each session in a folder of its own.
    const path = readdirSync(top, { recursive: true, encoding: "utf8" }).find((it) =>
      it.endsWith(name),
    );
    return path ? readFileSync(join(top, path), "utf8").trimEnd().split("\n") : [];
  };
  return {
    printed,
    requests: model.requests.map(({ body }) => body),
    sent: lines("outbox.jsonl").map((line) => JSON.parse(line) as unknown),
    journal: withCore(({ sessions }) =>
      sessions.readJournal(lines("journal.jsonl"), undefined),
    ).map(({ kind }) => kind),
  };
}

for (const [language, host] of Object.entries(HOSTS)) {
  test(`the ${language} host does what was approved, and nothing else`, async (t) => {
    const question = { text: "The press too?", options: ["yes", "no"], recommended: "no" };
    const script = [
      calls(["list_contacts", {}], send(ADA), ["approve", {}], ["send_message", "{"]),
      calls(["ask_questions", { questions: [question] }]),
      propose(ADA, BO, EVE),
      propose(ADA, BO),
      calls(send(ADA), send(ADA), send(EVE), ["request_amendment", { reason: "She asked" }]),
      calls(send(EVE), send(BO), ["update_ledger", { status: "processed" }]),
      calls(["step_done", { step: "1", note: "" }], ["finish", { summary: "Two were greeted" }]),
    ];
    const typed = "no\nLeave Eve out\ny\nn\n";
    const { printed, requests, sent, journal } = await play(t, host, script, typed);

    assert.deepEqual(
      sent,
      [ADA, BO].map((to) => ({ to, text: "Olá 👋" })),
    );
    assert.match(printed, /May not be undoable\n {2}.*ada@team\.example/);
    assert.match(printed, /Greet each one\n {6}\| Warnings\n/);
    assert.match(printed, /completed\. Two were greeted\n$/);
    assert.deepEqual(
      [journal.filter((kind) => kind === "approved").length, journal.at(-1)],
      [1, "completed"],
    );

    const results = requests.at(-1)?.messages.filter(({ role }) => role === "tool") ?? [];
    const expected = [
      /^Ada <ada@team\.example>/,
      /^Refused: .*Until a plan is approved/,
      /^Refused: .*"approve"/,
      /^Refused: The call cannot be read/,
      /the user said: no$/,
      /asked for changes: Leave Eve out$/,
      /^The plan is approved/,
      /^Sent\.$/,
      /^Refused: .*has had this action already/,
      /^Refused: .*ask for an amendment/,
      /^The person said no/,
      /^Refused: /,
      /^Sent\.$/,
      /Rows: 2, of which unresolved: 0/,
    ];
    assert.equal(results.length, expected.length);
    const withoutNews = results.map(({ content }) => content?.split("\n\nProgress:")[0] ?? "");
    expected.forEach((pattern, at) => assert.match(withoutNews[at] ?? "", pattern));
    for (const [at, later] of requests.slice(1).entries()) {
      const earlier = requests[at];
      assert.deepEqual(later.tools, earlier?.tools);
      assert.deepEqual(later.messages.slice(0, earlier?.messages.length), earlier?.messages);
    }
    const last = JSON.stringify(requests.at(-1));
    const copies = requests.map((request) => {
      const text = JSON.stringify(request);
      return text.includes("The person said no") ? undefined : text.split("Plan: Greet").length - 1;
    });
    // An amendment is a new revision, after which the plan is given again.
    assert.deepEqual([...new Set(copies)], [0, 1, undefined]);
    assert.match(last, /Progress:\\nLedger: Rows: 2, of which resolved: 2/);
    assert.match(JSON.stringify(requests[0]?.tools), /"ledger_row":/);
  });

  test(`the ${language} host lets the person confirm each open value`, async (t) => {
    const uses = [{ tool: "send_message", times: 3, limits: { to: "ask" } }];
    const script = [
      calls(["propose_plan", { title: "Greet", steps: [{ action: "Greet them", uses }] }]),
      calls(send(EVE), send(ADA)),
      calls(send(BO)),
    ];
    const { printed, requests, sent } = await play(t, host, script, "y\nn\ny\n");
    assert.deepEqual(sent, [{ to: ADA, text: "Olá 👋" }]);
    assert.match(requests.at(-1)?.messages.at(-2)?.content ?? "", /^The person said no/);
    assert.match(printed, /The run needs you\n[^]*to: bo@team\.example\n[^]*\nwaiting\./);
  });

  test(`the ${language} host takes silence for no approval`, async (t) => {
    const script = [
      { calls: [propose(ADA), calls(send(ADA))].flatMap((turn) => turn.calls ?? []) },
    ];
    const { printed, sent, journal } = await play(t, host, script, "");
    assert.deepEqual([sent, journal], [[], ["started", "proposed", "called"]]);
    assert.match(printed, /Refused: "send_message"\nproposed\./);
  });
}

test("the twenty-line host gates its call", async () => {
  assert.match(await run([join(RUST, "gate")], "y\n"), /Pay the rent[^]*The plan grants it\.\n$/);
});
