"""What a worker does with a batch. It writes no file and calls no model: it asks the folder's owner to."""

import asyncio
import pickle
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from functools import lru_cache, partial
from itertools import groupby
from typing import Any, NamedTuple

from driftsim.core import plugins
from driftsim.core.background import blocking
from driftsim.core.errors import InputError, RunStopped
from driftsim.core.records import Case, Rejection, Task
from driftsim.dialogue.plans import Plan
from driftsim.jobs.load_cases import own_environment
from driftsim.jobs.pipeline.fingerprints import read_from_files
from driftsim.jobs.pipeline.inputs import Inputs
from driftsim.jobs.pipeline.options import Options
from driftsim.jobs.pipeline.player import Player
from driftsim.jobs.pipeline.setup import Setup
from driftsim.models.protocol import Response
from driftsim.runs.cluster import Ask
from driftsim.runs.scheduling import limited
from driftsim.runs.writer import EpisodeRow, differences
from driftsim.studies.protocol import Study

Steps = list[Callable[[], Awaitable[object]]]

_LINE = ContextVar[tuple[Ask, ThreadPoolExecutor]]("line")


class Job(NamedTuple):
    id: str
    sample: Inputs
    options: Options
    study: Study
    plugins: dict[str, dict[str, Any]]
    from_files: dict[str, Any]
    """What the owner read from its own files."""


def _answer(ask: Ask, *question: object) -> Any:
    if isinstance(answer := pickle.loads(ask(pickle.dumps(question))), Exception):
        raise answer
    return answer


class _OwnersPool:
    async def call(self, *call: object) -> Response:
        ask, threads = _LINE.get()
        return await asyncio.wrap_future(threads.submit(_answer, ask, "call", *call))


@lru_cache(maxsize=2)
def _setup_for(packed: bytes) -> Setup:
    try:
        job: Job = pickle.loads(packed)
        plugins.TABLES.update(job.plugins)
        own_environment(job.options.tasks.environment)
        setup = Setup(job.study, job.sample, job.options, calls=_OwnersPool())
    except (InputError, ImportError) as error:
        raise InputError(f"on a worker: {error}. Each needs your files at the same paths") from None
    if changed := differences(job.from_files, read_from_files(setup)):
        raise InputError(
            f"a worker has other files or another version of driftsim: {'; '.join(changed)}. "
            "If it has loaded older ones, restart it"
        )
    return setup


def tasks(setup: Setup, items: list[tuple[Task | Rejection, list[Case] | None]], ask: Ask) -> Steps:
    return [partial(setup.maker.rows_for, *item) for item in items]


def episodes(setup: Setup, items: list[tuple[list[Case], int]], ask: Ask) -> Steps:
    player, plans = Player(setup, partial(_answer, ask, "add")), list[Plan]()
    for _, group in groupby(items, lambda item: id(item[0])):
        of_task = list(group)
        every = list(player.plans(of_task[0][0]))
        plans += (every[at] for _, at in of_task)

    async def play(plan: Plan, lacking: bool) -> EpisodeRow | None:
        return await player.play(plan) if lacking else None

    # A worker that died may have begun this batch, and called tools of the user's own.
    lacking = _answer(ask, "lacks", [plan.id for plan in plans])
    return [partial(play, *one) for one in zip(plans, lacking, strict=True)]


async def _outcomes(steps: Steps, concurrency: int, ask: Ask) -> list[object]:
    in_a_slot: Callable[[Any], Awaitable[object]] = limited(lambda step: step(), concurrency)
    with ThreadPoolExecutor(concurrency) as threads:
        _LINE.set((ask, threads))
        return list(await asyncio.gather(*map(in_a_slot, steps), return_exceptions=True))


def work(job: bytes, stage: Callable[[Setup, Any, Ask], Steps], items: bytes, ask: Ask) -> bytes:
    """Each item's result or exception, and any notices for the user."""
    batch = pickle.loads(items)
    try:
        steps = stage(setup := _setup_for(job), batch, ask)
    except (InputError, RunStopped) as error:
        return pickle.dumps(([error] * len(batch), []))
    outcomes = blocking(_outcomes(steps, setup.concurrency, ask))
    return pickle.dumps((outcomes, setup.notices))
