/** What the docs show is still there: their links, source files, commands and flags, and the first run. */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { openDesk, ROOT } from "./desk.ts";

const FENCE = /^ *(`{3,})(\w*)\n([^]*?)^ *\1$/gm;
const CODE_SPAN = /(`+)([^]+?)\1/g;
const FLAG = /(?<![\w-])--[a-z][a-z-]*/g;
/** These pages mostly name the flags of other programs. */
const ABOUT_OTHER_PROGRAMS = /shell-reader|development|benchmark|performance|ARCHITECTURE/;
const OTHER_PROGRAMS_FLAGS = [
  "--example",
  "--no-sandbox",
  "--password",
  "--plan-model",
  "--wait",
  "--worktree",
];

function readPage(path: string) {
  const text = readFileSync(join(ROOT, path), "utf8");
  const prose = text.replace(FENCE, "");
  return {
    path,
    prose,
    blocks: (...languages: string[]) =>
      [...text.matchAll(FENCE)]
        .filter(([, , language = ""]) => languages.includes(language))
        .map(([, , , body = ""]) => body),
    spans: [...prose.matchAll(CODE_SPAN)].map(([, , code = ""]) => code.replace(/\s+/g, " ")),
  };
}

const docs = readdirSync(join(ROOT, "docs"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".md"))
  .map((name) => join("docs", name));
const pages = ["README.md", "ARCHITECTURE.md", ...docs].map(readPage);

const captures = (text: string, pattern: RegExp) =>
  [...text.matchAll(pattern)].map(([, found = ""]) => found);

/** As GitHub makes them. */
function anchorsOf(path: string): string[] {
  const { prose } = readPage(path);
  const headings = captures(prose, /^#+ (.*)$/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
  return [...headings, ...captures(prose, /<a id="(.*?)">/g)];
}

test("every link leads to a file and an anchor, and every page is linked", () => {
  const broken: string[] = [];
  const linked = new Set<string>();
  for (const { path, prose } of [...pages, readPage("CHANGELOG.md")]) {
    for (const link of captures(prose.replace(CODE_SPAN, ""), /(?:\]\(|src=")([^)"]+)/g)) {
      if (/^https?:/.test(link)) continue;
      const [file, anchor] = link.split("#");
      const target = file ? join(dirname(path), file) : path;
      if (file) linked.add(target);
      const resolves =
        existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
      if (!resolves) broken.push(`${path}: ${link}`);
    }
  }
  assert.deepEqual(broken, []);
  assert.deepEqual(
    docs.filter((path) => !linked.has(path)),
    [],
  );
});

test("every source file that the docs name exists", () => {
  const source = /^(crates|extension|packages|wit|tests\/\w+)\/[\w./-]*$/;
  const missing = pages.flatMap(({ path, spans }) =>
    spans
      .filter((span) => source.test(span) && !existsSync(join(ROOT, span)))
      .map((span) => `${path}: ${span}`),
  );
  assert.deepEqual(missing, []);
});

test("every command and flag in the docs is in the program's help", () => {
  const help = (...words: string[]) =>
    execFileSync(join(ROOT, "dist/countersign"), [...words, "--help"], { encoding: "utf8" });
  const flagsIn = (text: string) => captures(text, /^ +(?:-\w, )?(--[a-z-]+)/gm);
  const overview = help();
  const commands = captures(overview, /^ {2}([a-z][a-z-]*) {2}/gm).filter(
    (name) => name !== "help",
  );
  const flags = new Map(commands.map((command) => [command, flagsIn(help(command))]));
  flags.set("", flagsIn(overview));
  const everyFlag = new Set([...[...flags.values()].flat(), ...OTHER_PROGRAMS_FLAGS]);

  const wrong: string[] = [];
  /** `line` is what follows the program's name. */
  function check(path: string, line: string): void {
    const own = line.replace(/"[^"]*"|'[^']*'/g, "TEXT").split(/ -- | #| [|>]| &&/)[0] ?? "";
    const command = own.startsWith("-") ? "" : (own.split(" ")[0] ?? "");
    const known = flags.get(command);
    if (!known || own.match(FLAG)?.some((flag) => !known.includes(flag))) {
      wrong.push(`${path}: ${line}`);
    }
  }

  for (const { path, blocks, spans } of pages) {
    const scripts = blocks("sh", "crontab", "ini").map((block) => block.replaceAll("\\\n", ""));
    for (const code of [...scripts, ...spans]) {
      const lines = captures(code, /(?:^ *|&& |(?:dist|bin)\/)countersign +([a-z-].*)/gm);
      for (const line of lines) check(path, line);
    }
    if (ABOUT_OTHER_PROGRAMS.test(path)) continue;
    // Prose often leaves out the program's name, or the command's too.
    for (const span of spans) {
      const [first = ""] = span.split(" ");
      if (commands.includes(first)) check(path, span);
      else if (/^--[a-z]/.test(first) && !everyFlag.has(first)) wrong.push(`${path}: ${span}`);
    }
  }
  assert.deepEqual(wrong, []);

  const table = /^## Commands$([^]*?)^## /m.exec(readPage("docs/terminal.md").prose)?.[1] ?? "";
  const listed = captures(table, /^\| (`.*?) \|/gm).flatMap((cell) =>
    captures(cell, /`([a-z-]+)/g),
  );
  assert.deepEqual(new Set(listed), new Set(commands));
});

test("the first run's terminal commands print what the page shows", async (t) => {
  const desk = openDesk(t);
  const page = readPage("docs/first-run.md");
  // The program is already built, and `./dev run` belongs to the browser's half.
  const script = page
    .blocks("sh")
    .join("")
    .replace(/^\.\/dev .*\n/gm, "");
  const inATerminal =
    "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
  const shell = spawn("python3", ["-Sc", inATerminal, "bash", "-ec", script], {
    cwd: ROOT,
    env: { ...desk.env, TMPDIR: desk.workspace, NO_COLOR: "1" },
    timeout: 120_000,
  });
  let printed = "";
  shell.stdout.setEncoding("utf8").on("data", (text: string) => {
    printed += text;
    if (printed.endsWith("leave? ")) shell.stdin.write("approve\n");
  });
  assert.deepEqual(await once(shell, "close"), [0, null], printed);

  const plain = (text: string) => text.replace(/\b[0-9a-f]{12,}\b/g, "ID").replace(/\s+/g, " ");
  const shown = page.blocks("text").flatMap((block) => block.split("…"));
  assert.ok(shown.length > 0);
  for (const part of shown) {
    assert.ok(plain(printed).includes(plain(part).trim()), `${part}\nis not in\n${printed}`);
  }
  // The page ends with `undo`.
  assert.deepEqual(desk.files(), {});
});
