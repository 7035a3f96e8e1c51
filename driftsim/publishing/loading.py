"""The way back: cases from an export. It is read as data, and nothing in it is imported."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from driftsim.core.errors import InputError
from driftsim.core.records import Case, Task
from driftsim.publishing.layout import read_export
from driftsim.runs.folder import fixture_reader, task_from


def read_exported_cases(folder: Path) -> list[Case]:
    export, read_fixture = read_export(folder), fixture_reader(folder, remembers=None)
    tasks, cases = dict[str, Task](), list[tuple[int, Case]]()
    for path in sorted(folder.glob("data/cases/*.parquet")):
        try:
            for row in pq.ParquetFile(path).read(columns=["position", "case", "task"]).to_pylist():
                if row["task"] not in tasks:
                    tasks[row["task"]] = task_from(json.loads(row["task"]), read_fixture, str(path))
                cases.append(
                    (int(row["position"]), Case.model_validate(json.loads(row["case"]) | {"task": tasks[row["task"]]}))
                )
        except InputError:
            raise
        except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path}: not a file of driftsim cases, or a damaged one ({str(error)[:200]})") from None
    if len(cases) != (listed := sum(export.rows.get("cases", {}).values())):
        raise InputError(f"{folder}: it should have {listed:,} cases, and has {len(cases):,}. A file is missing")
    return [case for _, case in sorted(cases, key=lambda pair: pair[0])]
