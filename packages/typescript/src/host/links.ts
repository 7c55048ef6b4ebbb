/** The links that a line goes through. The gate reads only its text, so without a sandbox nothing else would notice. */
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { isAbsolute, matchesGlob, relative, resolve } from "node:path";
import type { OpenSession } from "./open-session.ts";
import { isFolder, isInside } from "./paths.ts";

const COMMENT_OR_WORD = /#.*|(?:'[^']*'|"(?:\\[^]|[^"\\])*"|\\[^]|[^ \t\n|&;<>()'"\\])+/g;
const QUOTING = /'([^']*)'|"((?:\\[^]|[^"\\])*)"|\\([^])/g;
/** Of opening braces and commas in one word, since each pair multiplies its forms. */
const MOST_BRACES = 24;
const BRACES = /\{([^{}]*,[^{}]*)\}/;

/** Braces and commas that were in quotes come back percent-encoded, so that they are not expanded. */
function unquoted(word: string): string {
  const inner = (_: string, single?: string, double?: string, escaped = ""): string => {
    const text = single ?? double?.replace(/\\\n|\\(["$`\\])/g, "$1") ?? escaped.replace("\n", "");
    return text.replace(/[{,}]/g, encodeURIComponent);
  };
  return word.replaceAll("%", "%25").replace(QUOTING, inner);
}

function withoutBraces(word: string): string[] {
  if (BRACES.test(word) && (word.match(/[{,]/g)?.length ?? 0) > MOST_BRACES) {
    throw new Error("Refused: the line has too many braces to check for links. Name the files.");
  }
  const choices = BRACES.exec(word)?.[1]?.split(",");
  return choices?.flatMap((choice) => withoutBraces(word.replace(BRACES, () => choice))) ?? [word];
}

function wordsOf(line: string): string[] {
  // A lone quote in a here-document would otherwise hide the lines after it.
  const texts = line.includes("<<") ? [line, ...line.split("\n")] : [line];
  return texts
    .flatMap((text) => text.match(COMMENT_OR_WORD) ?? [])
    .filter((word) => !word.startsWith("#"))
    .flatMap((word) => withoutBraces(unquoted(word)))
    .map(decodeURIComponent);
}

/** The paths that exist. Each `..` is left in, since after a link it leads somewhere else. */
function pathsOf(folder: string, word: string): string[] {
  let paths = [isAbsolute(word) ? "" : folder];
  for (const part of word.split("/")) {
    const matches = (path: string): string[] =>
      /[*?[]/.test(part) && isFolder(`${path}/`)
        ? readdirSync(`${path}/`).filter((name) => matchesGlob(name, part))
        : [];
    paths = paths
      .flatMap((path) => [...new Set([part, ...matches(path)])].map((name) => `${path}/${name}`))
      .filter(existsSync);
  }
  return paths;
}

/** Each path that a line names, outright or by a glob, and that goes through a link, with where it leads. */
export function linksNamed(workspace: string, line: string): Map<string, string> {
  const words = wordsOf(line);
  // A `cd` can fail, so each word is tried in every folder that the shell could be in.
  const folders = new Set([workspace]);
  for (const entered of words.filter((_, at) => /^(cd|-C|--|-L|-P)$/.test(words[at - 1] ?? ""))) {
    const inner = [...folders].flatMap((it) => [resolve(it, entered), ...pathsOf(it, entered)]);
    for (const path of inner.filter(isFolder)) {
      folders.add(resolve(path)).add(realpathSync.native(path));
    }
  }
  // An option may carry a path, as in `--file=x` and `-fx`.
  const carried = words.flatMap((word) => /^(?:--[^=]+=|-\w)(.+)/s.exec(word)?.[1] ?? []);
  const links = new Map<string, string>();
  for (const word of new Set([...words, ...carried])) {
    // The gate allows no such path, so this is a pattern or some other text.
    if (isAbsolute(word) && !word.startsWith(`${workspace}/`)) continue;
    for (const path of [...folders].flatMap((folder) => pathsOf(folder, word))) {
      const real = realpathSync.native(path);
      if (real !== resolve(path)) links.set(resolve(path), real);
    }
  }
  return links;
}

/** Throws if a line that needs no grant would read through a link what it could not read by name. */
export function refuseLinks(open: OpenSession, tool: string, argument: string, line: string): void {
  const { workspace } = open.environment;
  for (const [path, real] of linksNamed(workspace, line)) {
    const args = { [argument]: `cat './${relative(workspace, real).replaceAll("'", "'\\''")}'` };
    const isRead = open.use(
      (session, { tooling }) =>
        session.decide(tooling.readCall(tool, JSON.stringify(args))).reason === "read",
    );
    if (isRead) continue;
    const where = isInside(workspace, real) ? "to a secret" : "out of the workspace";
    throw new Error(`Refused: ${relative(workspace, path)} goes through a link ${where}.`);
  }
}
