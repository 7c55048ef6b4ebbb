/** The table of changes: on the card, as the question of values, and as the report. */
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { serve } from "../support/loopback.ts";
import { atEnd } from "../support/pages.ts";
import { download } from "./download.ts";
import type { Panel } from "./panel.ts";
import { agent, call, click, finish, hang, operate, reply } from "./scripts.ts";
import { usuallyInChromium, World } from "./world.ts";

const MUGS = ["Blue mug", "Red mug", "Green mug"];
const LONG_NAME = `Hand-thrown stoneware mug, <b>second</b> quality, ${"SKU0123456789".repeat(4)}`;

/** Mug n has its form at `/mugs/n`. Saving the one that is `broken` gets a 500. */
async function shop(t: TestContext, broken?: string) {
  const saved: string[] = [];
  const server = await serve(async (request, response) => {
    const name = MUGS[Number(/^\/mugs\/(\d)/.exec(request.url ?? "")?.[1])];
    const body = (await request.toArray()).join("");
    const isPost = request.method === "POST";
    if (isPost) saved.push(`${name ?? request.url} ${body}`);
    const form = `<h1>${name}</h1><form method=post>
      <label>Price <input name=price value=9.00></label><button>Save</button></form>`;
    const home = `<h1>Shop</h1><button onclick="fetch('/stock', { method: 'POST' })">Stock</button>`;
    response.writeHead(isPost && broken && name === broken ? 500 : 200, {
      "content-type": "text/html",
    });
    response.end(`<!doctype html><title>Shop</title>${name ? form : home}`);
  });
  atEnd(t, server.close);
  return { origin: server.origin, saved };
}

function plan(origin: string, step: object) {
  return {
    title: "Reprice the mugs",
    sites: [origin],
    steps: [{ id: "1", action: "Change each mug", ...step }],
    memory: { ledger: { action: "change" } },
  };
}

/** It needs no model. */
function exactPlan(origin: string, mugs = MUGS) {
  const calls = mugs.flatMap((name, at) => [
    { tool: "navigate", args: { url: `${origin}/mugs/${at}` } },
    { tool: "type_text", element: { role: "textbox", name: "Price" }, args: { text: "12.50" } },
    {
      tool: "click",
      element: { role: "button", name: "Save", record: [name] },
      enters: { Price: "12.50" },
      row: name,
    },
  ]);
  return plan(origin, { calls });
}

function grant(record: string, control: string, more: object = {}) {
  const context = { control: { equals: control }, record: { named: record } };
  return { tool: "click", row: record, max_calls: 1, context, enters: {}, ...more };
}

function reprice(record: string, limit: unknown = { equals: "12.50" }) {
  return grant(record, "Save", { enters: { Price: limit }, from: { Price: "9.00" } });
}

function variedPlan(origin: string) {
  const text = "Dishwasher safe.\nHolds 350 ml, and keeps a drink warm for about half an hour.";
  const orders = Array.from({ length: 8 }, (_, at) => `Order: #${1041 + at}`);
  const allow = [
    reprice("Blue mug"),
    grant("Chipped mug", "Delete", { also: orders }),
    grant(LONG_NAME, "Save", {
      enters: { Description: { equals: text }, Colour: { equals: "Grey" }, Stock: "ask" },
      from: { Description: "Dishwasher safe.", Colour: "" },
    }),
  ];
  return plan(origin, { allow });
}

const box = (name: string): string => `.change textarea[aria-label="${name}"]`;

async function type(panel: Panel, name: string, text: string): Promise<void> {
  await panel.page.waitForSelector(box(name));
  await panel.page.$eval(
    box(name),
    (field, text) => {
      (field as HTMLTextAreaElement).focus();
      (field as HTMLTextAreaElement).select();
      document.execCommand("insertText", false, text);
    },
    text,
  );
}

function typed(panel: Panel, name: string): Promise<string> {
  return panel.page.$eval(box(name), (field) => (field as HTMLTextAreaElement).value);
}

usuallyInChromium("one Approve takes the ticks and the typed values", async (world, t) => {
  const { origin, saved } = await shop(t);
  await world.tab.goto(origin);
  await world.panel.paste(exactPlan(origin));
  await world.panel.press("All rows");
  await world.panel.shows("Every row is unticked", ".actions");
  assert.ok(await world.panel.page.$(".actions .primary:disabled"));
  await world.panel.press("Blue mug");
  await world.panel.press("Green mug");
  await type(world.panel, "Price for Green mug", "14");
  assert.doesNotMatch(await world.panel.text(".steps"), /12\.50|Save/);
  await world.panel.inspect("table-edited");

  await world.closePanel();
  const panel = await world.openPanel();
  await panel.shows("2 of 3 ticked", ".tally");
  assert.equal(await typed(panel, "Price for Green mug"), "14");
  await panel.press("Approve");
  await panel.shows("2 of 2 done", ".report .tally");
  assert.deepEqual(saved, ["Blue mug price=12.50", "Green mug price=14"]);
});

usuallyInChromium("each of 500 rows can be reached, with Approve in view", async (world) => {
  const { panel } = world;
  const allow = Array.from({ length: 499 }, (_, at) => reprice(`Mug ${at + 1}`));
  allow.push(grant("Old mug", "Delete", { also: ["Order: #7"] }));
  await panel.paste(plan(world.site.origin, { allow }));
  await panel.shows("500 of 500 ticked", ".tally");
  assert.doesNotMatch(await panel.text(), /Mug 21\b/);
  const isInView = await panel.page.$eval(
    ".actions .primary",
    (approve) => approve.getBoundingClientRect().bottom <= innerHeight,
  );
  assert.ok(isInView);
  await panel.inspect("table-500");

  await panel.press("Next");
  await type(panel, "Price for Mug 21", "1");
  await panel.page.select(".pager select", "480");
  await panel.shows(/Mug 499[^]*Old mug\s+“Delete”[^]*Order: #7/, ".change-table");
  await panel.fill("Filter rows", "mug 49");
  await panel.press("All matching rows");
  await panel.shows("485 of 500 ticked", ".tally");
  await panel.fill("Filter rows", " ");
  await panel.press("Changed by you: 16");
  await panel.shows("Mug 21", ".change");
  assert.equal(await typed(panel, "Price for Mug 21"), "1");
  await panel.press("More goes with it: 1");
  await panel.shows("Old mug", ".change:only-of-type");
});

usuallyInChromium("values that were not known are confirmed as one table", async (world, t) => {
  const { origin, saved } = await shop(t);
  const rows = ["Blue mug", "Red mug"].map((row) => ({ row, values: { Price: "11" } }));
  const moves = [
    call("propose_values", { rows }),
    call("navigate", { url: `${origin}/mugs/0` }),
    ...operate("type_text", "Price", { text: "11.50" }),
    ...click("Save"),
    call("step_done", { step: "1", note: "" }),
    finish,
  ];
  await world.useModel(agent([], moves));
  await world.tab.goto(origin);
  const { panel } = world;
  await panel.paste(plan(origin, { allow: rows.map(({ row }) => reprice(row, "ask")) }));
  await panel.press("Approve");
  await panel.shows("Use these values?", ".waiting");
  await type(panel, "Price for Blue mug", "11.50");
  await panel.press("Red mug");
  await panel.inspect("table-values");
  await panel.press("Confirm");
  await panel.shows(/Blue mug[^]*Done[^]*11\.50[^]*Red mug[^]*Left out by you/, ".report");
  assert.deepEqual(saved, ["Blue mug price=11.50"]);
});

test("records that the plan could not name are confirmed as one table", async (t) => {
  const world = await World.start(t);
  const { origin, saved } = await shop(t);
  const rows = ["Blue mug", "Red mug"].map((row) => ({ row, values: {} }));
  const moves = [
    call("propose_values", { rows }),
    call("navigate", { url: `${origin}/mugs/0` }),
    ...click("Save"),
    call("step_done", { step: "1", note: "" }),
    finish,
  ];
  await world.useModel(agent([], moves));
  await world.tab.goto(origin);
  const { panel } = world;
  const context = { control: { equals: "Save" }, record: "ask" };
  await panel.paste(
    plan(origin, { allow: [{ tool: "click", max_calls: 5, context, enters: {} }] }),
  );
  await panel.shows("Records that you confirm during the run");
  await panel.press("Approve");
  await panel.shows("Change these records?", ".waiting");
  await panel.press("Red mug");
  await panel.inspect("table-records");
  await panel.press("Confirm");
  await panel.reaches("Partly done");
  assert.deepEqual(saved, ["Blue mug price=9.00"]);
});

usuallyInChromium("the report is the table, with what the server answered", async (world, t) => {
  const { origin, saved } = await shop(t, "Red mug");
  await world.tab.goto(origin);
  const { panel } = world;
  await panel.paste(exactPlan(origin, MUGS.slice(0, 2)));
  await panel.press("Approve");
  await panel.shows("1 of 2 done", ".report .tally");
  await panel.shows(/Red mug[^]*Failed[^]*HTTP 500[^]*POST \S+\/mugs\/1/, ".report .flagged");
  assert.equal((await panel.text()).match(/HTTP 500/g)?.length, 1);
  assert.equal(await panel.page.$(".ledger"), null);
  assert.equal(saved.length, 2);
  await panel.inspect("table-report");
  if (world.browserName === "chromium") {
    const csv = await download(world, "Export as CSV", ".csv");
    assert.match(csv, /"Red mug",.*"Price",.*"12.50",.*"failed","POST .*HTTP 500/);
  }
  await panel.reaches("Partly done");
  await panel.press("History");
  await panel.shows("Partly done", ".row .badge");
});

test("edits that a new revision leaves behind are listed", async (t) => {
  const { panel, site } = await World.start(t);
  await panel.paste(variedPlan(site.origin));
  await panel.shows(LONG_NAME, ".record-name");
  await panel.shows(/Order: #1043\s+and 5 more/, ".also");
  await panel.inspect("table-varied");
  await type(panel, "Price for Blue mug", "13");
  await type(panel, `Colour for ${LONG_NAME}`, "Red");
  await panel.press(`Undo your change to Colour for ${LONG_NAME}`);
  await panel.press("Chipped mug");
  await panel.press("Edit");
  await panel.shows("belong to this revision");
  await panel.fill("Title", "Tidy the mugs");
  await panel.press("Save as a new revision");
  await panel.shows(/Blue mug, Price: 13\s+Chipped mug: unticked\s+Dismiss/, ".leftovers");
  await panel.shows("3 of 3 ticked", ".tally");
  assert.equal(await typed(panel, "Price for Blue mug"), "12.50");
  await panel.inspect("table-leftovers");
  await panel.press("Dismiss");
  await panel.page.waitForSelector(".leftovers", { hidden: true });
});

test("the table runs from right to left in Arabic", async (t) => {
  const world = await World.start(t);
  await world.panel.paste(variedPlan(world.site.origin));
  await world.panel.shows("Blue mug");
  const locales = join(world.folder, "extension", "_locales");
  cpSync(join(locales, "ar"), join(locales, "en"), { recursive: true });
  const panel = await world.restartBrowser();
  await panel.press("Reprice the mugs");
  await panel.shows("Blue mug", "[dir=rtl] .change");
  await panel.inspect("table-arabic");
});

test("the planner's looks are shown, and Stop ends them", async (t) => {
  const { origin } = await shop(t);
  const calls = [{ tool: "navigate", args: { url: `${origin}/mugs/0` } }];
  const replies = [reply({ kind: "look", calls })];
  const world = await World.withModel(t, () => () => replies.shift() ?? { hang: true });
  await world.tab.goto(origin);
  const { panel } = world;
  await panel.ask("Set the price of the blue mug to 12.50");
  await panel.shows(/Looked.*mugs\/0/, ".looking");
  await panel.inspect("looking");
  await panel.press("Stop");
  await panel.reaches("Cancelled");
});

test("a stopped request can be marked as only reading, until it is removed in Settings", async (t) => {
  const { origin, saved } = await shop(t);
  const world = await World.withModel(t, () => agent([], [...click("Stock"), hang()]));
  await world.tab.goto(origin);
  const { panel } = world;
  await panel.paste(plan(origin, { allow: [reprice("Blue mug")] }));
  await panel.press("Approve");
  await panel.press("Requests that were stopped");
  await panel.shows(`POST ${origin}/stock`, ".held");
  await panel.shows(/0 of 1 done[^]*Blue mug[^]*Pending/, "article .change-table");
  await panel.inspect("table-held");
  await panel.press("Calls");
  await panel.shows(/Looked[^]*Held back.*Stock/, ".log");
  await panel.press("Only reads on this site");
  await panel.page.waitForSelector(".held", { hidden: true });
  assert.deepEqual(saved, []);

  const saveSettings = async () => {
    await panel.press("Save");
    await panel.page.waitForSelector(".status");
    return (await world.stored("settings")).join();
  };
  await panel.press("Settings");
  await panel.shows(`POST ${origin}/stock`, ".reads");
  await panel.inspect("settings-reads");
  assert.match(await saveSettings(), /stock/);
  await panel.press("Settings");
  await panel.press(`Remove POST ${origin}/stock`);
  assert.doesNotMatch(await saveSettings(), /stock/);
});
