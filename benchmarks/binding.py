"""Binding drift with a real model as the agent, on short workflows.

python -m benchmarks.binding MODEL SECOND_MODEL OUT_FOLDER [--workflows 20] [--mode injected]
driftsim report OUT_FOLDER/run

It takes the generated workflows of three steps, the same number in each pattern.
"""

import argparse
from collections import defaultdict
from itertools import chain, groupby
from pathlib import Path

import driftsim
from driftsim.core.records import Case
from driftsim.runs.writer import RunWriter
from driftsim.studies.binding.generator import STEPS
from driftsim.studies.binding.sources import read_workflows


def write_cases(folder: Path) -> None:
    by_pattern: dict[str, list[list[Case]]] = defaultdict(list)
    made = (row for row in read_workflows(None, 400, seed=0) if isinstance(row, Case))
    for cases in (list(cases) for _, cases in groupby(made, lambda case: case.task_id)):
        if len(cases[0].task.steps) == STEPS[0]:
            by_pattern[cases[0].fault].append(cases)
    with RunWriter(folder, {"seed": 0}) as run:
        for cases in chain.from_iterable(zip(*by_pattern.values(), strict=False)):
            for row in (*cases, cases[0].task):
                run.add(row)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("model")
    parser.add_argument("second_model")
    parser.add_argument("out", type=Path)
    parser.add_argument("--workflows", type=int, default=20)
    parser.add_argument("--mode", default="injected")
    given = parser.parse_args()
    write_cases(given.out / "cases")
    driftsim.binding(
        given.out / "cases",
        agent=given.model,
        out=given.out / "run",
        limit=given.workflows,
        modes=[given.mode],
        roles={
            "all": {"temperature": 0, "max_tokens": 80},
            "agent": {"tools": "json"},
            "recheck": {"model": given.second_model},
        },
        max_turns=4,
        concurrency=4,
        timeout=900,
    )


if __name__ == "__main__":
    main()
