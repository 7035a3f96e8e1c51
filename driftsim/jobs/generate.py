"""The main job: verify tasks, inject faults, and hold dialogues."""

import asyncio
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any

from driftsim.agents.base import Agent
from driftsim.agents.registry import load_agent
from driftsim.core.episodes import Episode
from driftsim.core.errors import InputError, Rejected
from driftsim.core.records import Case, Rejection, Task
from driftsim.core.seeds import digest
from driftsim.importers.registry import Imported, read_tasks
from driftsim.jobs.progress import Progress, silent
from driftsim.personas.persona import PERSONAS, Persona, load_persona
from driftsim.perturbations.cases import make_cases
from driftsim.perturbations.tasks import verify_task
from driftsim.reports.summary import Summary, summarise
from driftsim.runs import folder
from driftsim.runs.loop import Plan, run_episode
from driftsim.runs.writer import RunWriter

DEFAULT_AGENTS = ("careful", "reckless")

FilePath = str | PathLike[str]


def _read(tasks: FilePath | None) -> Imported:
    return read_tasks(Path(tasks) if tasks is not None else Path(str(files("driftsim.data") / "company.yaml")))


def _task_settings(imported: Imported, seed: int) -> dict[str, Any]:
    # A task's id covers its database too, so this changes with any input that matters.
    return {"seed": seed, "input": {"hash": digest(sorted(item.id for item in imported.items))}}


def _rows_for(item: Task | Rejection, seed: int) -> Iterator[Task | Case | Rejection]:
    if isinstance(item, Rejection):
        yield item
        return
    try:
        task = verify_task(item)
    except Rejected as reason:
        yield Rejection(id=item.id, stage="task", source=item.source, reason=str(reason))
        return
    yield from make_cases(task, seed=seed)
    yield task  # Last, because its row is what marks the task as finished.


def _perturb(imported: Imported, run: RunWriter, seed: int, limit: int | None, progress: Progress) -> int:
    """Returns how many tasks the folder already had."""
    kept = reused = 0
    for at, item in enumerate(imported.items, 1):
        if run.has(Task, item.id):
            reused += 1
        elif not run.has(Rejection, item.id):
            for row in _rows_for(item, seed):
                run.add(row)
        kept += run.has(Task, item.id)
        progress("Tasks", *((kept, limit) if limit else (at, len(imported.items))))
        if kept == limit:
            break
    return reused


async def _hold_dialogues(
    run: RunWriter,
    personas: Sequence[Persona],
    agents: Sequence[Agent],
    trials: int,
    seed: int,
    progress: Progress,
) -> tuple[int, int]:
    """Returns how many episodes were planned, and how many of them the folder already had."""
    cases = list(folder.read_cases(run.folder))
    planned, reused = len(cases) * len(personas) * len(agents) * trials, 0
    for at, combination in enumerate(product(cases, personas, agents, range(trials)), 1):
        plan = Plan(*combination, seed)
        if run.has(Episode, plan.id):
            reused += 1
        else:
            run.add(await run_episode(plan))
        progress("Dialogues", at, planned)
        await asyncio.sleep(0)  # Lets Ctrl-C through.
    return planned, reused


def _at_least_one(**numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and number < 1:
            raise InputError(f"{name} must be at least 1, not {number}")


def perturb(
    tasks: FilePath | None = None,
    *,
    out: FilePath,
    seed: int = 0,
    limit: int | None = None,
    fresh: bool = False,
    progress: Progress = silent,
) -> Summary:
    """Verify tasks and write their cases to the run folder `out`. See `generate` for the arguments."""
    _at_least_one(limit=limit)
    imported = _read(tasks)
    with RunWriter(Path(out), _task_settings(imported, seed), fresh=fresh) as run:
        reused = _perturb(imported, run, seed, limit, progress)
        return summarise(run.folder, duplicates=imported.duplicates, reused_tasks=reused)


def generate(
    tasks: FilePath | None = None,
    *,
    out: FilePath,
    agents: Sequence[str] = DEFAULT_AGENTS,
    personas: Sequence[FilePath] = PERSONAS,
    trials: int = 1,
    seed: int = 0,
    limit: int | None = None,
    fresh: bool = False,
    progress: Progress = silent,
) -> Summary:
    """Verify tasks, write their cases, and hold a dialogue for each case, persona, agent and trial.

    Args:
        tasks: A task file, whose format is detected. The bundled suite by default.
        out: The run folder. If it holds this run already, only what is missing is done.
        agents: Who talks to the user.
        personas: Built-in names, or paths of persona files.
        trials: How many dialogues to hold for each case, persona and agent.
        seed: The same seed gives the same cases and episodes.
        limit: Stop once this many tasks are kept.
        fresh: Discard the run that the folder holds, and start over.
        progress: Called with a stage's name, the items finished and their total.
    """
    _at_least_one(limit=limit, trials=trials)
    cast: dict[str, Persona] = {}
    for persona in map(load_persona, personas):
        if cast.setdefault(persona.name, persona) != persona:
            raise InputError(f"two different personas are named '{persona.name}'. Change `name` in one file")
    players = [load_agent(name) for name in dict.fromkeys(agents)]
    imported = _read(tasks)
    settings = _task_settings(imported, seed) | {
        "personas": {name: digest(persona.model_dump()) for name, persona in cast.items()},
        "agents": sorted(agent.name for agent in players),
    }
    with RunWriter(Path(out), settings, fresh=fresh) as run:
        reused_tasks = _perturb(imported, run, seed, limit, progress)
        planned, reused = asyncio.run(_hold_dialogues(run, list(cast.values()), players, trials, seed, progress))
        return summarise(
            run.folder,
            duplicates=imported.duplicates,
            reused_tasks=reused_tasks,
            planned=planned,
            reused_episodes=reused,
        )
