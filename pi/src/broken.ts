/** What is left of the extension when its component or its settings cannot be loaded. */
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { natureOf } from "./environment.ts";
import { say } from "./screen.ts";

export function refuseChanges(pi: ExtensionAPI, what: "component" | "settings", why: string): void {
  const message = `Countersign's ${what} did not load, so every change is refused: ${why}`;
  pi.on("session_start", (_event, ctx) => {
    ctx.ui.setStatus("countersign", "plan: unavailable, so changes are refused");
    say(ctx, message, "error");
  });
  pi.on("tool_call", ({ toolName }) => {
    const tool = pi.getAllTools().find(({ name }) => name === toolName);
    return natureOf(tool).effect === "read" ? undefined : { block: true, reason: message };
  });
  for (const name of ["plan", "plans"]) {
    pi.registerCommand(name, {
      description: `Unavailable: Countersign's ${what} did not load`,
      handler: async (_words, ctx) => say(ctx, message, "error"),
    });
  }
}
