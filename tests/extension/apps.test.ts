/** The agent on web apps that were not written for it. */
import assert from "node:assert/strict";
import { startApiConsole, startWiki } from "./apps.ts";
import { allowSending, grant, oneStepPlan, seeing, use } from "./reader.ts";
import { agent, call, done, finish } from "./scripts.ts";
import { usuallyInChromium, until } from "./world.ts";

usuallyInChromium("writes a tagged note in TiddlyWiki", async (world, t) => {
  const wiki = await startWiki(t);
  const allow = [
    grant("type_text"),
    grant("click", "new tiddler"),
    grant("press_key", "tag name"),
    grant("click", "Confirm changes"),
  ];
  const moves = [
    ...use("click", 'button "new tiddler"'),
    ...use("type_text", 'textbox "tag name"', { text: "errands" }),
    ...use("press_key", 'textbox "tag name"', { key: "Enter" }),
    ...use("type_text", 'textbox "tc-titlebar"', { text: "Shopping" }),
    call("find", { text: "frame" }),
    seeing(/"frame": "1"/, call("read_page", { frame: "1" })),
    ...use("type_text", 'textbox "Type the text for this tiddler"', { text: "Tea\nRice" }, "1"),
    ...use("click", 'button "Confirm changes to this tiddler"'),
    call("read_page", { view: "text" }),
    seeing(/Tea Rice/, done("1")),
    finish,
  ];
  await world.useModel(agent([oneStepPlan("Write a note", [wiki.origin], allow)], moves));
  await world.tab.goto(wiki.origin);
  const panel = await world.approve("Write a shopping list, and tag it errands");
  await allowSending(panel, /tag name: errands/);
  await allowSending(panel, /(?=[^]*Shopping)[^]*Tea.{0,3}\s*Rice/);
  await panel.reaches("Completed");
  await until(() => wiki.tiddler("Shopping"));
  const { text, tags } = (await wiki.tiddler("Shopping")) ?? {};
  assert.deepEqual({ text, tags }, { text: "Tea\nRice", tags: "errands" });
});

usuallyInChromium("signs in and places an order in Swagger UI", async (world, t) => {
  const api = await startApiConsole(t);
  const allow = [
    grant("type_text", "auth-basic-password"),
    grant("click", "Apply credentials"),
    grant("click", "Execute"),
  ];
  const moves = [
    ...use("click", 'button "Authorize"'),
    ...use("type_text", 'textbox "auth-basic-username"', { text: "ada" }),
    ...use("type_text", 'textbox "auth-basic-password"', { text: "tulip-ladder" }),
    ...use("click", 'button "Apply credentials"'),
    ...use("click", 'button "Close"'),
    ...use("click", 'button "POST /orders Order tea"'),
    ...use("click", 'button "Try it out"'),
    ...use("select_option", 'combobox "Description"', { option: "black" }),
    ...use("type_text", 'textbox "boxes"', { text: "3" }),
    call("wait_for"),
    ...use("click", 'button "Execute"'),
    call("wait_for", { text: "Order taken" }),
    call("read_page", { view: "tables" }),
    seeing(/^\["200","Response body.*Order taken/m, done("1")),
    finish,
  ];
  await world.useModel(agent([oneStepPlan("Order tea", [api.origin], allow)], moves));
  await world.tab.goto(api.origin);
  const panel = await world.approve("Order three boxes of black tea");
  await allowSending(panel, /username: ada\s+auth-basic-password: •+/);
  // Nothing in this button's name says that it sends.
  await allowSending(panel, /(?=[^]*black)[^]*boxes: 3/);
  await panel.reaches("Completed");
  assert.deepEqual(api.orders, [{ url: "/orders?tea=black&boxes=3", user: "ada:tulip-ladder" }]);
  assert.doesNotMatch((await world.stored("entries")).join(), /tulip-ladder/);
});
