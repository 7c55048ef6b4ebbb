/** A login page hands the tab to the person, and the run then goes on under the same approval. */
import assert from "node:assert/strict";
import { serve } from "../support/loopback.ts";
import { atEnd } from "../support/pages.ts";
import { agent, call, click, done, finish } from "./scripts.ts";
import { inBothBrowsers } from "./world.ts";

const LOGIN = `<h1>Log in</h1><form method=post action=/login>
  <input name=user aria-label=User><input name=key type=password aria-label=Password></form>`;
const NOTE = `<h1>Old note</h1>
  <button onclick="confirm('Remove it for good?') && fetch('/remove', { method: 'POST' })">Remove</button>`;

inBothBrowsers("the person logs in and continues, and a confirm is accepted", async (world, t) => {
  const received: string[] = [];
  let isLoggedIn = false;
  const site = await serve(({ method, url = "" }, response) => {
    if (method === "POST") received.push(url);
    const page = url === "/note" ? (isLoggedIn ? NOTE : LOGIN) : "<h1>Notes</h1>";
    response.writeHead(200, { "content-type": "text/html" }).end(`<!doctype html>${page}`);
  });
  atEnd(t, site.close);
  const context = { control: { named: "Remove" }, record: { named: "Old note" } };
  const allow = [{ tool: "click", max_calls: 1, row: "Old note", context }];
  const plan = {
    title: "Remove the old note",
    sites: [site.origin],
    steps: [{ id: "1", action: "Remove it", allow }],
    memory: { ledger: { action: "remove" } },
  };
  const open = call("navigate", { url: `${site.origin}/note` });
  await world.useModel(agent([plan], [open, open, ...click("Remove"), done("1"), finish]));
  await world.tab.goto(site.origin);
  const panel = await world.approve("Remove the old note");
  await panel.shows("The site asks for a login");
  await panel.inspect("handed-over");
  isLoggedIn = true;
  await panel.press("Continue");
  await panel.shows("Remove it for good?", "table");
  assert.deepEqual(received, ["/remove"]);
});
