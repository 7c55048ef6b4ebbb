/** MCP's two protocols, a server's own errors, and sending each call only once. */
import assert from "node:assert/strict";
import { describe, test, type TestContext } from "node:test";
import { serve } from "../support/loopback.ts";
import { openDesk } from "./desk.ts";
import { type Exchange, GREETING, messages, reply, runCalls, text, TOOLS } from "./mcp-http.ts";

const VERSION = "2026-07-28";
const COMPLETE = { resultType: "complete", ttlMs: 0, cacheScope: "private" };
const error = (message: string, code = -32000, data?: object) => ({
  error: { code, message, data },
});
type Handler = (exchange: Exchange) => unknown;

async function deskWith(t: TestContext, handle: Handler) {
  const desk = openDesk(t);
  const seen: (string | undefined)[] = [];
  const server = await serve(
    messages((exchange) => {
      seen.push(exchange.message.method);
      return handle(exchange);
    }),
  );
  t.after(() => server.close());
  desk.env.POST_KEY = "open-sesame";
  desk.settings(
    `[mcpServers.post]\nurl = "${server.origin}/mcp"\nheaders.Authorization = "Bearer \${POST_KEY}"\n`,
  );
  return { ...desk, sent: () => seen.filter((method) => method === "tools/call").length };
}

/** A server that speaks only 2026-07-28. */
const stateless =
  (onCall: Handler): Handler =>
  (exchange) => {
    const { method, params } = exchange.message;
    const { headers } = exchange.request;
    const versions = [
      headers["mcp-protocol-version"],
      params?._meta?.["io.modelcontextprotocol/protocolVersion"],
    ];
    if (versions.some((version) => version !== VERSION) || headers["mcp-method"] !== method) {
      return reply(exchange, error("Too old", -32022, { supported: [VERSION] }), 400);
    }
    if (method === "tools/call") return onCall(exchange);
    const about = { supportedVersions: [VERSION], capabilities: { tools: {} } };
    return reply(exchange, {
      result: { ...COMPLETE, ...(method === "tools/list" ? TOOLS : about) },
    });
  };

/** An older server, which forgets its session when `forget` is called. */
function withSession(onCall: (exchange: Exchange, forget: () => void) => unknown): Handler {
  let session = 0;
  return (exchange) => {
    const { message, request, response } = exchange;
    if (message.method === "initialize") {
      response.setHeader("mcp-session-id", String(++session));
      return reply(exchange, { result: GREETING });
    }
    if (request.headers["mcp-session-id"] !== String(session)) return response.writeHead(404).end();
    if (message.method === "tools/list") return reply(exchange, { result: TOOLS });
    if (message.method === "ping") return reply(exchange, { result: {} });
    return onCall(exchange, () => session++);
  };
}

describe("MCP's protocols", { concurrency: 2 }, () => {
  test("a server that speaks only 2026-07-28 works, on both transports, and loopback skips the proxy", async (t) => {
    const desk = await deskWith(
      t,
      stateless((call) => reply(call, { result: { ...COMPLETE, ...text("Hello") } })),
    );
    const proxy = await serve((_, response) => response.writeHead(502).end());
    t.after(() => proxy.close());
    desk.env.HTTP_PROXY = desk.env.ALL_PROXY = proxy.origin;
    const remote = await runCalls(desk, "post__send");
    assert.deepEqual([remote.status, desk.sent()], [0, 1], remote.text);
    desk.settings(desk.mcpServer("s", "stateless"));
    const local = await runCalls(desk, "s__greet");
    assert.equal(local.status, 0, local.text);
    assert.match(local.journal, /Hello/);
  });

  test("a server's reason for not starting is shown, short, plain and without its key", async (t) => {
    let answer: Handler = () => {};
    const desk = await deskWith(t, (exchange) => answer(exchange));
    const long = `No plan for open-sesame\n\x1b[2J${"open-sesame ".repeat(5000)}Pay at the desk`;
    const cases: [Handler, RegExp][] = [
      [
        (to) => reply(to, error(long), 402),
        /402; it said: No plan for \[masked\] <U\+001B>.*left out.*Pay at the desk $/,
      ],
      [
        (to) => reply(to, { ...error("Down for repairs"), id: null }, 503),
        /503; it said: Down for repairs/,
      ],
      [
        (to) => reply(to, error("Too old", -32022, { supported: ["2031-01-01"] }), 400),
        /only the protocol versions \["2031-01-01"\]/,
      ],
      [
        ({ response }) => response.writeHead(403).end("Wrong team"),
        /403; check its headers; it said: Wrong team/,
      ],
      [({ response }) => response.writeHead(404).end("<html>Lost</html>"), /404; check its url $/],
    ];
    for (const [handler, expected] of cases) {
      answer = handler;
      const { text, stderr } = await desk.run(["tools"]);
      assert.match(stderr.replace(/\s+/g, " "), expected);
      assert.doesNotMatch(text, /sesame/);
      assert.ok(stderr.length < 1300, stderr);
    }
    desk.settings(`${desk.mcpServer("s", "locked")}env.KEY = "\${POST_KEY}"\n`);
    assert.match(
      (await desk.run(["tools"])).stderr,
      /missing: it said: The key \[masked\] is revoked\n$/,
    );
  });

  const question = {
    method: "elicitation/create",
    params: {
      mode: "form",
      message: "Which box?",
      requestedSchema: { type: "object", properties: {} },
    },
  };
  const more = (rest: object) => ({
    result: { resultType: "input_required", requestState: "1", ...rest },
  });
  const endings: [string, Handler, string, RegExp][] = [
    [
      "an error with status 400",
      (to) => reply(to, error("No box for open-sesame"), 400),
      "failed",
      /400; it said: No box for \[masked\]/,
    ],
    [
      "an error with status 502",
      (to) => reply(to, error("Upstream timed out"), 502),
      "unknown",
      /502; it said: Upstream timed out/,
    ],
    [
      "an error that names no request",
      (to) => reply(to, { ...error("Unreadable"), id: null }),
      "failed",
      /it said: Unreadable/,
    ],
    [
      "a request for input",
      (to) => reply(to, more({ inputRequests: { box: question } })),
      "failed",
      /asked for input.*Which box\?/,
    ],
    [
      "a request for another round",
      (to) => reply(to, more({})),
      "unknown",
      /asked to be sent the call again/,
    ],
  ];
  for (const [name, onCall, outcome, expected] of endings) {
    test(`a call that ends in ${name} is sent once, and counts as ${outcome}`, async (t) => {
      const desk = await deskWith(t, stateless(onCall));
      const { status, text, journal } = await runCalls(desk, "post__send");
      assert.deepEqual([status, desk.sent()], [3, 1], text);
      assert.match(journal, expected);
      assert.match(journal, new RegExp(`"outcome":"${outcome}"`));
      assert.doesNotMatch(text + journal, /sesame/);
    });
  }

  test("a session that expired is replaced before a call, and never by sending the call again", async (t) => {
    const desk = await deskWith(
      t,
      withSession((call, forget) => {
        forget();
        if (desk.sent() < 3) reply(call, { result: text("Sent") });
        else call.response.writeHead(404).end();
      }),
    );
    const { journal } = await runCalls(desk, "post__send", 3);
    assert.deepEqual([desk.sent(), journal.match(/"outcome":"succeeded"/g)?.length], [3, 2]);
    assert.match(journal, /session has ended, and the call was not sent again/);
  });

  test("an older server that asks for input in the middle of a call is refused at once", async (t) => {
    const event = (body: object) => `data: ${JSON.stringify({ jsonrpc: "2.0", ...body })}\n\n`;
    let call: Exchange | undefined;
    const desk = await deskWith(
      t,
      withSession((exchange) => {
        const { message, response } = exchange;
        if (message.method === "tools/call") {
          call = exchange;
          response.writeHead(200, { "content-type": "text/event-stream" });
          return response.write(event({ id: "box", ...question }));
        }
        response.writeHead(202).end();
        const result = { ...text(message.error ? "You refused" : "You answered"), isError: true };
        return call?.response.write(event({ id: call.message.id, result }));
      }),
    );
    assert.match((await runCalls(desk, "post__send")).journal, /You refused/);
  });
});
