"""The cases of the binding and act-or-ask studies, which are written whole and not made by perturbing."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from driftsim.core.errors import InputError
from driftsim.core.records import Case, Rejection, Task
from driftsim.jobs.load_cases import folder_of, is_a_run, load_cases
from driftsim.jobs.pipeline.inputs import Inputs
from driftsim.jobs.pipeline.options import FilePath, Options
from driftsim.studies.binding.sources import read_workflows
from driftsim.studies.delegation.scenarios import POLICY
from driftsim.studies.delegation.sources import read_scenarios

Row = Task | Case | Rejection


def _stored(source: FilePath, study: str) -> Iterator[Row]:
    for case in load_cases(folder_of(source)):
        if case.family != study:
            raise InputError(f"{source}: its cases were not made by `driftsim {study}`")
        yield from (case.task, case)


def _gathered(rows: Iterable[Row], source: FilePath | None) -> Inputs:
    items, cases, duplicates = dict[str, Task | Rejection](), dict[str, dict[str, Case]](), 0
    repeats_its_tasks = is_a_run(source)  # It gives each once for every case.
    for row in rows:
        if isinstance(row, Case):
            cases.setdefault(row.task_id, {}).setdefault(row.id, row)
        else:
            duplicates += row.id in items and isinstance(row, Task) and not repeats_its_tasks
            items.setdefault(row.id, row)
    if not cases:
        first = next((f" {row.source}: {row.reason}" for row in items.values() if isinstance(row, Rejection)), "")
        raise InputError(f"{source}: nothing in it can be used.{first}")
    return Inputs(list(items.values()), duplicates, cases={task: list(made.values()) for task, made in cases.items()})


def workflow_inputs(source: FilePath | None, options: Options) -> Inputs:
    if source is not None and is_a_run(source):
        return _gathered(_stored(source, "binding"), source)
    return _gathered(read_workflows(Path(source) if source else None, options.workflows, options.seed), source)


def scenario_inputs(source: FilePath | None, options: Options) -> Inputs:
    if source is not None and is_a_run(source):
        inputs = _gathered(_stored(source, "delegation"), source)
    else:
        inputs = _gathered(read_scenarios(Path(source) if source else None), source)
    wanted = {form == POLICY for form in options.formats}
    unused = {task.id for task in inputs.tasks if (task.check["kind"] == POLICY) not in wanted}
    if len(unused) == len(inputs.tasks):
        raise InputError(f"{source}: none of its scenarios can be put in those formats")
    return replace(inputs, unused=unused)
