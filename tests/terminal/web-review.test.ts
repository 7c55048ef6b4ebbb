/** `countersign review --web`: its page in both browsers, and what its server refuses. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { type IncomingHttpHeaders, request } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { describe, test, type TestContext } from "node:test";
import { fileURLToPath } from "node:url";
import type { Browser } from "puppeteer-core";
import { Panel } from "../extension/panel.ts";
import { launchChromium, launchFirefox } from "../support/browser.ts";
import { until } from "../support/until.ts";
import { calls, type Desk, NO_SANDBOX, openDesk, planned, ROOT, shell } from "./desk.ts";
import { giveToHost, writing } from "./hosted.ts";

/** Makes `BROWSER` a script that only notes what it was started with. */
function noteOpenings(desk: Desk) {
  const log = join(desk.workspace, "../opened");
  fs.writeFileSync(log, "");
  desk.env.BROWSER = `sh -c 'echo "$0" >> ${log}'`;
  const all = () => fs.readFileSync(log, "utf8").split("\n").slice(0, -1);
  const nth = (at: number) => until(() => all()[at]).then(() => all()[at] ?? "");
  return { all, nth };
}

async function show(t: TestContext, launching: Promise<Browser>, address: Promise<string>) {
  const browser = await launching;
  t.after(() => browser.close());
  const page = await browser.newPage();
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  // The page's policy refuses the styles that the accessibility check copies into it.
  const isOurs = (text: string) => !text.includes("inline style");
  page.on(
    "console",
    (said) => said.type() === "error" && isOurs(said.text()) && errors.push(said.text()),
  );
  await page.setViewport({ width: 1400, height: 900 });
  await page.goto(await address);
  await until(() => page.$(".status .badge").catch(() => null));
  return { panel: new Panel(page), page, errors };
}

function send(address: URL, headers: Record<string, string>, body?: string) {
  return new Promise<{ status?: number; headers: IncomingHttpHeaders; body: string }>(
    (resolve, reject) =>
      request(address, { method: body === undefined ? "GET" : "POST", headers }, async (reply) =>
        resolve({ status: reply.statusCode, headers: reply.headers, body: await text(reply) }),
      )
        .on("error", reject)
        .end(body),
  );
}

describe("the web review", { concurrency: true }, () => {
  test("in Chromium, the terminal's own plan is commented on, edited, run and stopped", async (t) => {
    const desk = openDesk(t);
    desk.settings(NO_SANDBOX);
    const uses = (target: string) => [
      { tool: "write_file", target },
      { tool: "shell", target: "sleep 600" },
    ];
    const plan = (path: string) => ({
      kind: "act",
      title: "Write <b>notes</b>",
      steps: [{ action: "Write it", uses: uses(path) }],
    });
    const model = await desk.model(
      planned(plan("a.txt")),
      planned(plan("b.txt")),
      calls(
        ["write_file", { path: "b.txt", content: "hello" }],
        ["write_file", { path: "c.txt", content: "more" }],
        ["request_amendment", { reason: "It needs a second file" }],
      ),
      calls(["shell", { command: "sleep 600" }]),
    );
    await desk.json("run", "Write notes", ...model.flags);
    const opened = noteOpenings(desk);
    const server = desk.headless("review", "--web");
    const { panel, page, errors } = await show(t, launchChromium(), opened.nth(0));

    await panel.shows("Write <b>notes</b>", "article.card");
    await panel.shows(desk.workspace, ".terms");
    assert.equal(await page.title(), "● Write <b>notes</b> – Countersign");
    assert.doesNotMatch(await panel.text(), /History|Settings|Schedules/);
    await panel.inspect("web-card");
    await panel.press("Write it");
    await panel.press("Comment on this step");
    await panel.fill("Your comment", "Call it b");
    await page.reload();
    await panel.press("Ask for changes");
    await panel.shows(/a\.txt[^]*b\.txt/, ".changes");
    assert.match(JSON.stringify(model.requests[1]), /Call it b/);
    await panel.press("Edit");
    await panel.fill("What it does", "Write the note");
    await panel.press("Save as a new revision");
    await panel.shows("Write the note", ".changes");
    assert.deepEqual(desk.files(), {});

    await panel.press("Approve");
    await panel.shows("It needs a second file", ".waiting");
    assert.deepEqual(desk.files(), { "b.txt": "hello" });
    await panel.press("Allow once");
    // A command that is under way holds up neither a reload nor Stop.
    await until(() => model.requests.length === 4);
    await page.reload();
    await panel.press("Calls");
    await panel.shows("sleep 600", ".folds");
    await panel.press("Stop");
    await panel.reaches("Cancelled");
    await panel.shows("Requests: 2", ".report");
    await panel.press("Journal");
    await panel.shows("ada (in a browser)", ".journal");
    assert.equal((await desk.run(["undo"])).status, 0);
    assert.deepEqual([errors, server.child.exitCode], [[], null]);
    server.child.kill("SIGINT");
    assert.equal((await server.ended()).status, 3);
  });

  test("in Firefox, another program's session is approved and followed, in one page", async (t) => {
    const desk = openDesk(t);
    const { id } = await desk.propose(writing("a.txt"));
    giveToHost(desk, id);
    const opened = noteOpenings(desk);
    const server = desk.headless("review", "--web", id);
    const german = launchFirefox({ extraPrefsFirefox: { "intl.accept_languages": "de" } });
    const { panel, page, errors } = await show(t, german, opened.nth(0));
    assert.equal((await desk.run(["review", "--web", id])).status, 0);
    assert.equal(opened.all().length, 1);

    await panel.shows("Darf “a.txt”", "article.card");
    await panel.press("Freigeben");
    await panel.offers("Pausieren");
    assert.equal((await desk.json("show", id)).phase, "running");
    await desk.run(["pause", id]);
    await panel.offers("Fortsetzen");
    assert.deepEqual([desk.files(), errors], [{}, []]);

    // A page that has gone no longer keeps another from opening.
    await page.close();
    await until(async () => {
      const next = desk.headless("review", "--web", id).ended();
      await Promise.race([next, opened.nth(1)]);
      return opened.all().length > 1;
    });
    server.child.kill("SIGTERM");
    const { status, text } = await server.ended();
    assert.deepEqual([status, text], [0, ""]);
  });

  test("the address works once, from its own origin, and reaches only the browser", async (t) => {
    const desk = openDesk(t);
    const { id, revision } = await desk.propose(writing("a.txt"));
    giveToHost(desk, id);
    const refusal = async () => {
      const { status, text } = await desk.run(["review", "--web"]);
      return `${status} ${text}`;
    };
    assert.match(await refusal(), /^1 .*no browser to open, and no terminal/);
    desk.env.BROWSER = "false";
    assert.match(await refusal(), /^1 .*the browser did not open/);

    const opened = noteOpenings(desk);
    const server = desk.headless("review", "--web");
    const file = fileURLToPath(await opened.nth(0));
    assert.equal(fs.statSync(file).mode & 0o777, 0o600);
    const address = new URL(/url=(.*)"/.exec(fs.readFileSync(file, "utf8"))?.[1] ?? "");
    const [ticket, origin] = [address.hash.slice(1), address.origin];
    const post = (path: string, body: string, headers: Record<string, string> = { origin }) =>
      send(new URL(path, address), headers, body);

    const { headers } = await send(address, {});
    assert.match(String(headers["content-security-policy"]), /frame-ancestors 'none'/);
    assert.equal((await send(address, { host: `other.example:${address.port}` })).status, 403);
    for (const others of [{}, { origin: "null" }, { origin: "http://127.0.0.1:1" }] as object[]) {
      assert.equal((await post("open", ticket, { ...others })).status, 403);
    }
    assert.equal((await post("open", "0".repeat(64))).status, 401);
    const { body: key, headers: given } = await post("open", ticket);
    assert.deepEqual([fs.existsSync(file), given["set-cookie"]], [false, undefined]);
    assert.equal((await post("open", ticket)).status, 401);

    const approval = { Approve: { revision, start: "Kept" } };
    const approve = JSON.stringify({ request: { Do: { command: approval } } });
    const as = (key: string, from = origin) => ({ origin: from, authorization: `Bearer ${key}` });
    assert.equal((await post("ask", approve)).status, 401);
    assert.equal((await post("ask", approve, as(ticket))).status, 401);
    assert.equal((await post("ask", approve, as(key, "http://127.0.0.1:1"))).status, 403);
    assert.equal((await post("watch?after=0", approve, as(key))).status, 400);
    assert.match((await post("ask", '{"request":"Settings"}', as(key))).body, /cannot be read/);
    assert.equal((await desk.json("show", id)).phase, "proposed");
    assert.equal((await post("ask", approve, as(key))).body, '{"value":null}');
    assert.equal((await desk.json("show", id)).phase, "running");

    // Once its page has gone, the server ends by itself.
    assert.match((await post("watch?after=0", '{"request":"Screen"}', as(key))).body, /a\.txt/);
    const { status, text: said } = await server.ended();
    assert.deepEqual([status, said], [0, ""]);
    const journal = fs.readFileSync(desk.journal(), "utf8");
    assert.ok(![ticket, key].some((secret) => (journal + opened.all().join()).includes(secret)));
    delete desk.env.BROWSER;
    await desk.terminal("review", "--web", id).until("/.countersign/review/#");

    // Even a plan that may run anything cannot start a review, or reach one.
    const steps = [
      { id: "1", action: "Anything", allow: [{ tool: "shell", args: { command: "any" } }] },
    ];
    desk.write("plan.json", JSON.stringify({ title: "Anything", steps }));
    const lines = [
      `curl ${origin}/`,
      `curl ${address.href}`,
      `cat ${file}`,
      "countersign review --web",
    ];
    const replay = [
      "replay",
      "--tools",
      join(ROOT, "crates/cli/src/tools/catalogue.json"),
      "--plan",
      "plan.json",
      "-",
    ];
    const verdicts = await desk.run(
      replay,
      lines.map((line) => JSON.stringify(shell(line))).join("\n"),
    );
    assert.deepEqual(verdicts.stdout.match(/(?<="reason":")[\w-]+/g), [
      "granted",
      "protected",
      "protected",
      "protected",
    ]);
  });

  test("a host that holds its own session answers the page as lines", async (t) => {
    const desk = openDesk(t);
    desk.settings("browser_opens_file = false");
    const opened = noteOpenings(desk);
    const server = desk.headless("review", "--web", "--stdio");
    createInterface(server.child.stdout).on("line", (line) => {
      const value = line.includes('"Status"') ? { is_over: false } : { asked: line };
      if (server.child.stdin.writable) server.child.stdin.write(`${JSON.stringify({ value })}\n`);
    });
    const address = new URL(await opened.nth(0));
    const { origin } = address;
    const { body: key } = await send(new URL("open", address), { origin }, address.hash.slice(1));
    const headers = { origin, authorization: `Bearer ${key}` };
    const { body } = await send(new URL("ask", address), headers, '{\n"request": "a\u2028b"}');
    assert.deepEqual(JSON.parse(body), { value: { asked: '{"request":"a\\u2028b"}' } });
    server.child.stdin.end();
    const { status, text } = await server.ended();
    assert.equal(status, 0);
    assert.ok(!text.includes(key) && !text.includes(address.hash.slice(1)));
  });
});
