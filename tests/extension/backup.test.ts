/** Keeping the stored data: persistent storage, export and import, and a schedule with a long journal. */
import assert from "node:assert/strict";
import { truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { writeBytes } from "./ballast.ts";
import { moveClock } from "./clock.ts";
import { download } from "./download.ts";
import { addRuns, readSample, replaceStoredData, type Sample } from "./sample.ts";
import { inBothBrowsers, World } from "./world.ts";

async function store(world: World, sample: Sample) {
  await world.panel.page.evaluate(replaceStoredData, { ...sample, drafts: {} });
  await world.stopWorker();
  await world.stored("sessions");
  await world.closePanel();
  const panel = await world.openPanel();
  await panel.press("History");
  await panel.shows(/Look people up|No sessions|Nothing here/);
  await moveClock(world, Date.parse(sample.now) - Date.now());
  return panel;
}

async function importFile(world: World, text: string, size?: number) {
  const path = join(world.folder, "chosen.txt");
  await writeFile(path, text);
  if (size) await truncate(path, size);
  await (await world.panel.page.waitForSelector(".import input"))?.uploadFile(path);
}

test("what the first release stored is exported, and imported whole or not at all", async (t) => {
  const world = await World.start(t);
  const sample = await readSample(world.model.url);
  let panel = await store(world, sample);
  const [entries, files] = [await world.stored("entries"), await world.stored("attachments")];
  await panel.press("Settings");
  const backup = await download(world, "Export everything", ".jsonl");
  await panel.shows("Sessions exported: 6");
  assert.doesNotMatch(backup, /sample-key/);

  const empty = Object.fromEntries(Object.keys(sample.tables).map((name) => [name, []]));
  panel = await store(world, { ...sample, tables: empty });
  await panel.press("Settings");
  await importFile(world, backup.replace("Count the stargazers", "Count the followers"));
  await panel.shows(/Nothing was imported.*line \d+.*entry 2.*it was edited/, ".data-status");
  await panel.inspect("import-refused");
  await importFile(world, backup, 513 << 20);
  await panel.shows(/Nothing was imported.*larger than 512 MiB/, ".data-status");
  assert.deepEqual([await world.stored("sessions"), await world.stored("entries")], [[], []]);

  await importFile(world, backup);
  await panel.shows(
    /imported: 6\s+Paused until.*: 2[^]*scripted.*no key[^]*45[^]*Claims close on Friday/,
    ".data-status",
  );
  await panel.inspect("imported");
  const imported = await world.stored("entries");
  assert.deepEqual(
    imported.filter((entry) => !entry.includes("came from a backup")),
    entries,
  );
  assert.deepEqual(
    [await world.stored("attachments"), await world.stored("settings")],
    [files, []],
  );
  assert.deepEqual(await panel.page.evaluate(() => chrome.alarms.getAll()), []);
  await panel.press("Use these settings");
  await panel.shows("What should the agent do?");

  // It is resumed only where its card is shown.
  await panel.press("Schedules");
  await panel.shows(/Count the stargazers[^]*came from a backup[^]*Completed/, ".scheduled");
  assert.doesNotMatch(await panel.text(".scheduled .buttons"), /Resume|Run now/);
  await panel.press("Count the stargazers");
  await panel.press("Resume");
  await panel.reaches("Scheduled");

  const resumed = await world.stored("entries");
  await panel.press("Settings");
  await importFile(world, backup);
  await panel.shows(/imported: 0\s+Already here.*: 6\s*$/, ".data-status");
  assert.deepEqual(await world.stored("entries"), resumed);
});

inBothBrowsers(
  "storage is persistent, and a backup passes between panel and worker",
  async (world) => {
    const { panel } = world;
    if (world.browserName === "firefox") {
      assert.ok(await panel.page.evaluate(() => navigator.storage.persisted()));
    } else {
      // Chromium's exemption from eviction is also one from its quota, which can be seen.
      const client = await panel.page.createCDPSession();
      const origin = await panel.page.evaluate(() => location.origin);
      await client.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
      const error = await panel.page.evaluate(writeBytes, 1 << 20);
      await client.send("Storage.overrideQuotaForOrigin", { origin });
      assert.equal(error, undefined);
    }
    await panel.paste({ title: "Kept", steps: [{ id: "1", action: "Look" }] });
    await panel.reaches("Awaiting your approval");
    await panel.press("Settings");
    // The download goes straight to the import, since only Chromium's tests can save a file.
    await panel.page.evaluate(`URL.createObjectURL = (blob) => {
    const [input, chosen] = [document.querySelector(".import input"), new DataTransfer()];
    chosen.items.add(new File([blob], "backup.jsonl"));
    input.files = chosen.files;
    setTimeout(() => input.dispatchEvent(new Event("change", { bubbles: true })), 100);
    return "";
  };
  HTMLAnchorElement.prototype.click = () => {};`);
    await panel.press("Export everything");
    await panel.shows(/imported: 0\s+Already here.*: 1/, ".data-status");
  },
);

test("a long schedule opens from its checkpoint, and an export still verifies it all", async (t) => {
  const world = await World.start(t);
  const sample = await readSample(world.model.url);
  addRuns(sample, 100);
  const panel = await store(world, sample);
  const schedules = async () => {
    await world.stopWorker();
    return JSON.stringify(await panel.page.evaluate(() => chrome.runtime.sendMessage("Schedules")));
  };
  const whole = await schedules();
  assert.match(whole, /Count the stargazers/);
  await world.rewrite("snapshots", "Count the stargazers", "Count the followers");
  assert.equal(await schedules(), whole);

  await world.rewrite("entries", "Count the stargazers", "Count the followers");
  assert.equal(await schedules(), whole);
  await panel.press("Settings");
  assert.doesNotMatch(await download(world, "Export everything", ".jsonl"), /Count the/);
  await panel.shows(
    /exported: 5[^]*not in the file\s+Count the stargazers: .*entry 2/,
    ".data-status",
  );
  await panel.inspect("export-left-out");
  assert.equal(await schedules(), '{"value":[]}');
});
