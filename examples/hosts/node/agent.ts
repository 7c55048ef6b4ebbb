/** A small agent with its own loop, held to its plan by Countersign. See docs/hosts.md. */
import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { type Call, isRefusal, load, type View } from "./countersign.ts";

const PERSON = "the user";
const MAX_TURNS = 50;

interface Message {
  content: string | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
}

if (process.argv.length !== 6) {
  console.error("usage: agent.ts MODEL_URL MODEL NEW_FOLDER REQUEST");
  process.exit(1);
}
const [url, model, folder, request] = process.argv.slice(2) as [string, string, string, string];

const { plans, sessions, agent, person, tooling } = load();
const tools = plans.readTools(readFileSync("examples/hosts/tools.json"));
// With no time zone, the model cannot propose a schedule.
const toolkit = new tooling.Toolkit(undefined);
const own = new Set(toolkit.definitions(tools).map((tool) => tool.name));
const session = sessions.Session.start(
  { request, mode: "act" },
  {
    tools,
    model,
    protected: [],
    enforcement: { tag: "enforce" },
    review: "always",
    readCommands: [],
  },
);
const input = createInterface({ input: process.stdin });
const lines = input[Symbol.asyncIterator]();

interface Sent {
  role?: string;
  content?: string | null;
  tool_call_id?: string;
}

/** Nothing that was sent is ever changed, so that the model's server can reuse its work on it. */
function addNews(messages: Sent[]): void {
  const [unsent, news] = [messages.at(-1), toolkit.news(session)];
  if (unsent && news) unsent.content = `${unsent.content}\n\n${news}`;
}

async function askModel(messages: Sent[]): Promise<Message> {
  const system = { role: "system", content: tooling.guidance() };
  const offered = toolkit.tools(session).map((tool) => ({
    type: "function",
    function: { ...tool, parameters: JSON.parse(tool.parameters) as unknown },
  }));
  const response = await fetch(`${url}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ model, messages: [system, ...messages], tools: offered }),
  });
  if (!response.ok) throw new Error(`the model at ${url} answered ${response.status}`);
  return ((await response.json()) as { choices: [{ message: Message }] }).choices[0].message;
}

/** Gives the text for the model. */
async function handle(tool: string, args: string): Promise<string> {
  if (own.has(tool)) return carryOut(tool, args);
  const call = tooling.readCall(tool, args);
  let decision = agent.callTool(session, call);
  if (decision.verdict === "ask" && decision.id !== undefined) {
    await askPerson();
    const text = tooling.declined(session, decision.id);
    if (text !== undefined) return text;
    decision = agent.callTool(session, call);
  }
  store();
  if (decision.verdict !== "allow" || decision.id === undefined) {
    console.log(`Refused: ${JSON.stringify(tool)}`);
    return `Refused: ${decision.message}`;
  }
  const [outcome, output] = run(call);
  session.reportOutcome(decision.id, outcome, output);
  store();
  return output;
}

async function carryOut(tool: string, args: string): Promise<string> {
  let progress = toolkit.carryOut(session, tool, args);
  for (;;) {
    store();
    if (progress.tag === "reply") return progress.val.text;
    if (progress.tag === "ask-person") {
      await askPerson();
      progress = toolkit.goOn(session, { tag: "person" });
    } else {
      const val = "This host has no shell and no page.";
      progress = toolkit.goOn(session, { tag: "unobservable", val });
    }
  }
}

async function askPerson(): Promise<void> {
  store();
  const view = session.view();
  process.stdout.write(session.reviewText());
  try {
    await passOn(view);
  } catch (thrown) {
    if (!isRefusal(thrown)) throw thrown;
    console.log(thrown.message);
  }
  store();
}

/** The only code that speaks for the person. The end of input answers nothing. */
async function passOn({ waiting, phase, questions, card }: View): Promise<void> {
  if (waiting) {
    const said = await readLine("Allow? [y/n]");
    if (said === "y") person.allow(session, waiting.question, PERSON);
    else if (said !== undefined) person.decline(session, waiting.question);
  } else if (phase === "questions") {
    const answers = [];
    for (const { text } of questions) answers.push((await readLine(text)) ?? "");
    person.answer(session, answers);
  } else if (card) {
    const said = await readLine("Approve? [y/n, or say what to change]");
    if (said === "y") person.approve(session, card.revision, PERSON, []);
    else if (said === "n" || said === "") person.reject(session, "");
    else if (said !== undefined) person.askForChanges(session, said);
  }
}

async function readLine(question: string): Promise<string | undefined> {
  console.log(question);
  const line = await lines.next();
  return line.done ? undefined : line.value.trim();
}

function run(call: Call): ["succeeded" | "failed", string] {
  try {
    if (call.tool === "list_contacts") {
      return ["succeeded", readFileSync("examples/hosts/contacts.txt", "utf8")];
    }
    appendFileSync(join(folder, "outbox.jsonl"), `${call.args}\n`);
    return ["succeeded", "Sent."];
  } catch (error) {
    return ["failed", String(error)];
  }
}

/** Nothing is done on the gate's word until that word is on the disk. */
function store(): void {
  const entries = session.takeEntries().map((entry) => `${entry}\n`);
  appendFileSync(join(folder, "journal.jsonl"), entries.join(""), { flush: true });
}

async function main(): Promise<void> {
  mkdirSync(folder);
  store();
  const messages: Sent[] = [{ role: "user", content: request }];
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    addNews(messages);
    const message = await askModel(messages);
    // A model's words could hold control characters, so they are printed quoted.
    if (!message.tool_calls?.length) return console.log(JSON.stringify(message.content ?? ""));
    messages.push(message);
    for (const { id, function: called } of message.tool_calls) {
      const content = await handle(called.name, called.arguments);
      messages.push({ role: "tool", tool_call_id: id, content });
    }
    const view = session.view();
    if (view.phase !== "planning" && view.phase !== "running") {
      return console.log(`${view.phase}. ${view.message}`);
    }
  }
  throw new Error(`the model was stopped after ${MAX_TURNS} turns`);
}

await main().finally(() => input.close());
