/** The approver that asks in a browser, with the real program. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { browserApprover, Gate } from "countersign";
import { standInBrowser } from "../../../tests/support/review-page.ts";
import { until } from "../../../tests/support/until.ts";
import { addSend, propose, scratch, sends } from "./office.ts";

const program = join(import.meta.dirname, "../../../dist/countersign");

test("the person decides in one page, which follows the run, and a page that fails approves nothing", async (t) => {
  const home = scratch(t);
  const { browser, opened, visit } = standInBrowser(join(home, "opened"));
  const folders = { HOME: home, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home };
  Object.assign(process.env, folders, { BROWSER: "false" });
  const gate = new Gate("Greet them", { approver: browserApprover({ program, by: "Ada" }) });
  t.after(() => gate.close());
  const { send, sent } = addSend(gate);
  await assert.rejects(propose(gate, [sends("ask", 2)]), /browser did not open/);
  assert.equal(gate.phase, "proposed");

  process.env.BROWSER = browser;
  const reviewed = gate.review();
  const page = await visit();
  await page.command({ Approve: { revision: gate.view().card?.revision, start: "Kept" } });
  assert.match(await reviewed, /^The plan is approved/);
  const sending = send({ to: "bo" });
  await until(() => gate.phase === "waiting");
  await page.command({ Allow: { question: gate.view().waiting?.question } });
  await sending;
  assert.match(await page.ask({ Journal: {} }), /Ada/);
  assert.match(await page.watch(0), /"is_over":false/);

  await gate.call("step_done", { step: "1", note: "" });
  const finishing = gate.call("finish", { summary: "Greeted Bo" });
  await until(async () => /"is_over":true[^]*Greeted Bo/.test(await page.watch(0)));
  await finishing;
  assert.deepEqual([sent, opened().length], [["bo"], 1]);

  const lost = new Gate("Greet them", {
    approver: browserApprover({ program: join(home, "absent") }),
  });
  addSend(lost);
  await assert.rejects(
    propose(lost, [sends("ada", 1)]),
    /absent, which is not a program's full path/,
  );
});
