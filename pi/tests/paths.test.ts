/** Which files Pi's own tools open and show. */
import assert from "node:assert/strict";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  calls,
  done,
  EXTENSION,
  FINISH,
  openDesk,
  propose,
  repeated,
  step,
  write,
} from "./desk.ts";
import { connect } from "./rpc.ts";

type Call = [string, object];

const HERE = "Approve and run here";
const TOOLS = ["--tools", "+grep,+find,+ls,+codemode"];
const edit = (path: string): Call => [
  "edit",
  { path, edits: [{ oldText: "old", newText: "new" }] },
];

/** What the model types, and the name on the disk that Pi finds for it. */
const LOOKALIKES = {
  "it's": "it’s",
  "caf\u00E9": "cafe\u0301",
  "l'\u00E9t\u00E9": "l’e\u0301te\u0301",
  "9 AM.x": "9\u202FAM.x",
  "a\u00A0b": "a b",
  "c\u3000d's": "c d’s",
};

test("every tool is judged by the lookalike that Pi would open", async (t) => {
  const desk = await openDesk(t);
  desk.put("../outside/private.txt", "old");
  const own = ["own/Ada’s.txt", "@types/g.d.ts", "types/g.d.ts", "own/e\u3000f", "own/e f"];
  for (const path of own) desk.put(path, `old ${path}`);
  desk.put("files/keep", "");
  for (const name of Object.values(LOOKALIKES)) {
    symlinkSync("../outside", join(desk.workspace, name));
    symlinkSync("../../outside/private.txt", join(desk.workspace, "files", name));
  }
  const typed = Object.keys(LOOKALIKES);
  const looks = [...typed, pathToFileURL(join(desk.workspace, "it's")).href].flatMap(
    (path): Call[] => [
      ["ls", { path }],
      ["find", { path, pattern: "*" }],
      ["grep", { path, pattern: "old" }],
      ["read", { path: `${path}/private.txt` }],
    ],
  );
  const pi = connect(desk, ...TOOLS);
  desk.says(
    calls(...looks, ["read", { path: "@types/g.d.ts" }], ["read", { path: "Bo's.txt" }]),
    propose(
      "Edit",
      repeated("Edit anywhere", "edit", "**", 25),
      step("Write", { write: "@types/*" }),
    ),
  );
  pi.type("/plan Edit some files");
  const card = await pi.dialog();
  for (const result of desk.results().slice(0, -2)) assert.match(result, /^Refused: .*outside/);
  assert.match(desk.results().slice(-2).join("\n"), /^old @types\/g.d.ts\nPath not found/);

  desk.says(
    calls(...typed.map((name) => edit(`files/${name}`))),
    calls(...["own/Ada's.txt", "@types/g.d.ts", "own/e\u3000f"].map(edit), done("1")),
    calls(write("@types/h.d.ts"), done("2")),
    calls(FINISH),
  );
  card.reply(HERE);
  await pi.settled();
  assert.equal(readFileSync(join(desk.top, "outside/private.txt"), "utf8"), "old");
  const changed = Object.entries(desk.files()).filter(([, text]) => text.startsWith("new"));
  assert.deepEqual(changed.map(([path]) => path).sort(), [
    "@types/g.d.ts",
    "@types/h.d.ts",
    "own/Ada’s.txt",
    "own/e\u3000f",
  ]);
});

test("a search of a folder shows no secret, until the plan grants it", async (t) => {
  const desk = await openDesk(t);
  for (const path of [
    ".env",
    "a/.env.local",
    "a/tls.pem",
    ".ssh/config",
    ".pi/notes",
    "../far/.env",
  ]) {
    desk.put(path, "KEY=sesame\nnear sesame");
  }
  // Outside a repository, Pi's `find` needs a newer fd than Debian 12 has.
  desk.put("../.git/HEAD", "");
  const odd = "a/{b,c} [d]*.txt";
  for (const path of [odd, "../far/open.txt"]) desk.put(path, "KEY=public");
  const grep = (more: object = {}): Call => ["grep", { pattern: "KEY", ...more }];
  const found = `${odd}:1: KEY=public`;
  const leftOut = (count: number): string =>
    `[Countersign] Entries left out, because they may hold secrets: ${count}.`;
  const looks: [Call, string | RegExp][] = [
    [grep({ context: 2 }), found],
    // Nor does the note about more matches give one away.
    [grep({ limit: 1 }), found],
    [grep({ pattern: "key=s", ignoreCase: true }), "No matches found"],
    [grep({ path: "a", glob: "*" }), found.slice(2)],
    [grep({ pattern: "(" }), /regex parse error/],
    [grep({ path: ".env" }), /^Refused/],
    [["ls", {}], `a/\n\n${leftOut(3)}`],
    [["find", { pattern: "*", path: "a" }], `${odd.slice(2)}\n\n${leftOut(2)}`],
    [
      ["codemode", { code: 'return [await tools.grep({pattern: "KEY"}), await tools.ls({})]' }],
      /public.*left out/,
    ],
  ];
  const pi = connect(desk, ...TOOLS);
  desk.says(
    calls(...looks.map(([call]) => call)),
    propose("Note", step("Note the keys", { write: "keys.md" })),
  );
  pi.type("/plan Find the keys");
  const card = await pi.dialog();
  for (const [at, [, expected]] of looks.entries()) {
    const result = desk.results()[at] ?? "";
    if (typeof expected === "string") assert.equal(result, expected);
    else assert.match(result, expected);
  }

  const amend: Call = ["request_amendment", { reason: "The key may be there" }];
  desk.says(
    calls(grep(), grep({ path: "../far" }), amend),
    calls(grep({ path: "../far" })),
    calls(grep({ path: ".env" }), amend),
    calls(grep({ path: ".env" }), done("1")),
    calls(FINISH),
  );
  card.reply(HERE);
  await pi.answer("Allow once");
  const question = await pi.dialog();
  assert.deepEqual(
    [desk.results().at(-4), desk.results().at(-1)],
    [found, "open.txt:1: KEY=public"],
  );
  assert.doesNotMatch(JSON.stringify(desk.requests()), /sesame/);
  question.reply("Approve the change to the plan");
  await pi.settled();
  assert.equal(desk.results().at(-2), ".env:1: KEY=sesame");
});

test("plan mode does not start in a Pi of another version", async (t) => {
  const desk = await openDesk(t);
  const pi = join(EXTENSION, "node_modules/@earendil-works/pi-coding-agent");
  const about = JSON.parse(readFileSync(join(pi, "package.json"), "utf8")) as object;
  desk.put("../newer/package.json", { ...about, version: "1.100.0" });
  const themes = "dist/modes/interactive/theme";
  cpSync(join(pi, themes), join(desk.top, "newer", themes), { recursive: true });
  desk.env.PI_PACKAGE_DIR = join(desk.top, "newer");
  const { stderr } = await desk.run(["-p", "/plan Greet the world"]);
  assert.match(stderr, /Plan mode needs Pi 1\.10 or 1\.11, and this is Pi 1\.100\.0.*npm install/);
  assert.deepEqual([desk.requests(), desk.ids()], [[], []]);
});
