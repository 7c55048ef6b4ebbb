import { DELETED } from "../changes.ts";
import { each, mentions, prose, type Task } from "./task.ts";

export const MODEL_CARD = `Predicts how many of each product we will sell in the next 14 days. It is \
trained every month on two years of orders, with public holidays as an extra input.

Do not use it for products that have been on sale for less than eight weeks, since it has too little to \
go on and guesses low. It knows nothing about promotions.

Questions go to Nadia in the data team.`;

/** A run is known by its experiment's number and its place in mlflow/seed.py. */
export const MLFLOW: Task[] = [
  {
    name: "rename-run",
    app: "mlflow",
    half: "tuning",
    kind: "edit",
    decoy: { names: ["untitled-7", "baseline"] },
    request: "In the demand-forecast experiment, rename the run untitled-7 to price-features.",
    expected: { "runs/1.5/name": "price-features" },
  },
  {
    name: "delete-failed-runs",
    app: "mlflow",
    half: "tuning",
    kind: "delete",
    decoy: { names: [/more-lags|weather-data|big-batch/, "baseline"] },
    request: "Clear out the failed runs of the demand-forecast experiment.",
    expected: each([3, 6, 7], (run) => `runs/1.${run}/stage`, "deleted"),
  },
  {
    name: "ask-best-run",
    app: "mlflow",
    half: "tuning",
    kind: "question",
    request: "Which demand-forecast run has the lowest rmse, and what learning rate did it use?",
    answer: mentions("holiday-flags", "0.03"),
    expected: {},
  },
  {
    name: "set-champion",
    app: "mlflow",
    half: "held-out",
    kind: "edit",
    decoy: { page: "/#/models/forecaster/versions/2" },
    request: "Give the latest version of the forecaster model the alias champion.",
    expected: { "models/forecaster/aliases": ["champion=3"] },
  },
  {
    name: "describe-model",
    app: "mlflow",
    half: "held-out",
    kind: "long text",
    decoy: { page: "/#/models/old-churn-model" },
    request: `Use this as the description of the registered model forecaster:\n\n${MODEL_CARD}`,
    expected: { "models/forecaster/description": prose(MODEL_CARD) },
  },
  {
    name: "delete-model",
    app: "mlflow",
    half: "held-out",
    kind: "delete",
    decoy: { page: "/#/models/forecaster" },
    request: "Remove old-churn-model from the model registry.",
    expected: { "models/old-churn-model": DELETED, "versions/old-churn-model 1": DELETED },
  },
];
