/** A small agent with its own loop, held to its plan by Countersign. See docs/typescript.md. */
import { appendFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import { Gate, terminalApprover } from "countersign";

const MAX_TURNS = 50;

interface Message {
  role: string;
  content: string | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

if (process.argv.length !== 6) {
  console.error("usage: agent.ts MODEL_URL MODEL FOLDER REQUEST");
  process.exit(1);
}
const [url, model, folder, request] = process.argv.slice(2) as [string, string, string, string];

// Naming the streams lets the answers come through a pipe too.
const approver = terminalApprover({ input: process.stdin, output: process.stdout });
const gate = new Gate(request, { approver, store: folder, model });

gate.tool({
  name: "list_contacts",
  description: "List the user's contacts",
  effect: "read",
  execute: () => readFile(new URL("../contacts.txt", import.meta.url), "utf8"),
});

gate.tool({
  name: "send_message",
  description: "Send one message to one address",
  inputSchema: {
    type: "object",
    properties: { to: { type: "string" }, text: { type: "string" } },
    required: ["to", "text"],
  },
  free: ["text"],
  async execute({ to, text }) {
    await appendFile(join(folder, "outbox.jsonl"), `${JSON.stringify({ to, text })}\n`);
    return "Sent.";
  },
});

async function askModel(messages: Message[]): Promise<Message> {
  // Nothing that was sent is ever changed, so that the model's server can reuse its work on it.
  const [unsent, news] = [messages.at(-1), gate.news()];
  if (unsent && news) unsent.content = `${unsent.content}\n\n${news}`;
  const system = { role: "system", content: gate.instructions };
  const tools = gate.tools().map((tool) => ({ type: "function", function: tool }));
  const response = await fetch(`${url}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ model, messages: [system, ...messages], tools }),
  });
  if (!response.ok) throw new Error(`the model at ${url} answered ${response.status}`);
  return ((await response.json()) as { choices: [{ message: Message }] }).choices[0].message;
}

async function main(): Promise<void> {
  const messages: Message[] = [{ role: "user", content: request }];
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const message = await askModel(messages);
    // A model's words could hold control characters, so they are printed quoted.
    if (!message.tool_calls?.length) return console.log(JSON.stringify(message.content ?? ""));
    messages.push(message);
    for (const { id, function: called } of message.tool_calls) {
      const { text, refused } = await gate.call(called.name, called.arguments);
      if (refused) console.log(`Refused: ${JSON.stringify(called.name)}`);
      messages.push({ role: "tool", tool_call_id: id, content: text });
    }
    if (!gate.isActive) return console.log(`${gate.phase}. ${gate.view().message}`);
  }
  throw new Error(`the model was stopped after ${MAX_TURNS} turns`);
}

await main().finally(() => gate.close());
