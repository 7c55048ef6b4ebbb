/** Pi as the gate must know it: its tools, its model, and the files that steer it. */
import { type Dirent, existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import {
  CONFIG_DIR_NAME,
  type ExtensionAPI,
  type ExtensionContext,
  getAgentDir,
  getPackageDir,
  type ToolInfo,
} from "@earendil-works/pi-coding-agent";
import { type Environment, isInside, programFolders, type Tool, withoutLinks } from "#countersign";
import { nameOf } from "./models.ts";
import { PACKAGE } from "./places.ts";
import type { Settings } from "./settings.ts";

type Nature = Pick<Tool, "effect" | "free" | "roles">;

export const SHELL = "bash";

const PATH: Tool["roles"] = [["path", "path"]];

/** By where the tool comes from too, since an extension can replace `read` with anything. */
const BUILT_IN: Record<string, Nature> = {
  "builtin:read read": { effect: "read", free: ["offset", "limit"], roles: PATH },
  "builtin:ls ls": { effect: "read", free: ["limit"], roles: PATH },
  "builtin:find find": { effect: "read", free: ["pattern", "limit"], roles: PATH },
  "builtin:grep grep": {
    effect: "read",
    free: ["pattern", "ignoreCase", "literal", "context", "limit"],
    roles: [...PATH, ["glob", "path"]],
  },
  "builtin:write write": { effect: "write", free: ["content"], roles: PATH },
  "builtin:edit edit": { effect: "write", free: ["edits"], roles: PATH },
  "builtin:bash bash": { effect: "write", free: ["timeout"], roles: [["command", "shell"]] },
  // A script reaches files and programs only by calling tools, and each of those calls is gated.
  "builtin:codemode codemode": { effect: "read", free: ["code"], roles: [] },
  "builtin:tool-search tool_search": { effect: "read", free: ["query", "limit"], roles: [] },
};

/** A tool's hints about itself are not verified, so they count for nothing. */
const UNKNOWN: Nature = { effect: "destructive", free: [], roles: [] };

export function natureOf(tool: ToolInfo | undefined): Nature {
  const source = isOurShell(tool) ? `builtin:${SHELL}` : tool?.sourceInfo.path;
  return BUILT_IN[`${source} ${tool?.name}`] ?? UNKNOWN;
}

/** One of the tools by which the model plans and reports. These do not go through the gate. */
export function isOurs(tool: ToolInfo | undefined): boolean {
  return tool?.name !== SHELL && isRegisteredHere(tool);
}

export function isOurShell(tool: ToolInfo | undefined): boolean {
  return tool?.name === SHELL && isRegisteredHere(tool);
}

function isRegisteredHere(tool: ToolInfo | undefined): boolean {
  const source = tool?.sourceInfo.path ?? "";
  return existsSync(source) && withoutLinks(source) === withoutLinks(join(PACKAGE, "src/index.ts"));
}

function catalogue(pi: ExtensionAPI): Tool[] {
  const active = new Set(pi.getActiveTools());
  const isReachable = ({ name, exposure }: ToolInfo): boolean =>
    active.has(name) || exposure === "codemode" || exposure === "deferred";
  return pi
    .getAllTools()
    .filter((tool) => isReachable(tool) && !isOurs(tool))
    .map((tool) => ({
      name: tool.name,
      description: tool.description,
      parameters: JSON.stringify(tool.parameters),
      ...natureOf(tool),
    }));
}

function spellings(paths: string[]): string[] {
  const all = paths
    .map((path) => resolve(path))
    .flatMap((path) => (existsSync(path) ? [path, withoutLinks(path)] : [path]));
  return [...new Set(all)];
}

/** Pi's settings, logins and sessions. */
function ownFiles(ctx: ExtensionContext): string[] {
  const workspace = withoutLinks(ctx.cwd);
  const settings = [getAgentDir(), join(ctx.cwd, CONFIG_DIR_NAME)];
  // A settings file is often a link into a repository of dotfiles.
  const linked = settings
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder, { withFileTypes: true }))
    .filter((entry) => entry.isSymbolicLink())
    .map((entry) => join(entry.parentPath, entry.name));
  const { sessionManager } = ctx;
  // Sessions can be kept loose in the workspace, and then only this one's file can be named.
  const sessions = [sessionManager.getSessionDir(), sessionManager.getSessionFile() ?? ""]
    .filter((path) => path !== "")
    .filter((path) => !isInside(withoutLinks(resolve(path)), workspace));
  return spellings([...settings, ...linked, ...sessions, join(workspace, CONFIG_DIR_NAME)]);
}

/**
 * What commands must not see. A folder in the workspace is hidden file by file, and its skills and prompts stay: if the
 * whole of it were missing, `git add -A` would stage the deletion of what git tracks there.
 */
export function hiddenFiles(ctx: ExtensionContext): string[] {
  const workspace = withoutLinks(ctx.cwd);
  const sessions = spellings([ctx.sessionManager.getSessionDir()]);
  const isPrivate = (entry: Dirent): boolean =>
    !entry.isDirectory() || ["sessions", "countersign"].includes(entry.name);
  return ownFiles(ctx)
    .filter(existsSync)
    .map(withoutLinks)
    .flatMap((path) => {
      const isShared = isInside(workspace, path) && !sessions.includes(path);
      if (!isShared || !statSync(path).isDirectory()) return [path];
      const entries = readdirSync(path, { withFileTypes: true });
      return entries.filter(isPrivate).map(({ name }) => join(path, name));
    });
}

/** Whoever could change the program or its settings could loosen the sandbox. */
function programFiles(program: string | undefined): string[] {
  return [...(program ? [program] : []), ...programFolders()];
}

export function environmentOf(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  { staleAfterDays, stalledAfterMinutes }: Settings,
  program?: string,
): Environment & { workspace: string } {
  const workspace = withoutLinks(ctx.cwd);
  return {
    tools: catalogue(pi),
    workspace,
    model: ctx.model && nameOf(ctx.model),
    protected: spellings([...ownFiles(ctx), PACKAGE, getPackageDir(), ...programFiles(program)]),
    enforcement: { tag: "enforce" },
    review: "always",
    readCommands: [],
    staleAfterSeconds: staleAfterDays ? BigInt(staleAfterDays * 86_400) : undefined,
    stalledAfterSeconds: stalledAfterMinutes ? BigInt(stalledAfterMinutes * 60) : undefined,
  };
}
