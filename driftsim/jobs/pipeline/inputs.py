"""What a job starts from: tasks that are yet to be perturbed, or the cases of an earlier run."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from driftsim.core.errors import InputError
from driftsim.core.records import FAMILIES, Case, Rejection, Task
from driftsim.core.seeds import digest
from driftsim.importers.base import Given, Source
from driftsim.importers.catalogue import read_source
from driftsim.importers.instructions import read_profile
from driftsim.importers.services import given_service
from driftsim.jobs.load_cases import fetched, folder_of, is_a_run, load_cases, own_environment
from driftsim.jobs.options import FilePath
from driftsim.jobs.pipeline.options import Options, Tasks
from driftsim.perturbations.changes import CHANGES
from driftsim.perturbations.faults import all_faults
from driftsim.perturbations.generator import is_wanted
from driftsim.perturbations.real_openings import REAL_OPENING
from driftsim.runs import folder
from driftsim.studies.protocol import Study


@dataclass(frozen=True)
class Inputs:
    items: list[Task | Rejection]
    duplicates: int = 0
    notices: Sequence[str] = ()
    cases: dict[str, list[Case]] = field(default_factory=dict)
    """By task, if they are made already."""
    commands: list[str] = field(default_factory=list)
    """What made them."""
    unused: set[str] = field(default_factory=set)
    """Tasks that this job has no episode for. A later one in the same folder may have."""

    @property
    def tasks(self) -> list[Task]:
        return [item for item in self.items if isinstance(item, Task)]

    def sample(self) -> "Inputs":
        """One task of each kind, which is enough to tell what roles a job has."""
        kinds = {(task.environment, task.graded_by): task for task in self.tasks}.values()
        return Inputs([*kinds], cases={task.id: [] for task in kinds if self.cases})

    @property
    def digest(self) -> str:
        """A task's id covers its database and profile too, so this changes with any input that matters."""
        made = (f"{case.id} {case.task.fixture}" for cases in self.cases.values() for case in cases)
        return digest(sorted([*(item.id for item in self.items), *made]))


def _earlier_cases(run: Path, given: Given, faults: tuple[str, ...]) -> Inputs:
    if given.database or given.columns or given.profile or given.redact:
        raise InputError(f"{run}: these cases are made already, so they take no database, columns, profile or --redact")
    cases, service = dict[str, list[Case]](), given_service(Source(run, run.name, given))
    for case in (case for case in load_cases(run) if is_wanted(case, faults)):
        if case.family == "logs":
            raise InputError(f"{run}: these are scored transcripts. To make tasks of them, give the log itself")
        if case.family not in FAMILIES:
            raise InputError(f"{run}: these cases belong to another study. Give them to `driftsim {case.family}`")
        if service and not case.task.has_a_reference:
            case = case.model_copy(
                update={
                    "task": case.task.model_copy(update={"environment": service[0], "fixture": service[2], "own": True})
                }
            )
        elif given.tools:
            raise InputError(f"{run}: its tasks have solutions, and so have their tools already")
        cases.setdefault(case.task_id, []).append(case)
    if not cases:
        raise InputError(f"{run}: it has no cases{' of those faults' if faults else ''}")
    manifest = folder.read_manifest(run) if (run / folder.MANIFEST).exists() else {}
    return Inputs([of_task[0].task for of_task in cases.values()], cases=cases, commands=manifest.get("commands", []))


def check_faults(faults: tuple[str, ...]) -> None:
    known = dict.fromkeys([*FAMILIES, *(fault.name for fault in all_faults()), "composed", *CHANGES, REAL_OPENING])
    if unknown := [name for name in faults if name not in known]:
        raise InputError(f"unknown fault '{unknown[0]}'. Give one of {', '.join(known)}")


def _tasks(source: FilePath | None, options: Tasks) -> Inputs:
    check_faults(options.faults)
    profile = read_profile(options.profile) if options.profile else ()
    functions = own_environment(options.environment)
    given = Given(profile, options.database, options.tools, functions, options.columns, options.redact)
    if (source := fetched(source)) is not None and is_a_run(source):
        return _earlier_cases(folder_of(source), given, options.faults)
    imported, credit = read_source(source, given)
    notices = [*filter(None, [credit]), *imported.notices]
    if source is None and (given.database or given.tools):
        notices.append("These are the bundled tasks. `driftsim propose` makes tasks for your own database or tools.")
    return Inputs(imported.items, imported.duplicates, notices)


def _stored(source: FilePath, study: str) -> Iterator[Task | Case | Rejection]:
    for case in load_cases(folder_of(source)):
        if case.family != study:
            raise InputError(f"{source}: its cases were not made by `driftsim {study}`")
        yield from (case.task, case)


def _gathered(rows: Iterable[Task | Case | Rejection], source: FilePath | None) -> Inputs:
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


def read_inputs(study: Study, source: FilePath | None, options: Options) -> Inputs:
    if study.cases is None:
        return _tasks(source, options.tasks)
    if source is not None and is_a_run(source):
        inputs = _gathered(_stored(source, study.name), source)
    else:
        path = Path(source) if source else None
        inputs = _gathered(study.cases(path, options.of_the_study, options.running.seed), source)
    unused = {task.id for task in inputs.tasks if not study.uses(task, options.of_the_study)}
    if len(unused) == len(inputs.tasks):
        raise InputError(f"{source}: nothing in it can be used with these options")
    return replace(inputs, unused=unused)
