"""The steps of every job that writes a run: cases, then dialogues, then the report."""

import asyncio
from collections.abc import Mapping
from contextlib import nullcontext
from math import ceil
from pathlib import Path

from driftsim.core.background import blocking, in_background
from driftsim.core.errors import InputError, ProviderError
from driftsim.core.own_code import in_one_folder
from driftsim.core.records import Case, Rejection, Task
from driftsim.jobs.load_cases import is_a_run
from driftsim.jobs.options import FilePath
from driftsim.jobs.pipeline.command_line import command_for
from driftsim.jobs.pipeline.fingerprints import settings_of
from driftsim.jobs.pipeline.mix import Mix
from driftsim.jobs.pipeline.options import Options
from driftsim.jobs.pipeline.play import hold_dialogues
from driftsim.jobs.pipeline.recording import recording
from driftsim.jobs.pipeline.setup import Setup
from driftsim.jobs.pipeline.workers import Workers, packed_job
from driftsim.reports.summary import Summary
from driftsim.reports.tallies import Tallies
from driftsim.runs import folder
from driftsim.runs.scheduling import run_in_order
from driftsim.runs.writer import RunWriter
from driftsim.studies.protocol import Study

Prepared = tuple[Task | Rejection, list[Task | Case | Rejection] | ProviderError]


async def _make_cases(setup: Setup, run: RunWriter, tallies: Tallies, workers: Workers | None) -> None:
    options, limit = setup.options.running, setup.options.running.limit
    items = [item for item in setup.inputs.items if item.id not in setup.inputs.unused]
    seen = kept = 0
    has_work = setup.maker.oracles or not setup.inputs.cases
    elsewhere = workers.for_tasks(limit or len(items)) if workers and has_work else None

    stored = (row for _, row in folder.read_rows(run.folder / folder.CASES) if run.has(Task, row["task_id"]))
    given = setup.options.tasks
    mix = Mix(given.size, given.ask_share, options.seed, (row["needs_clarification"] for row in stored))

    def wanted() -> int | None:
        """Few enough that no task is paid for and then found to be surplus."""
        to_fill = mix.room and ceil(mix.room / setup.maker.generator.most_cases)
        return min((room for room in (limit and limit - kept, to_fill) if room is not None), default=None)

    async def prepare(item: Task | Rejection) -> Prepared:
        if run.has(Task, item.id) or run.has(Rejection, item.id):
            tallies.reused_tasks += run.has(Task, item.id)
            return item, []
        try:
            work = item, setup.inputs.cases.get(item.id)
            return item, await (elsewhere(work) if elsewhere else setup.maker.rows_for(*work))
        except ProviderError as error:
            return item, error

    def write(prepared: Prepared) -> None:
        nonlocal seen, kept
        item, rows = prepared
        if isinstance(rows, ProviderError):
            tallies.unfinished_tasks += 1
            tallies.first_error = tallies.first_error or f"{item.source}: {rows}"
        elif mix.room != 0:
            for row in mix.take(rows):
                run.add(row)
        # An unfinished task keeps its place under the limit, so that a resume picks the same tasks.
        seen, kept = seen + 1, kept + (run.has(Task, item.id) or isinstance(rows, ProviderError))
        options.progress("Tasks", *((kept, limit) if limit else (seen, len(items))))

    concurrency = (elsewhere or setup).concurrency
    await run_in_order(items, prepare, write, concurrency=concurrency, wanted=wanted)
    if mix.room and not tallies.unfinished_tasks:
        tallies.notices.append(f"The tasks gave {mix.room:,} cases fewer than --size.")


class Job:
    def __init__(self, study: Study, source: FilePath | None, out: FilePath, given: Mapping[str, object]) -> None:
        """This imports the user's files, which may start a loop or call driftsim. So it is never done on our loop."""
        options, self._tallies = Options.checked(study, given), Tallies(Path(out))
        home = Path(source).resolve() if source and is_a_run(source) else None
        if home and Path(out).resolve() in (home, home.parent):
            raise InputError(f"{out}: this is where the cases come from. Choose another --out")
        with in_one_folder():
            self.setup = setup = Setup(study, source, options)
            self._commands = [*setup.inputs.commands, command_for(study, source, options)]
            self._packed = packed_job(setup) if options.running.workers > 1 or options.running.scheduler else None

    async def run(self) -> Tallies:
        setup, study, options = self.setup, self.setup.study, self.setup.options
        tallies, job = self._tallies, self._packed
        tallies.duplicates, tallies.notices = setup.inputs.duplicates, setup.notices
        for model in setup.models:
            setup.pool.check(model.name, model.settings)
        async with (
            recording(study, tallies, setup.pool, options, settings_of(setup), self._commands) as (run, reader),
            Workers(setup, job, run) if job else nullcontext() as workers,
        ):
            await _make_cases(setup, run, tallies, workers)
            if study.plans:
                await hold_dialogues(setup, run, tallies, workers, reader.catch_up)
        return tallies


def _job(study: Study, source: FilePath | None, out: FilePath, given: Mapping[str, object], agent: object) -> Job:
    if "agents" in given:
        raise InputError(f"option 'agents': {'give `agent`, which may be a list' if study.plans else 'there is none'}")
    return Job(study, source, out, {**given, **({"agents": agent} if agent is not None else {})})


def run_job(
    study: Study, source: FilePath | None, out: FilePath, given: Mapping[str, object], agent: object
) -> Summary:
    return blocking(_job(study, source, out, given, agent).run()).summary()


async def arun_job(
    study: Study, source: FilePath | None, out: FilePath, given: Mapping[str, object], agent: object
) -> Summary:
    job = await asyncio.to_thread(_job, study, source, out, given, agent)
    return (await in_background(job.run())).summary()
