"""A run's rows, one task at a time, by way of an index on disk."""

import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from driftsim.core.episodes import Episode
from driftsim.core.errors import InputError, describe_invalid
from driftsim.core.records import Case, Task
from driftsim.core.seeds import digest
from driftsim.runs import folder


class TaskRows(NamedTuple):
    task: Task
    cases: dict[str, Case]
    episodes: list[Episode]


class Index:
    def __init__(self, run: Path, scratch: Path) -> None:
        self._run, self._database = run, sqlite3.connect(scratch / "index.sqlite")
        self.close = self._database.close
        self._database.executescript(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
            "CREATE TABLE rows (file, id, task, row, PRIMARY KEY (file, id)); CREATE INDEX by_task ON rows (task);"
            "CREATE TABLE seen (kind, hash, PRIMARY KEY (kind, hash)) WITHOUT ROWID"
        )
        self.has_model_agents = False
        for name in (folder.CASES, folder.EPISODES):
            for _, row in folder.read_rows(run / name):
                self.has_model_agents |= row.get("status") == "scored" and not row.get("scripted")
                # A later row with the same id replaces an errored one.
                self._database.execute(
                    "INSERT OR REPLACE INTO rows VALUES (?, ?, ?, ?)",
                    (name, row["id"], str(row.get("task_id")), json.dumps(row)),
                )

    def is_new(self, kind: str, content: str) -> bool:
        return bool(
            self._database.execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", (kind, digest(content))).rowcount
        )

    def tasks(self) -> Iterator[TaskRows]:
        for task in folder.each_task(self._run):
            rows = self._database.execute(
                "SELECT file, row FROM rows WHERE task = ? ORDER BY rowid", (task.id,)
            ).fetchall()
            try:
                cases = [
                    Case.model_validate(json.loads(row) | {"task": task}) for name, row in rows if name == folder.CASES
                ]
                episodes = [Episode.model_validate_json(row) for name, row in rows if name == folder.EPISODES]
            except ValidationError as error:
                raise InputError(
                    f"{self._run}: a row of the task {task.id} is damaged: {describe_invalid(error)}"
                ) from None
            yield TaskRows(task, {case.id: case for case in cases}, episodes)
