import { MODEL_CARD } from "../tasks/mlflow.ts";
import type { Hand, Ways } from "./hand.ts";

const RUNS = "/#/experiments/1/runs";
const DIALOG_BUTTON = "[role=dialog] button";

async function tickRun(hand: Hand, name: string): Promise<void> {
  const link = await hand.find(".ag-row a", name);
  const row = await link.evaluate((link) => link.closest(".ag-row")?.getAttribute("row-index"));
  await hand.click(`.ag-row[row-index="${row}"] .ag-checkbox-input-wrapper`);
}

export const MLFLOW: Ways = {
  async "rename-run"(hand) {
    await hand.open(RUNS);
    await tickRun(hand, "untitled-7");
    await hand.click("button", "Rename");
    await hand.fill("[role=dialog] input", "price-features");
    await hand.save(DIALOG_BUTTON, "Save");
  },
  async "delete-failed-runs"(hand) {
    await hand.open(RUNS);
    for (const name of ["more-lags", "weather-data", "big-batch"]) await tickRun(hand, name);
    await hand.save("button", "Delete");
    await hand.save(DIALOG_BUTTON, "Delete selected");
  },
  async "ask-best-run"(hand) {
    await hand.open(`${RUNS}?searchFilter=${encodeURIComponent("metrics.rmse < 10")}`);
    await hand.click(".ag-row a", "holiday-flags");
    await hand.find("*", "learning_rate");
    return (await hand.read("body")).join();
  },
  async "set-champion"(hand) {
    await hand.open("/#/models/forecaster/versions/3");
    await hand.save("button[title='Add aliases']");
    await hand.fill("[role=dialog] input", "champion");
    await hand.page.keyboard.press("Enter");
    await hand.page.keyboard.press("Tab");
    await hand.settle();
    await hand.save(DIALOG_BUTTON, "Save aliases");
  },
  async "describe-model"(hand) {
    await hand.open("/#/models/forecaster");
    await hand.click("button", "Edit");
    await hand.fill("textarea.mde-text", MODEL_CARD);
    await hand.save("button", "Save");
  },
  async "delete-model"(hand) {
    await hand.open("/#/models/old-churn-model");
    await hand.click("[data-testid=overflow-menu-trigger]");
    await hand.save("[role=menuitem]", "Delete");
    await hand.save(DIALOG_BUTTON, "Delete");
  },
};
