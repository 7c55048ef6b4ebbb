/** A long task, done by a model that knows only what is in its window. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { reply } from "../extension/scripts.ts";
import { until, World } from "../extension/world.ts";
import { serve } from "../support/loopback.ts";
import type { ChatRequest, ModelReply } from "../support/model.ts";

const ITEMS = 200;
const WINDOW_TOKENS = 8_000;
const HTML = { "content-type": "text/html" };
const ticket = (number: number): string => `T${String(number).padStart(3, "0")}`;
const TICKETS = Array.from({ length: ITEMS }, (_, at) => ticket(at + 1));
/** The worker is stopped while the site holds this one's request. */
const LOST = ticket(117);

/** The page never shows what was done, so only the ledger can know. */
function queue(url: string): string {
  const first = Number(new URL(url, "http://127.0.0.1").searchParams.get("from") ?? 0);
  const form = (name: string): string =>
    `<form method="post" action="/${name}"><button>Remind ${name}</button></form>`;
  return `<!doctype html><title>Queue</title>${TICKETS.slice(first, first + 5)
    .map(form)
    .join("")}`;
}

/** It keeps no state of its own between turns. */
function forgetfulModel(request: ChatRequest): ModelReply {
  if (JSON.stringify([request.messages, request.tools]).length / 4 > WINDOW_TOKENS) {
    const error = { code: "context_length_exceeded", message: "maximum context length is 8000" };
    return { status: 400, body: JSON.stringify({ error }) };
  }
  const told = request.messages.map(({ content }) => content).join("\n");
  const last = request.messages.at(-1)?.content;
  const rows = Number([...told.matchAll(/Ledger: Rows: (\d+)/g)].at(-1)?.[1]);
  const click = (name: string) => {
    const ref = new RegExp(`"Remind ${name}" \\[(e\\d+)\\]`).exec(last ?? "")?.[1];
    return ref ? [{ tool: "click", args: { ref, ledger_row: name } }] : [];
  };
  const look = [
    { tool: "update_ledger", args: { status: "processed" } },
    { tool: "read_page", args: {} },
  ];
  // Now and then it loses its place, and tries the last item again. The lost one is among those.
  const again = rows % 39 === 0 ? click(ticket(rows)) : [];
  const next = click(ticket(rows + 1));
  if (next.length > 0) return { calls: [...again, ...next, ...look] };
  if (rows < ITEMS) return { calls: look };
  const step = told.includes("(done)") ? [] : [{ tool: "step_done", args: { step: "1" } }];
  return { calls: [...step, { tool: "finish", args: { summary: "All reminded" } }] };
}

test("200 items go through compaction and a stopped worker, and none is sent twice", async (t) => {
  const received: string[] = [];
  let release = (): void => undefined;
  const site = await serve(({ method, url = "/" }, response) => {
    if (method !== "POST") return void response.writeHead(200, HTML).end(queue(url));
    const name = url.slice(1);
    received.push(name);
    const location = `/?from=${TICKETS.indexOf(name)}`;
    release = () => void response.writeHead(303, { location }).end();
    if (name !== LOST) release();
  });
  t.after(() => site.close());
  const uses = [{ tool: "click", target: "Remind", times: ITEMS + 5 }];
  const draft = { kind: "act", items: ITEMS, title: "Remind", steps: [{ action: "Remind", uses }] };
  const world = await World.withModel(
    t,
    () => (request) => (request.tools?.length ? forgetfulModel(request) : reply(draft)),
  );
  await world.tab.goto(site.origin);
  await world.approve("Send a reminder on each of the 200 tickets");
  await world.panel.reaches("running");
  await world.closePanel();
  for (const name of TICKETS.slice(0, TICKETS.indexOf(LOST) + 1))
    await until(() => received.includes(name));
  await world.stopWorker();
  release();

  const panel = await world.openPanel();
  for (const name of TICKETS) await until(() => received.includes(name));
  await panel.shows(`“Remind ${LOST}”`);
  await panel.shows("199");
  await panel.inspect("ledger-lost-row");
  assert.deepEqual(received, TICKETS);
  const sent = world.model.requests.map(({ body }) => JSON.stringify(body.messages));
  assert.ok(sent.filter((text) => text.includes("Earlier turns were dropped")).length > 100);
  assert.ok(sent.some((text) => text.includes("has had this action already")));
  assert.ok(sent.some((text) => text.includes("whose outcome is not known")));

  await panel.press("Confirm");
  await panel.reaches("completed");
  assert.deepEqual(received, TICKETS);
});
