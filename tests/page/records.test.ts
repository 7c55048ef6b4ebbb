import assert from "node:assert/strict";
import { test } from "node:test";
import type { ObserveRequest } from "../../extension/page/messages.ts";
import { browser, host, observed, on, openFixture, outline, page, run } from "./harness.ts";

const inRecord = (request: ObserveRequest, name: string): ObserveRequest => ({
  ...request,
  element: request.element && { ...request.element, record: [name] },
});
const press = (name: string) => on("click", "button", name);
const tick = (name: string) => on("set_checked", "checkbox", name, { checked: true });
const namesOf = async (request: ObserveRequest) =>
  (await observed(request)).context.record?.map(({ names }) => names);
const pageNames = async () => (await namesOf({ tool: "read_page" }))?.[0];
const moveTo = (path: string, title: string) =>
  page.evaluate(`history.replaceState(null, "", "${path}"); document.title = "${title}"`);
const rows = (cells: (name: string) => string) =>
  ["Ada", "Bo", "Cy"].map((name) => `<tr>${cells(name)}`).join("");

test("a control belongs to its row, list item or card, known by whole texts", async (t) => {
  await openFixture(
    t,
    `<h1>Shop</h1><table><tr><th>Kind<th>Name<th>
    <tr><td>Mug<td><a href=/p/1>Blue mug</a><td><button>Remove</button>
    <tr><td>Mug<td><b>Blue mug</b> XL<td><button>Remove</button></table>
    <ul><li>Ada <button>Follow</button></ul>
    <div><div class=box><h3>Fix login #12</h3><div><button>Close</button></div></div>
    <div class=box><h3>Other</h3><div><button>Close</button></div></div></div>`,
  );
  assert.deepEqual(await namesOf(inRecord(press("Remove"), "blue  MUG")), [["Blue mug", "Mug"]]);
  assert.deepEqual(await namesOf(inRecord(press("Remove"), "Blue mug XL")), [
    ["Blue mug XL", "Mug"],
  ]);
  assert.deepEqual(await namesOf(press("Follow")), [["Ada"]]);
  assert.deepEqual(await namesOf(inRecord(press("Close"), "#12")), [
    ["Fix login #12", "Fix login", "#12"],
  ]);
  assert.match(await outline(), /^record: "Shop"$.*^link "Blue mug" \[e\d+\] href="\/p\/1"$/ms);
});

test("menus, lists of commands and the layout of a form are no records", async (t) => {
  await openFixture(
    t,
    `<nav><ul><li>Account <button>Leave</button><li><a href=/a>Home</a></ul></nav><h1>Blue mug</h1>
    <ul><li><a href=/b data-method=post>Archive</a><li><a href=/c>History</a></ul>
    <table><tr><td>Price<td><input name=price><tr><td>Stock<td><input name=stock><tr><td>Then<td><button>Save</button></table>
    <section><h2>Size</h2><label>Height <input></label><button>Set height</button></section>
    <section><h2>Weight</h2><label>Grams <input></label><button>Set grams</button></section>`,
  );
  const fields = [on("click", "link", "Archive"), on("click", "textbox", "price")];
  for (const call of [...["Leave", "Save", "Set height"].map(press), ...fields]) {
    const { record } = (await observed(call)).context;
    const found = record?.map(({ names, whole_page }) => ({ names, whole_page }));
    assert.deepEqual(found, [{ names: ["Blue mug"], whole_page: true }], call.element?.name);
  }
  assert.doesNotMatch(await outline(), /"Home" \S+ href/);
});

test("a page is named by its headings and its own links, and not by what it lists", async (t) => {
  await openFixture(
    t,
    `<div class=breadcrumbs><a href=/c>Customers</a> › <a href=/c/7/edit>Ada King</a> › Orders</div>
    <h1>All orders</h1><a href=/c/7/history>History</a><a href=/c/8>Bo</a><a href=/c/7/orders/3>Order 3</a>
    <h2>Order 4</h2><h2>Order 5</h2>`,
  );
  await moveTo("/c/7/orders", "Ada King | Shop");
  assert.deepEqual(await pageNames(), ["Ada King", "All orders", "Orders"]);
  await moveTo("/c/new", "Shop");
  assert.deepEqual(await pageNames(), ["All orders", "Orders", "Customers"]);
});

test("a record keeps its name while that is edited in place", async (t) => {
  const editor = (
    name: string,
  ) => `<button onclick="previousSibling.hidden = true; nextSibling.hidden = false">Edit ${name}</button><span
    hidden><input aria-label="New ${name}" value="${name}"><button>Save ${name}</button></span>`;
  await openFixture(
    t,
    `<h1>Team</h1>${editor("Team")}<ul><li><b>Ada</b>${editor("Ada")}<li><b>Bo</b>${editor("Bo")}</ul>`,
  );
  for (const name of ["Ada", "Team"]) {
    await run(press(`Edit ${name}`));
    await run(on("type_text", "textbox", `New ${name}`, { text: "Other" }));
    assert.deepEqual(await namesOf(press(`Save ${name}`)), [[name]]);
  }
});

test("a menu and a dialog belong to the row whose control opened them", async (t) => {
  await openFixture(
    t,
    `<table>${rows((name) => `<td>${name}<td><button onclick="m.hidden = false">Options</button>`)}</table>
    <div role=menu id=m hidden><button onclick="m.hidden = true; d.showModal()">Delete</button></div>
    <dialog id=d>Are you sure?<ul><li>2 notes</ul><button onclick="d.close()">Yes</button></dialog>`,
  );
  await run(inRecord(press("Options"), "Ada"));
  assert.deepEqual(await namesOf(press("Delete")), [["Ada"]]);
  await run(inRecord(press("Options"), "Bo"));
  await run(press("Delete"));
  const { record, signs, also } = (await run(press("Yes"))).context;
  assert.deepEqual(record, [{ names: ["Bo"], shows: ["Bo"] }]);
  assert.deepEqual([signs?.opener, signs?.dialog], ["Delete", "Are you sure? 2 notes Yes"]);
  assert.deepEqual(also, ["2 notes"]);
});

test("a bulk action has a record for each ticked row, and one Save for each edited row", async (t) => {
  const cells = (name: string) =>
    `<td><input type=checkbox name=id aria-label="Pick ${name}"><td>${name}<td><input name=age-${name} value=1>`;
  await openFixture(
    t,
    `<h1>People</h1><form method=post><button>Apply</button><table>
    <thead><tr><td><input type=checkbox aria-label=Everyone><th>Name<th>Age</thead>${rows(cells)}</table></form>`,
  );
  await run(tick("Everyone"));
  assert.deepEqual(await namesOf(press("Apply")), [["People"]]);
  for (const name of ["Ada", "Cy"]) await run(tick(`Pick ${name}`));
  const ticked = (await observed(press("Apply"))).context;
  assert.deepEqual(
    [ticked.record?.map(({ names }) => ({ names })), ticked.inputs],
    [[{ names: ["Ada"] }, { names: ["Cy"] }], undefined],
  );

  await page.goto(`${page.url()}again`);
  await run(inRecord(on("type_text", "textbox", "Age", { text: "2" }), "Bo"));
  const { record, inputs } = (await observed(press("Apply"))).context;
  assert.deepEqual(
    record?.map(({ names }) => names),
    [["Bo"]],
  );
  assert.deepEqual(inputs, [{ label: "Age", value: "2", kind: "text", edited: true, given: "1" }]);
});

test("a confirmation page is about what it quotes, or after a bulk action what it lists", async (t) => {
  const confirmation = (question: string, more: string, hidden: string) =>
    `<h1>Delete</h1><p>${question}</p><ul><li>Product: <a href=/p/3/>Oak tray</a>
    <ul><li>Order: <a href=/o/6/>Order 6</a></ul>${more}</ul><form method=post>${hidden}<button>Yes</button></form>`;
  await openFixture(t, confirmation("Delete “Oak tray”?", "<li>Note".repeat(203), ""));
  const { record, also = [] } = (await observed({ tool: "read_page" })).context;
  assert.deepEqual(record, [{ names: ["Oak tray", "Delete"], whole_page: true }]);
  assert.deepEqual(also.slice(0, 2), ["Product: Oak tray", "Order: Order 6"]);
  assert.deepEqual(also.slice(200), ["and 5 more"]);

  const ids = "<input type=hidden name=id value=3><input type=hidden name=id value=4>";
  await openFixture(t, confirmation("Delete these?", "<li><a href=/p/4/>Kettle</a>", ids));
  assert.deepEqual(await namesOf(press("Yes")), [["Oak tray", "Product: Oak tray"], ["Kettle"]]);
});

test("a summary is left out of what goes with a delete, unless it counts more than is listed", async (t) => {
  const alsoWith = async (orders: number) => {
    await openFixture(
      t,
      `<p>Delete “Oak tray”?</p><ul><li>Products: 1<li>Orders: ${orders}</ul>
      <ul><li>Product: <a href=/p/3/>Oak tray</a><ul><li>Order: 6</ul></ul>
      <form method=post><button>Yes</button></form>`,
    );
    return (await observed({ tool: "read_page" })).context.also;
  };
  const listed = ["Product: Oak tray", "Order: 6"];
  assert.deepEqual(await alsoWith(1), listed);
  assert.deepEqual(await alsoWith(9), ["Products: 1", "Orders: 9", ...listed]);
});

test("a ref that was read in another tab finds the same row in this one", async (t) => {
  await openFixture(
    t,
    `<table>${rows((name) => `<td>${name}<td><button>Remove</button>`)}</table>`,
  );
  const other = await browser.newPage();
  t.after(() => other.close());
  await other.goto(page.url());
  await other.bringToFront();
  const [{ id }] = (await host.call("tabs", { active: true })) as [{ id: number }];
  const read = await host.call("observe", id, inRecord(press("Remove"), "Cy"));
  await page.bringToFront();
  await page.evaluate(`document.querySelector("tr").remove()`);
  const { args } = read as ObserveRequest;
  assert.deepEqual(await namesOf({ tool: "click", args, read_in: id }), [["Cy"]]);
});

test("a wiki's page is named by its query, where its title agrees", async (t) => {
  await openFixture(
    t,
    "<h1>Handbook</h1><div class=breadcrumbs><a href=/?id=start>start</a></div>",
  );
  await moveTo("/?id=office:printer&do=edit", "✎ office:printer [Handbook]");
  assert.deepEqual(await pageNames(), ["office:printer", "Handbook"]);
  await moveTo("/?id=policies:leave", "✎ office:printer [Handbook]");
  assert.ok(!(await pageNames())?.includes("policies:leave"));
});

test("a form that takes a row's place belongs to that row's record", async (t) => {
  const form = "<tr><td colspan=2><label>Title <input></label><button>Update</button>";
  await openFixture(
    t,
    `<table><tr><th>Name<th>${rows((name) => `<td>${name}<td><button>Quick edit</button>`)}</table>
    <script>onclick = ({ target }) => {
      target.closest("tr").hidden = true;
      target.closest("tr").insertAdjacentHTML("afterend", "${form}");
    }</script>`,
  );
  await run(inRecord(press("Quick edit"), "Bo"));
  assert.equal((await namesOf(press("Update")))?.[0]?.[0], "Bo");
});

test("a page is named by what its title quotes, unless that is a search", async (t) => {
  await openFixture(t, "<h1>Edit Post</h1>");
  await moveTo("/post.php?post=41", "Edit Post “Summer hours” ‹ Bakery");
  assert.deepEqual(await pageNames(), ["Summer hours", "Edit Post"]);
  await moveTo("/edit.php?s=Summer+hours", "Results for “Summer hours” ‹ Bakery");
  assert.deepEqual(await pageNames(), ["Edit Post"]);
});

const shownFor = async (request: ObserveRequest) =>
  (await observed(request)).context.record?.map(({ shows }) => shows);

test("a row shows its cells and badges, and not its buttons or its neighbours' texts", async (t) => {
  await openFixture(
    t,
    `<h1>Orders</h1><table><tr><th>Order<th>Status<th>
    <tr><td>Order 1<td>New <span>gift</span><td><button>Paid</button> <button>More</button>
    <tr><td>Order 2<td>Paid<td><button>Paid</button> <button>More</button></table>
    <dialog><button>Ship</button></dialog>
    <script>document.querySelector("table").onclick = () => document.querySelector("dialog").showModal()</script>`,
  );
  const first = [["Order 1", "New gift", "gift"]];
  assert.deepEqual(await shownFor(inRecord(press("Paid"), "Order 1")), first);
  await run(inRecord(press("More"), "Order 1"));
  assert.deepEqual(await shownFor(press("Ship")), first);
});

test("a page shows what the site gave, and not its filters, its lists or what the agent entered", async (t) => {
  await openFixture(
    t,
    `<nav><a href=/paid>Paid</a></nav><h1>Order 1</h1><p>Labels: <a href=/l/1>gift</a>
    <ul><li>Ada removed <b>stale</b><li>Bo added <b>gift</b></ul>
    <label>Status <select><option>New<option>Paid</select></label><label>Note <input></label><button>Save</button>`,
  );
  await run(on("select_option", "combobox", "Status", { option: "Paid" }));
  await run(on("type_text", "textbox", "Note", { text: "Paid" }));
  assert.deepEqual(await shownFor(press("Save")), [["Order 1", "Labels: gift", "gift", "New"]]);
});
