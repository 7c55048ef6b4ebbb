/** Real alarms, on the real clock. */
import assert from "node:assert/strict";
import { describe } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { inBothBrowsers, until } from "../extension/world.ts";
import { serve } from "../support/loopback.ts";
import { atEnd } from "../support/pages.ts";

const MINUTE = 60_000;
const PAGE = `<title>Garden</title><button onclick="fetch('/', { method: 'POST' })">Water</button>`;

describe("a schedule", { concurrency: true }, () => {
  inBothBrowsers("wakes a stopped worker, and makes up for missed runs once", async (world, t) => {
    const watered: number[] = [];
    const garden = await serve(({ method }, response) => {
      if (method === "POST") watered.push(Date.now());
      response.writeHead(200, { "content-type": "text/html" }).end(PAGE);
    });
    atEnd(t, garden.close);
    await world.tab.evaluate("window.untouched = true");

    const start = new Date(Date.now() + 40_000).toISOString().slice(0, 19);
    const calls = [
      { tool: "navigate", args: { url: garden.origin } },
      { tool: "click", element: { role: "button", name: "Water" } },
    ];
    await world.panel.paste({
      title: "Water the garden",
      sites: [garden.origin],
      steps: [{ id: "water", action: "Water it", calls }],
      schedule: { kind: "interval", start, zone: "UTC", every: "PT1M", max_runs: 3 },
    });
    await world.panel.press("Approve");
    await world.panel.reaches("Scheduled");
    await world.closePanel();
    await world.stopWorker();

    await until(() => watered.length === 1, 500);
    const due = Date.parse(`${start}Z`);
    assert.ok(
      watered.every((time) => time >= due),
      "It ran early",
    );
    const panel = await world.openPanel();
    await panel.shows("Completed", ".results");
    assert.equal(await world.tab.evaluate("window.untouched"), true);
    await until(
      async () =>
        (await panel.page.evaluate(
          `chrome.tabs.query({ title: "Garden" }).then((tabs) => tabs.length)`,
        )) === 0,
    );
    assert.equal(
      await panel.page.evaluate(`chrome.tabs.query({ active: true }).then(([tab]) => tab.url)`),
      world.tab.url(),
    );

    // The second and third runs fall due while the browser is closed.
    const reopened = await world.restartBrowser(() => sleep(due + 2 * MINUTE + 5000 - Date.now()));
    await until(() => watered.length >= 2);
    await reopened.press("History");
    await reopened.press("Water the garden");
    await reopened.reaches("Completed");
    await reopened.shows(/Last results\s+Completed[^]*Missed: 1[^]*Completed/);
    assert.equal(watered.length, 2);
  });
});
