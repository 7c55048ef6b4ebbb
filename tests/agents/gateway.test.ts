/** `countersign mcp`, between the official SDK's client and the real filesystem server. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ROOT } from "../terminal/desk.ts";
import { approveAsTold, openProject, sessionsOf } from "./programs.ts";

const SERVER = join(ROOT, "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");

test("the gateway offers a server's tools, and holds each call to the plan", async (t) => {
  const desk = await openProject(t);
  assert.match((await desk.run(["mcp"])).text, /no tool to serve; list your MCP servers/);
  const command = join(ROOT, "dist/countersign");
  desk.settings(`[mcpServers.itself]\ncommand = ${JSON.stringify(command)}\nargs = ["mcp"]\n`);
  assert.match((await desk.run(["mcp"])).text, /cannot be one of Countersign's own servers/);
  const args = JSON.stringify([SERVER, "${workspace}/.."]);
  desk.settings(
    `[mcpServers.files]\ncommand = ${JSON.stringify(process.execPath)}\nargs = ${args}\ntrust_read_only_hints = true\n`,
  );
  desk.write("long.txt", "word ".repeat(20_000));
  desk.write("dot.png", Buffer.from([137, 80, 78, 71]));
  fs.symlinkSync("notes.txt", join(desk.workspace, "link.md"));
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command,
      args: ["mcp", "--workspace", desk.workspace],
      env: desk.env,
    }),
  );
  t.after(() => client.close());
  const call = async (name: string, args: Record<string, unknown> = {}) =>
    JSON.stringify(await client.callTool({ name, arguments: args }));
  const write = (path: string) => call("files__write_file", { path, content: "new" });

  const names = (await client.listTools()).tools.map(({ name }) => name);
  assert.ok(["files__move_file", "propose_plan", "finish"].every((name) => names.includes(name)));
  assert.ok(!names.includes("shell"));
  assert.ok((await call("files__read_text_file", { path: "long.txt" })).length > 100_000);
  assert.match(await call("files__read_media_file", { path: "dot.png" }), /"type":"image"/);
  assert.match(await call("files__read_text_file", { path: ".env" }), /Not readable/);
  assert.match(await write("a.md"), /Until a plan is approved.*"isError":true/);

  const uses = [
    { tool: "files__write_file", target: "*.md", times: 2, limits: { content: "new" } },
  ];
  const told = await call("propose_plan", {
    title: "Write",
    steps: [{ action: "Write two", uses }],
  });
  assert.match(await write("a.md"), /"isError":true/);
  assert.match(await approveAsTold(desk, told), /\*\.md/);
  assert.match(await call("wait_for_person"), /The plan is approved/);
  for (const path of ["link.md", "../a.md", "a.txt"]) assert.match(await write(path), /Refused/);
  await call("files__write_file", { path: "a.md", content: "API_TOKEN=abc123def456" });
  assert.match(await call("request_amendment", { reason: "Needed" }), /holds a secret/);
  const results = await Promise.all(["a.md", "b.md", "c.md"].map(write));
  assert.equal(results.filter((result) => result.includes("Successfully wrote")).length, 2);
  assert.equal(Object.values(desk.files()).filter((text) => text === "new").length, 2);

  await call("step_done", { step: "1", note: "" });
  assert.match(await call("finish", { summary: "Written" }), /The run is complete/);
  assert.match(await write("d.md"), /Until a plan is approved/);
  await client.close();
  const phases = (await sessionsOf(desk)).map(({ phase }) => phase);
  assert.deepEqual(phases.sort(), ["answered", "completed"]);
});
