/** Which links a line goes through. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { linksNamed } from "../src/host/links.ts";

test("a link is found however the line spells it", (t) => {
  const top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "links-")));
  t.after(() => fs.rmSync(top, { recursive: true }));
  const [workspace, kept] = [join(top, "work"), join(top, "kept")];
  fs.mkdirSync(join(workspace, "docs/inner"), { recursive: true });
  fs.writeFileSync(kept, "");
  for (const name of ["docs/link", "a {b,c} 5%"]) fs.symlinkSync(kept, join(workspace, name));
  fs.symlinkSync("docs/inner", join(workspace, "short"));
  const leadsOut = (line: string): boolean =>
    [...linksNamed(workspace, line).values()].includes(kept);

  const found = [
    String.raw`cat d"oc"s/\l'ink'`,
    "cat 'a {b,c} 5%'",
    "wc<docs/link|cat",
    "cat */l[h-j]n?",
    "cat {src/a,docs/{x,link}}",
    "cd docs && cd inner && cat ../link",
    "cat short/../link",
    "grep --file=docs/link x",
    "grep -fdocs/link x",
    `cat ${workspace}/docs/link`,
    "cat <<'EOF'\nit's\nEOF\ncat docs/link 'x'",
  ];
  for (const line of found) assert.ok(leadsOut(line), line);
  const many = "{a,b}".repeat(40);
  for (const line of ["ls docs # docs/link", "cat link", `jq "${many}"`, "sed -n '/bin/p' x"]) {
    assert.ok(!leadsOut(line), line);
  }
  assert.throws(() => leadsOut(`cat ${many}`), /too many braces/);
});
