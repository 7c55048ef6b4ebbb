/** The recorded sessions give the same bytes in Chromium as they do natively. */
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";
import { launchChromium } from "../support/browser.ts";

const RECORDED = new URL("../recorded/", import.meta.url);
const BUILD = "build -p countersign-rehearsal --target wasm32-unknown-unknown --profile wasm-quick";

/** See crates/rehearsal. */
interface Rehearsal extends WebAssembly.Exports {
  memory: WebAssembly.Memory;
  buffer(length: number): number;
  rehearse(): number;
}

async function buildModule(): Promise<Buffer> {
  const words = [...BUILD.split(" "), "--quiet", "--message-format=json-render-diagnostics"];
  const { stdout } = await promisify(execFile)("cargo", words, { maxBuffer: 2 ** 26 });
  const files = stdout
    .trim()
    .split("\n")
    .flatMap((line) => (JSON.parse(line) as { filenames?: string[] }).filenames ?? []);
  const module = files.find((file) => file.endsWith("countersign_rehearsal.wasm"));
  assert.ok(module, "Cargo built no module");
  return readFileSync(module);
}

test("recorded sessions give byte-identical verdicts and hashes in the browser", async (t) => {
  const module = (await buildModule()).toString("base64");
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  const rehearsal = await page.evaluateHandle(async (module) => {
    const { instance } = await WebAssembly.instantiate(
      Uint8Array.from(atob(module), (byte) => byte.charCodeAt(0)),
    );
    return instance.exports as Rehearsal;
  }, module);

  const scripts = readdirSync(RECORDED).filter((name) => name.endsWith(".json"));
  assert.notEqual(scripts.length, 0);
  for (const name of scripts) {
    const output = await rehearsal.evaluate(
      ({ memory, buffer, rehearse }, script) => {
        const input = buffer(script.length);
        new Uint8Array(memory.buffer, input).set(script);
        const length = rehearse();
        const start = buffer(length);
        return [...new Uint8Array(memory.buffer, start, length)];
      },
      [...readFileSync(new URL(name, RECORDED))],
    );
    const expected = readFileSync(new URL(name.replace(/json$/, "expected"), RECORDED));
    assert.equal(Buffer.from(output).toString("latin1"), expected.toString("latin1"), name);
  }
});
