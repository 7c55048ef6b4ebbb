/** Output is masked in the same way however it is cut into pieces. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { MaskedOutput } from "../src/masking.ts";

test("a secret that arrives in pieces is masked whole", () => {
  const key = "-----BEGIN PRIVATE KEY-----\nMC4CAQAw\nBQYDK2Vw\n-----END PRIVATE KEY-----";
  const printed = Buffer.from(`né ghp_${"1a".repeat(15)}\n${key}\nAPI_TOKEN=abc123`);
  for (const size of [1, 7, 40, printed.length]) {
    let shown = "";
    const output = new MaskedOutput((data) => (shown += data.toString()));
    for (let at = 0; at < printed.length; at += size) output.add(printed.subarray(at, at + size));
    assert.equal(shown, "né [masked]\n-----BEGIN [masked]\n");
    output.note("It ended.");
    assert.match(shown, /\nAPI_TOKEN=\[masked\]\n\[Countersign\] It ended\.\n$/);
  }
});
