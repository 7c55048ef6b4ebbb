/** Frames, tabs, blocked navigation and files in one run, judged by what the servers received. */
import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { servePages } from "../support/pages.ts";
import { downloadsFolder } from "../support/pool.ts";
import { allowSending, grant, oneStepPlan, seeing, use } from "./reader.ts";
import { agent, call, done, finish } from "./scripts.ts";
import { inBothBrowsers, until } from "./world.ts";

inBothBrowsers("a run reaches its frames, tabs and files, and nothing else", async (world, t) => {
  const outside = await servePages(t, { "/advert": "Private words", "/": "Elsewhere" });
  const forms = await servePages(t, {
    "/": `<form method=post action=/claim enctype=multipart/form-data>
      <label>Receipt <input type=file name=receipt hidden></label>
      <label><input type=checkbox name=urgent>Urgent</label><button>File claim</button></form>`,
    "/claim": "Claim filed",
  });
  const site = await servePages(t, {
    "/": `<a href=${outside.origin}>Direct</a> <a href=/away>Redirect</a> <a href=/claims target=_blank>Claims</a>
      <button onclick="window.open('${outside.origin}')">Window</button> <a href=/rates>Rates</a>
      <iframe src=${outside.origin}/advert></iframe>`,
    "/away": { redirect: outside.origin },
    "/claims": `<iframe src=${forms.origin}></iframe>`,
    "/rates": { file: "rates.csv", content: "tea,6" },
  });
  const allow = [
    ...["click", "set_checked", "download"].map((tool) => grant(tool)),
    grant("upload", "Receipt"),
    grant("submit", "File claim"),
  ];
  const told = (result: RegExp) => seeing(result, call("tabs"));
  const moves = [
    call("read_page", { frame: "1" }),
    told(/^Refused/),
    ...use("click", 'link "Direct"'),
    told(/^Refused/),
    ...use("click", 'link "Redirect"'),
    told(/was blocked\. The tab is on the page before it/),
    ...use("click", 'button "Window"'),
    told(/was blocked\. Its new tab was closed/),
    ...use("click", 'link "Claims"'),
    ...use("upload", 'button "Receipt"', { file: "receipt.txt" }, "1"),
    ...use("set_checked", 'checkbox "Urgent"', { checked: true }, "1"),
    ...use("submit", 'checkbox "Urgent"', {}, "1"),
    call("read_page", { frame: "1" }),
    seeing(/Claim filed/, call("tabs", { tab: 1 })),
    seeing(/\ntab 1 at \S+ \(current\)\ntab 2 at \S+\n(?!tab)/, call("read_page")),
    ...use("download", 'link "Rates"'),
    seeing(/Saved "rates.csv"/, done("1")),
    finish,
  ];
  const plan = oneStepPlan("File a claim", [site.origin, forms.origin], allow);
  await world.useModel(agent([plan], moves));
  await world.tab.goto(site.origin);
  await writeFile(join(world.folder, "receipt.txt"), "One tea");
  await world.panel.attach(join(world.folder, "receipt.txt"));
  await world.panel.shows("receipt.txt");
  const panel = await world.approve("File a claim with this receipt, and save the rates");
  await allowSending(panel, /Receipt: receipt\.txt/);
  await allowSending(panel, /Urgent: “checked”, from “unchecked”/);
  await panel.reaches("Completed");

  assert.equal(forms.posts().length, 1);
  assert.match(forms.posts().join(), /filename="receipt.txt".*One tea.*name="urgent"/s);
  assert.equal(await readFile(join(downloadsFolder(world.profile), "rates.csv"), "utf8"), "tea,6");
  assert.deepEqual(new Set(outside.received), new Set(["GET /advert"]));
  assert.doesNotMatch(JSON.stringify(world.model.requests), /Private words/);

  // The tab is the person's again.
  await world.tab.evaluate(`void (location = "${outside.origin}")`);
  await until(() => outside.received.includes("GET /"));
});
