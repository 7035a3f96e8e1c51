"""RISE with a real model as the agent, with and without the guard.

python -m benchmarks.experiment MODEL OUT_FOLDER [--minutes 90]
driftsim report OUT_FOLDER/plain OUT_FOLDER/guarded

It takes the simpler bundled write tasks in a seeded order, with one case of each family that needs
clarification, and keeps those that the model solves clean. It goes task by task,
so both runs are matched whenever it stops.
"""

import argparse
import json
import time
from itertools import count, groupby
from pathlib import Path

import driftsim
from driftsim.core.records import Task
from driftsim.core.seeds import shuffled, stream
from driftsim.environments.registry import backend_of
from driftsim.runs.writer import RunWriter


def with_its_schema(task: Task) -> Task:
    """A model this small never looks a table up, so it is told the columns, as DBBench tells them."""
    calls = backend_of(task).inspection(task, ())
    with driftsim.Dialogue(task) as dialogue:
        tables = [call.arguments["table"] for call in calls if "table" in call.arguments]
        headers = [dialogue.call("run_sql", {"query": f"SELECT * FROM {table} LIMIT 0"}) for table in tables]
    lines = [
        f"Table {table}({', '.join(json.loads(text.splitlines()[0]))})"
        for table, text in zip(tables, headers, strict=True)
    ]
    return task.model_copy(update={"system": "\n".join(lines) or None})


def write_cases(folder: Path) -> None:
    tasks = [list(cases) for _, cases in groupby(driftsim.load_cases(), lambda case: case.task_id)]
    with RunWriter(folder, {"seed": 0}) as run:
        for cases in shuffled(tasks, stream("experiment")):
            single = [case for case in shuffled(cases, stream(cases[0].id)) if len(case.faults) == 1]
            by_family = {case.family: case for case in single if case.needs_clarification}
            if len(by_family) == 4 and cases[0].task.frame.action != "read" and len(cases[0].task.frame.slots) <= 4:
                for row in (*by_family.values(), with_its_schema(cases[0].task)):
                    run.add(row)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("model")
    parser.add_argument("out", type=Path)
    parser.add_argument("--minutes", type=float, default=90)
    given = parser.parse_args()
    write_cases(given.out / "cases")
    start = time.monotonic()
    for limit in count(1):
        for name in ("plain", "guarded"):
            summary = driftsim.evaluate(
                given.out / "cases",
                agent=given.model,
                out=given.out / name,
                guard=name == "guarded",
                limit=limit,
                oracle_models=[given.model],
                personas=["rational"],
                roles={"agent": {"temperature": 0, "max_tokens": 120, "tools": "json"}},
                max_turns=6,
                concurrency=4,
                timeout=900,
                cache=given.out / "cache.sqlite",
            )
        minutes = (time.monotonic() - start) / 60
        print(f"{summary.tasks} tasks after {minutes:.0f} minutes", flush=True)
        if minutes > given.minutes or summary.tasks < limit:
            break


if __name__ == "__main__":
    main()
