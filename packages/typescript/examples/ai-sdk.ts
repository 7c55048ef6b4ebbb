/** An agent of Vercel's AI SDK, held to its plan. Usage: node ai-sdk.ts MODEL_URL MODEL FOLDER REQUEST */
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText } from "ai";
import { Gate } from "countersign";
import { gated } from "countersign/ai";
import { z } from "zod";

const [baseURL = "", name = "", store, request = ""] = process.argv.slice(2);
const gate = new Gate(request, { store });

gate.tool({
  name: "send_message",
  description: "Send one message to one address",
  inputSchema: z.object({ to: z.string(), text: z.string() }),
  free: ["text"],
  execute({ to, text }) {
    console.log("Sending", { to, text });
    return "Sent.";
  },
});

const model = createOpenAICompatible({ name: "local", baseURL })(name);
const telemetry = { isEnabled: false };
const { text } = await generateText({ model, prompt: request, telemetry, ...gated(gate) });
console.log(gate.phase, JSON.stringify(gate.view().message || text));
gate.close();
