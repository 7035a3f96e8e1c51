"""The steps of every job that writes a run: cases, then dialogues, then the report."""

import asyncio
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path

from driftsim.core.background import blocking, in_background
from driftsim.core.errors import InputError, ProviderError, RunStopped
from driftsim.core.records import Case, Rejection, Task
from driftsim.jobs.load_cases import is_a_run
from driftsim.jobs.pipeline.command_line import command_for
from driftsim.jobs.pipeline.fingerprints import settings_of
from driftsim.jobs.pipeline.make_cases import rows_for
from driftsim.jobs.pipeline.options import FilePath, Options
from driftsim.jobs.pipeline.play import hold_dialogues
from driftsim.jobs.pipeline.setup import Setup
from driftsim.jobs.pipeline.workers import Workers, packed_job
from driftsim.jobs.studies import options_for
from driftsim.reports.live_reader import LiveReader
from driftsim.reports.summary import Summary
from driftsim.reports.tallies import Tallies
from driftsim.runs import folder
from driftsim.runs.scheduling import run_in_order
from driftsim.runs.writer import RunWriter

Prepared = tuple[Task | Rejection, list[Task | Case | Rejection] | ProviderError]


async def _make_cases(setup: Setup, run: RunWriter, tallies: Tallies, workers: Workers | None) -> None:
    limit, items = setup.options.limit, [item for item in setup.inputs.items if item.id not in setup.inputs.unused]
    seen = kept = 0
    has_work = setup.oracles or not setup.inputs.cases
    elsewhere = workers.for_tasks(limit or len(items)) if workers and has_work else None

    async def prepare(item: Task | Rejection) -> Prepared:
        if run.has(Task, item.id) or run.has(Rejection, item.id):
            tallies.reused_tasks += run.has(Task, item.id)
            return item, []
        try:
            given = item, setup.inputs.cases.get(item.id)
            return item, await (elsewhere(given) if elsewhere else rows_for(*given, setup))
        except ProviderError as error:
            return item, error

    def write(prepared: Prepared) -> None:
        nonlocal seen, kept
        item, rows = prepared
        if isinstance(rows, ProviderError):
            tallies.unfinished_tasks += 1
            tallies.first_error = tallies.first_error or f"{item.source}: {rows}"
        else:
            for row in rows:
                run.add(row)
        # An unfinished task keeps its place under the limit, so that a resume picks the same tasks.
        seen, kept = seen + 1, kept + (run.has(Task, item.id) or isinstance(rows, ProviderError))
        setup.options.progress("Tasks", *((kept, limit) if limit else (seen, len(items))))

    concurrency = (elsewhere or setup).concurrency
    await run_in_order(items, prepare, write, concurrency=concurrency, wanted=lambda: limit and limit - kept)


def _set_up(tasks: FilePath | None, out: FilePath, options: Options, study: str | None) -> Setup:
    """This imports the user's files, which may start a loop or call driftsim. So it is never done on a loop of ours."""
    if (
        tasks is not None
        and Path(out).resolve() in (Path(tasks).resolve(), Path(tasks).resolve().parent)
        and is_a_run(tasks)
    ):
        raise InputError(f"{out}: this is where the cases come from. Choose another --out")
    return Setup(tasks, options, study)


def run_job(tasks: FilePath | None, out: FilePath, options: Options, study: str | None) -> Tallies:
    """It returns even if the job was stopped."""
    return blocking(_run(_set_up(tasks, out, options, study), tasks, out))


async def _run(setup: Setup, tasks: FilePath | None, out: FilePath) -> Tallies:
    options, study = setup.options, setup.study
    tallies = Tallies(Path(out), duplicates=setup.inputs.duplicates, notices=setup.notices)
    try:
        for model in setup.models:
            setup.pool.check(model.name, model.settings)
        job = packed_job(setup) if options.workers > 1 or options.scheduler else None
        commands = [*setup.inputs.commands, command_for(tasks, options, study)]
        with (
            RunWriter(tallies.folder, settings_of(setup), fresh=options.fresh, commands=commands) as run,
            LiveReader(tallies) as reader,
        ):
            setup.pool.keep_records(options.cache or run.folder / folder.CACHE, run.add)
            try:
                async with Workers(setup, job, run) if job else nullcontext() as workers:
                    await _make_cases(setup, run, tallies, workers)
                    if study:
                        await hold_dialogues(setup, run, tallies, workers, reader.catch_up)
            except RunStopped as stop:
                tallies.stopped = stop
            tallies.cached_calls = setup.pool.cached_calls
            reader.finish(with_report=bool(study))
            return tallies
    finally:
        await setup.pool.close()


def _options(given: Mapping[str, object], study: str | None, agent: object) -> Options:
    if "agents" in given:
        raise InputError(f"option 'agents': {'give `agent`, which may be a list' if study else 'perturb has none'}")
    return options_for(study, {**given, **({"agents": agent} if agent is not None else {})})


def finished(
    tasks: FilePath | None, out: FilePath, options: Mapping[str, object], study: str | None, agent: object = None
) -> Summary:
    return run_job(tasks, out, _options(options, study, agent), study).summary()


async def afinished(
    tasks: FilePath | None, out: FilePath, options: Mapping[str, object], study: str | None, agent: object = None
) -> Summary:
    setup = await asyncio.to_thread(_set_up, tasks, out, _options(options, study, agent), study)
    return (await in_background(_run(setup, tasks, out))).summary()
