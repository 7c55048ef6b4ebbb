"""Prints all that is in MLflow's database as JSON. The argument is the database's file."""

import hashlib
import json
import sqlite3
import sys

Table = dict[str, dict[str, object]]

# For each table of the snapshot, the query for its records. The first column is a record's key.
RECORDS = {
    "experiments": """SELECT experiment_id, name, lifecycle_stage AS stage,
        (SELECT json_group_array(key || '=' || value) FROM experiment_tags t
         WHERE t.experiment_id = e.experiment_id) AS tags FROM experiments e""",
    # A run is known by its experiment and its place there, since its name can change.
    "runs": """SELECT experiment_id || '.' || row_number() OVER (PARTITION BY experiment_id ORDER BY start_time),
        name, status, lifecycle_stage AS stage,
        (SELECT json_group_array(key || '=' || value) FROM tags t
         WHERE t.run_uuid = r.run_uuid AND key != 'mlflow.runName') AS tags FROM runs r""",
    "models": """SELECT name, description,
        (SELECT json_group_array(key || '=' || value) FROM registered_model_tags t WHERE t.name = m.name) AS tags,
        (SELECT json_group_array(alias || '=' || version) FROM registered_model_aliases a
         WHERE a.name = m.name) AS aliases FROM registered_models m""",
    "versions": """SELECT name || ' ' || version, description, current_stage AS stage,
        (SELECT json_group_array(key || '=' || value) FROM model_version_tags t
         WHERE t.name = v.name AND t.version = v.version) AS tags FROM model_versions v""",
}
LISTS = {"tags", "aliases"}
COVERED = {
    *("experiments", "experiment_tags", "runs", "tags", "model_versions", "model_version_tags"),
    *("registered_models", "registered_model_tags", "registered_model_aliases"),
}


def records(database: sqlite3.Connection, query: str) -> Table:
    rows = database.execute(query)
    fields = [column[0] for column in rows.description[1:]]
    return {
        str(key): {
            field: sorted(json.loads(value)) if field in LISTS else value
            for field, value in zip(fields, values, strict=True)
        }
        for key, *values in rows
    }


def digests(database: sqlite3.Connection) -> Table:
    """No task changes the other tables, so it is enough to see that one differs."""
    names = {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
    contents = {name: repr(database.execute(f'SELECT * FROM "{name}"').fetchall()) for name in names - COVERED}
    return {name: {"digest": hashlib.sha256(rows.encode()).hexdigest()[:12]} for name, rows in contents.items()}


if __name__ == "__main__":
    database = sqlite3.connect(sys.argv[1])
    tables = {name: records(database, query) for name, query in RECORDS.items()}
    print(json.dumps({**tables, "other": digests(database)}))
