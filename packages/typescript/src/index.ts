/** Holds an AI agent's tool calls to a plan that a person has approved. Start with `Gate`. */
export { browserApprover, type BrowserOptions } from "./browser.ts";
export { type CallOptions, Refusal, type Reply } from "./calls.ts";
export { ComponentError, CountersignError, NotRun, OutcomeUnknown, StoreError } from "./errors.ts";
export { Gate, type ToolDefinition, type Usage } from "./gate.ts";
export type { Effect, Phase, Role } from "./host/types.ts";
export type { GateOptions, OpenOptions } from "./options.ts";
export type { Answer, Approver, Review } from "./review.ts";
export type { JsonSchema, Schema } from "./schema.ts";
export { terminalApprover } from "./terminal.ts";
export type { ToolOptions } from "./tool.ts";
export type { Card, Report, View } from "./view.ts";
