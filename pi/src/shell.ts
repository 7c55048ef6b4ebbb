/** Pi's own `bash` tool, with Countersign's way of running a line. Its name, description and arguments stay Pi's. */
import {
  type BashOperations,
  type BashToolOptions,
  createBashToolDefinition,
  createLocalBashOperations,
  type ExtensionContext,
} from "@earendil-works/pi-coding-agent";
import { refuseLinks } from "#countersign";
import { type Changes, listed } from "./changes.ts";
import { isOurShell, hiddenFiles, SHELL } from "./environment.ts";
import type { Command, Gate } from "./gate.ts";
import { MaskedOutput } from "./masking.ts";
import { expand } from "./paths.ts";
import type { PlanMode } from "./plan-mode.ts";
import type { RunOptions } from "./sandbox.ts";

type Bash = ReturnType<typeof createBashToolDefinition>;
type Exit = Awaited<ReturnType<BashOperations["exec"]>>;

const IN_A_SANDBOX =
  "bash runs in a sandbox that cannot see the file in which Pi saves long output. " +
  "Redirect such output to a file in /tmp, which later commands can search.";

/** Without these, `git status` in a cloned folder can run whatever that folder's own settings name. */
const GIT_SETTINGS = { "safe.bareRepository": "explicit", "core.fsmonitor": "false" };

/** They follow any that the user has set in this way. */
function withGitSettings(given: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  const env = { ...given };
  let count = Number.parseInt(env.GIT_CONFIG_COUNT ?? "") || 0;
  for (const [key, value] of Object.entries(GIT_SETTINGS)) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count}`] = value;
    count += 1;
  }
  return { ...env, GIT_CONFIG_COUNT: String(count) };
}

export class Shell {
  readonly #host: PlanMode;
  readonly #gate: Gate;
  readonly #changes: Changes;
  #offered: "plain" | "unconfined" | "confined" = "plain";
  /** A tool that Pi runs by itself can still make several calls at once. */
  #queue: Promise<unknown> = Promise.resolve();

  constructor(host: PlanMode, gate: Gate, changes: Changes) {
    this.#host = host;
    this.#gate = gate;
    this.#changes = changes;
  }

  /** Takes the place of Pi's tool when plan mode is first entered. Another extension's tool is left alone. */
  offer(ctx: ExtensionContext): void {
    const { pi, runsCommands } = this.#host;
    const wanted = !runsCommands ? "plain" : this.#host.sandbox(ctx) ? "confined" : "unconfined";
    if (wanted === this.#offered) return;
    const present = pi.getAllTools().find(({ name }) => name === SHELL);
    if (present?.sourceInfo.path !== `builtin:${SHELL}` && !isOurShell(present)) return;
    this.#offered = wanted;
    pi.registerTool({
      ...createBashToolDefinition(ctx.cwd),
      ...(wanted === "confined" && { promptGuidelines: [IN_A_SANDBOX] }),
      // Each command is then judged only after the one before it has had its effect.
      executionMode: runsCommands ? "sequential" : undefined,
      defaultActive: false,
      execute: (...call) => {
        if (!this.#host.runsCommands) return this.#piTool(call[4]).execute(...call);
        const result = this.#queue.then(() => this.#execute(...call));
        this.#queue = result.catch(() => undefined);
        return result;
      },
    } satisfies Bash);
  }

  #settings(): BashToolOptions {
    const { shellPath, shellCommandPrefix } = this.#host.pi.getSettings();
    return { shellPath: shellPath && expand(shellPath), commandPrefix: shellCommandPrefix };
  }

  #piTool(ctx: ExtensionContext, operations?: BashOperations): Bash {
    return createBashToolDefinition(ctx.cwd, { ...this.#settings(), operations });
  }

  async #execute(...call: Parameters<Bash["execute"]>): ReturnType<Bash["execute"]> {
    const [id, { command: written }, , , ctx] = call;
    const command = this.#gate.commandOf(id);
    if (!command) throw new Error("Refused: the gate has not allowed this command.");
    const { plan } = command;
    if (!plan.isConfined && command.isRead) {
      command.outcome = "not-run";
      refuseLinks(plan, SHELL, "command", written);
      command.outcome = undefined;
    }

    let isError = false;
    const exec: BashOperations["exec"] = async (line, cwd, given) => {
      const output = new MaskedOutput(given.onData);
      const options = { ...given, onData: (data: Buffer) => output.add(data) };
      try {
        if (!plan.isConfined) {
          const env = withGitSettings(given.env);
          const local = createLocalBashOperations(this.#settings());
          return await local.exec(line, cwd, { ...options, env });
        }
        const ended = await this.#runConfined(line, command, options, output, ctx);
        // Before approval no change is meant to last.
        isError = ended.isRefused && plan.phase() !== "planning";
        return ended;
      } finally {
        output.flush();
      }
    };
    const result = await this.#piTool(ctx, { exec }).execute(...call);
    return isError ? { ...result, isError } : result;
  }

  async #runConfined(
    line: string,
    command: Command,
    options: RunOptions,
    output: MaskedOutput,
    ctx: ExtensionContext,
  ): Promise<Exit & { isRefused: boolean }> {
    const { plan, id, isCheck } = command;
    command.outcome = "not-run";
    const sandbox = this.#host.sandbox(ctx);
    const permission = plan.use((session) => session.permissionFor(id));
    if (!sandbox || !permission) throw new Error("Refused: this command cannot be confined.");

    const finished = await sandbox.run(line, permission, hiddenFiles(ctx), options);
    command.outcome = finished.outcome;
    if ("error" in finished) {
      output.note("None of its changes reached the workspace.");
      throw finished.error;
    }
    const { exitCode, changed } = finished;
    if (!changed) return { exitCode, isRefused: false };
    if (isCheck) {
      output.note(`It is a check, so its changes are dropped: ${listed(changed)}.`);
      return { exitCode, isRefused: false };
    }
    const held = { plan, sandbox, command: id, changed };
    const { isApplied, text } = await this.#changes.settle(held, ctx);
    output.note(text);
    return { exitCode, isRefused: !isApplied };
  }
}
