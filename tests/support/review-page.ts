/** Stands in for the browser that `countersign review --web` opens, and makes the requests that its page would. */
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { until } from "./until.ts";

/** `browser` is for the variable BROWSER. It only notes in `log` what it was started with. */
export function standInBrowser(log: string) {
  writeFileSync(log, "");
  const opened = (): string[] => readFileSync(log, "utf8").split("\n").slice(0, -1);

  async function visit() {
    await until(() => opened().length > 0);
    const file = readFileSync(fileURLToPath(opened()[0] ?? ""), "utf8");
    const address = new URL(/url=(.*)"/.exec(file)?.[1] ?? "");
    async function post(path: string, body: string, headers = {}): Promise<string> {
      const options = { method: "POST", body, headers: { origin: address.origin, ...headers } };
      const response = await fetch(new URL(path, address), options);
      assert.equal(response.status, 200);
      return response.text();
    }
    const key = { authorization: `Bearer ${await post("open", address.hash.slice(1))}` };
    const ask = (request: unknown): Promise<string> =>
      post("ask", JSON.stringify({ request }), key);
    return {
      ask,
      command: async (command: unknown) =>
        assert.equal(await ask({ Do: { command } }), '{"value":null}'),
      /** The first screen after the one with this number. */
      watch: (after: number) => post(`watch?after=${after}`, '{"request":"Screen"}', key),
    };
  }

  return { browser: `sh -c 'echo "$0" >> ${log}'`, opened, visit };
}
