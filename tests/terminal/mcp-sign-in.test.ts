/** Signing in to a remote MCP server. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { describe, test, type TestContext } from "node:test";
import { serve } from "../support/loopback.ts";
import { until } from "../support/until.ts";
import { calls, type Desk, done, FINISH, openDesk } from "./desk.ts";
import { runCalls } from "./mcp-http.ts";
import { startService, TOKEN_MARK } from "./mcp-oauth.ts";

const TOKEN = new RegExp(TOKEN_MARK);
const settings = (url: string, more = "") => `[mcpServers.post]\nurl = "${url}"\n${more}\n`;
const fileOf = (desk: Desk) => join(desk.sessions, "../sign-ins/post.key");
const problems = async (desk: Desk) => (await desk.run(["tools"])).stderr;

/** Starts to sign in at a terminal, and returns the address to which the service sends the browser. */
async function startSignIn(desk: Desk) {
  const program = desk.terminal("sign-in", "post");
  const page = /http\S+/.exec(await program.until("address here."))?.[0] ?? "";
  const response = await fetch(page, { redirect: "manual" });
  return { program, back: new URL(response.headers.get("location") ?? "") };
}

/** With a browser that says yes. */
async function signIn(desk: Desk) {
  desk.env.BROWSER = `'${process.execPath}' -e 'fetch(process.argv[1])'`;
  const { status, text } = await desk.run(["sign-in", "post"]);
  assert.equal(status, 0, text);
  assert.doesNotMatch(text, TOKEN);
}

async function signedIn(t: TestContext, seconds = 3600) {
  const [desk, service] = [openDesk(t), await startService(t)];
  service.seconds = seconds;
  desk.settings(settings(service.url));
  await signIn(desk);
  return { desk, service };
}

describe("signing in to an MCP server", { concurrency: 2 }, () => {
  test("from the first refusal to signing out", async (t) => {
    const [desk, service] = [openDesk(t), await startService(t)];
    desk.settings(settings(service.url));
    assert.match(await problems(desk), /401; run `countersign sign-in post`/);

    const { program, back } = await startSignIn(desk);
    const other = new URL(back);
    other.searchParams.set("state", "another");
    assert.equal((await fetch(other)).status, 400);
    assert.equal((await fetch(back)).status, 200);
    assert.match((await program.ended()).text, /Signed in to post/);
    assert.deepEqual(service.asked[0]?.scopes, ["mail"]);
    const modes = [fileOf(desk), dirname(fileOf(desk))].map(
      (path) => fs.statSync(path).mode & 0o777,
    );
    assert.deepEqual(modes, [0o600, 0o700]);

    const { status, text, journal } = await runCalls(desk, "post__send");
    assert.equal(status, 0, text);
    assert.match(journal, /Sent for \[masked\]/);
    assert.doesNotMatch(text + journal, TOKEN);

    desk.settings(settings(`${service.url}/other`));
    assert.match(await problems(desk), /url has changed.*`countersign sign-in post`/);
    const elsewhere = service.seen.filter(({ path }) => path === "/mcp/other");
    assert.deepEqual(elsewhere, [{ path: "/mcp/other", header: undefined }]);

    assert.match((await desk.run(["sign-out", "post"])).text, /Signed out of post\./);
    assert.deepEqual([fs.existsSync(fileOf(desk)), service.refresh.size], [false, 0]);
  });

  test("a registered client, its scopes, a refusal and a pasted address", async (t) => {
    const client = {
      client_id: "ours",
      client_secret: "hush hush",
      redirect_uris: ["http://127.0.0.1/callback"],
    };
    const [desk, service] = [openDesk(t), await startService(t, client)];
    desk.settings(settings(service.url));
    assert.match((await desk.run(["sign-in", "post"])).text, /set oauth.client_id/);

    desk.env.POST_SECRET = client.client_secret;
    const oauth =
      'oauth = { client_id = "ours", client_secret = "${POST_SECRET}", scopes = ["admin"] }';
    desk.settings(settings(service.url, oauth));
    const refused = await startSignIn(desk);
    refused.back.searchParams.set("error", "access_denied");
    await fetch(refused.back);
    assert.match((await refused.program.ended()).text, /cannot sign in to post.*access_denied/);
    assert.equal(fs.existsSync(fileOf(desk)), false);

    const { program, back } = await startSignIn(desk);
    program.child.stdin.write(`${back.href}\n`);
    assert.match((await program.ended()).text, /Signed in to post/);
    delete desk.env.POST_SECRET;
    service.access.clear();
    assert.match(await problems(desk), /403; it needs the scopes "mail"/);
    assert.equal(service.renewals, 1);
  });

  test("tokens are renewed unattended, and by one process at a time", async (t) => {
    const { desk, service } = await signedIn(t, 0);
    service.seconds = 3600;
    assert.deepEqual(await Promise.all([desk, desk, desk].map(problems)), ["", "", ""]);
    assert.equal(service.renewals, 1);

    const { id, revision } = await desk.propose({
      title: "Send",
      steps: [{ id: "1", action: "Send", calls: [{ tool: "post__send", args: {} }] }],
      schedule: { kind: "once", in: "PT1S" },
    });
    const { schedule } = await desk.json("approve", id, revision);
    service.access.clear();
    await until(() => Date.now() >= Date.parse(schedule.next ?? "") + 1000);
    assert.match((await desk.cron().ended()).text, /completed/);
    assert.deepEqual([service.renewals, service.calls], [2, 1]);

    service.access.clear();
    service.isDown = true;
    assert.match(await problems(desk), /try again later.*Down for repairs/);
    service.isDown = false;
    service.refresh.clear();
    assert.match(
      await problems(desk),
      /has ended, so run `countersign sign-in post`.*\[masked\] is spent/,
    );
  });

  test("a call that is answered with 401 is not sent again with the new token", async (t) => {
    const { desk, service } = await signedIn(t);
    service.rejectsCalls = true;
    assert.match(
      (await runCalls(desk, "post__send")).journal,
      /now renewed, but the call was not sent again/,
    );
    assert.deepEqual([service.calls, service.renewals], [1, 1]);
  });

  test("the agent cannot read the tokens, even when they lie in its workspace", async (t) => {
    const [desk, service] = [openDesk(t), await startService(t)];
    desk.env.XDG_DATA_HOME = join(desk.workspace, "data");
    desk.settings(settings(service.url));
    await signIn(desk);
    const path = "data/countersign/sign-ins/post.key";
    assert.match(desk.files()[path] ?? "", TOKEN);
    desk.write("data/note.txt", "An access_token is not in here");
    desk.write("look.sh", `cat data/note.txt ${path} | tr a-z A-Z`);
    fs.symlinkSync(path, join(desk.workspace, "link.txt"));
    const model = await desk.model(
      calls(
        ["read_file", { path }],
        ["read_file", { path: "link.txt" }],
        ["search_files", { path: ".", pattern: "access_token" }],
        ["shell", { command: "sh look.sh" }],
      ),
      calls(done(), FINISH),
    );
    const plan = { title: "Look", steps: [{ id: "1", action: "Look" }] };
    const { id, revision } = await desk.propose(plan, ...model.flags);
    await desk.run(["approve", id, revision]);
    const told = JSON.stringify(model.requests);
    assert.match(told, /is not in here.*IS NOT IN HERE/);
    assert.doesNotMatch(told, new RegExp(TOKEN_MARK, "i"));
  });

  test("a stored sign-in of format 1 opens, and a damaged or newer one is left as it is", async (t) => {
    const [desk, service] = [openDesk(t), await startService(t)];
    desk.settings(settings(service.url));
    fs.mkdirSync(dirname(fileOf(desk)), { recursive: true });
    const client = {
      id: "ours",
      secret: null,
      secret_in_body: false,
      token_endpoint: service.url,
      revocation_endpoint: null,
    };
    const tokens = { access_token: TOKEN_MARK, refresh_token: null, renew_at: null };
    const stored = { format: 1, url: service.url, resource: service.url, client, ...tokens };
    fs.writeFileSync(fileOf(desk), JSON.stringify(stored));
    assert.match(await problems(desk), /no longer accepts your sign-in.*\[masked\] is not known/);
    for (const [content, expected] of [
      [JSON.stringify({ ...stored, format: 2 }), /has format 2.*upgrade Countersign/],
      [
        JSON.stringify({ ...stored, renew_at: TOKEN_MARK }),
        /post.key is damaged; run `countersign sign-out post`/,
      ],
    ] as const) {
      fs.writeFileSync(fileOf(desk), content);
      assert.match(await problems(desk), expected);
      assert.match((await desk.run(["sign-in", "post"])).text, expected);
      assert.equal(fs.readFileSync(fileOf(desk), "utf8"), content);
    }
    assert.match((await desk.run(["sign-out", "post"])).text, /Signed out.*not revoked/);
    assert.match(await problems(desk), /401; run `countersign sign-in post`/);
  });

  test("what cannot be signed in to says why", async (t) => {
    const desk = openDesk(t);
    let page = "";
    const server = await serve((request, response) => {
      if (!page || request.url !== "/.well-known/oauth-authorization-server")
        return void response.writeHead(404).end();
      const endpoints = { authorization_endpoint: page, token_endpoint: `${server.origin}/token` };
      response.end(JSON.stringify({ issuer: server.origin, ...endpoints }));
    });
    t.after(() => server.close());
    const refusal = async (toml: string) => {
      desk.settings(toml);
      const { status, text } = await desk.run(["sign-in", "post"]);
      assert.equal(status, 1, text);
      return text;
    };
    assert.match(await refusal(""), /there is no \[mcpServers.post\]/);
    assert.match(
      await refusal(settings(server.origin, 'headers.authorization = "x"')),
      /no Authorization header/,
    );
    assert.match(
      await refusal(settings(server.origin)),
      /neither asks for a sign-in nor offers one/,
    );
    // The same server, under an address that does not count as loopback.
    page = `${server.origin.replace("127.0.0.1", "[::ffff:7f00:1]")}/authorize`;
    assert.match(await refusal(settings(server.origin)), /needs https.*ffff/);
    assert.match((await desk.run(["sign-out", "../history"])).text, /1 to 24 letters/);
  });
});
