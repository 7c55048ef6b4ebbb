/** Pi's own interface, in a pseudo-terminal. */
import assert from "node:assert/strict";
import { test } from "node:test";
import xterm from "@xterm/headless";
import { until } from "../../tests/support/until.ts";
import { calls, type Desk, done, FINISH, openDesk, propose, step, write } from "./desk.ts";

const [COLUMNS, ROWS] = [80, 40];
const [DOWN, ENTER, PAGE_UP, CTRL_ALT_P] = ["\x1b[B", "\r", "\x1b[5~", "\x1b\x10"];
const IN_A_TERMINAL = [
  ...["python3", "-c", "import pty, sys; pty.spawn(sys.argv[1:])"],
  ...["sh", "-c", `stty cols ${COLUMNS} rows ${ROWS}; exec "$@"`, "sh"],
];

function openTerminal(desk: Desk) {
  const { child } = desk.launch([], { wrapper: IN_A_TERMINAL });
  const terminal = new xterm.Terminal({ cols: COLUMNS, rows: ROWS, allowProposedApi: true });
  const press = (keys: string): boolean => child.stdin.write(keys);
  child.stdout.on("data", (text: string) => terminal.write(text));
  terminal.onData(press);
  function screen(): string {
    const { active } = terminal.buffer;
    const line = (_: unknown, at: number) =>
      active.getLine(active.baseY + at)?.translateToString(true);
    return Array.from({ length: ROWS }, line).join("\n");
  }
  async function sees(words: RegExp): Promise<string> {
    await until(() => words.test(screen())).catch(() => assert.match(screen(), words));
    return screen();
  }
  return {
    press,
    sees,
    async type(line: string): Promise<void> {
      press(line);
      await sees(new RegExp(`^ ?${line}`, "m"));
      press(ENTER);
    },
  };
}

test("a person reads the card in Pi's terminal, puts it off, and approves it", async (t) => {
  const desk = await openDesk(t);
  const disguised = "Greet\x1b[2J\nRevision 0000";
  const more = Array.from({ length: 8 }, (_, at) => step(`Look over part ${at + 1}`, {}));
  desk.says(
    propose("Say hello", step(disguised, { write: "hello.txt", bash: "make test" }), ...more),
  );
  const pi = openTerminal(desk);
  await pi.sees(/doer/);
  await pi.type("/plan Greet the world");
  const card = await pi.sees(
    /Approve revision [0-9a-f]{12}\? It has \d warning[^]*→ Not now[^]*plan: proposed/,
  );
  assert.match(card, /│ Warnings[^]*│ Revision [0-9a-f]{64}[^]*Carried out by: local\/doer/);

  // The card is longer than the window, and can be read while the question is open.
  pi.press(PAGE_UP);
  const top = await pi.sees(/At any step it may[^]*- write “hello\.txt”/);
  assert.match(top, /Greet<U\+001B>\[2J/);
  assert.doesNotMatch(top, /│ Revision 0000/);
  pi.press(PAGE_UP);
  await pi.sees(/Plan: Say hello[^]*At any step it may/);

  // Someone who was typing a message when the card came up approves nothing.
  pi.press(`just a moment${ENTER}`);
  await pi.sees(/Stop here[^]*plan: proposed/);
  assert.ok(!desk.events().includes("approved"));

  const steps = Array.from({ length: 9 }, (_, at) => done(String(at + 1)));
  desk.says(calls(write("hello.txt"), write("other.txt"), ...steps), calls(FINISH));
  await pi.type("Go ahead");
  // The window was left on the old card, and a question must come with its own.
  await pi.sees(/Carried out by[^]*→ Not now/);
  pi.press(DOWN + DOWN);
  await pi.sees(/→ Approve and run in a fresh session/);
  pi.press(ENTER);
  await pi.sees(/Changes made[^]*plan: completed, 9 of 9 steps done/);
  assert.deepEqual(desk.files(), { "hello.txt": "new" });

  pi.press(CTRL_ALT_P);
  assert.doesNotMatch(await pi.sees(/Plan mode is off/), /plan: /);
  pi.press(CTRL_ALT_P);
  await pi.sees(/Plan mode is on[^]*plan: planning/);
});
