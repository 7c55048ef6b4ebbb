"""What a fresh MLflow holds. The argument is the address of its database."""

import random
import sys
import uuid
from unittest import mock

from mlflow import MlflowClient

# Name, learning rate, error and status.
FORECAST_RUNS = [
    ("baseline", "0.1", 14.2, "FINISHED"),
    ("deep-trees", "0.1", 11.8, "FINISHED"),
    ("more-lags", "0.05", None, "FAILED"),
    ("holiday-flags", "0.03", 9.4, "FINISHED"),
    ("untitled-7", "0.05", 10.6, "FINISHED"),
    ("weather-data", "0.01", None, "FAILED"),
    ("big-batch", "0.2", None, "FAILED"),
    ("weekly-totals", "0.02", 12.9, "FINISHED"),
]
CHURN_RUNS = [("logistic", "0.1", 0.41, "FINISHED"), ("forest", "0.1", None, "FAILED")]
JUNE_2024_MS = 1_717_232_400_000
HOUR_MS = 3_600_000


def add_experiment(client: MlflowClient, name: str, runs: list[tuple[str, str, float | None, str]]) -> list[str]:
    experiment = client.create_experiment(name, artifact_location=f"mlflow-artifacts:/{name}")
    # Otherwise the first visit stores the kind that MLflow guesses.
    client.set_experiment_tag(experiment, "mlflow.experimentKind", "custom_model_development")
    ids = []
    for at, (run_name, rate, error, status) in enumerate(runs):
        start = JUNE_2024_MS + at * HOUR_MS
        run = client.create_run(experiment, start_time=start, run_name=run_name).info.run_id
        client.log_param(run, "learning_rate", rate)
        if error is not None:
            client.log_metric(run, "rmse", error)
        client.set_terminated(run, status, end_time=start + HOUR_MS // 4)
        ids.append(run)
    return ids


def seed(client: MlflowClient) -> None:
    runs = add_experiment(client, "demand-forecast", FORECAST_RUNS)
    churn = add_experiment(client, "churn", CHURN_RUNS)
    for model, sources in {"forecaster": [runs[0], runs[1], runs[3]], "old-churn-model": churn[:1]}.items():
        client.create_registered_model(model)
        for run in sources:
            client.create_model_version(model, f"mlflow-artifacts:/models/{run}", run)


if __name__ == "__main__":
    client = MlflowClient(sys.argv[1], sys.argv[1])
    # A run's id is in its address, so a recording needs it to be the same on every machine.
    ids = random.Random(0)
    with mock.patch("uuid.uuid4", lambda: uuid.UUID(int=ids.getrandbits(128))):
        seed(client)
