"""Handing a job's work to other processes.

This process keeps the run folder and makes every model call. So there is one writer, one cache and one budget, and a
provider's key in the environment goes nowhere.
"""

import asyncio
import math
import os
import pickle
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

import cloudpickle

from driftsim.core import plugins
from driftsim.core.errors import InputError
from driftsim.core.own_code import split_reference
from driftsim.jobs.pipeline import batches
from driftsim.jobs.pipeline.fingerprints import read_from_files
from driftsim.jobs.pipeline.options import Options, Running
from driftsim.jobs.pipeline.setup import Setup
from driftsim.personas.persona import PERSONAS
from driftsim.runs.batching import Batcher
from driftsim.runs.cluster import Answerer, Cluster
from driftsim.runs.writer import RunWriter

TASKS_IN_A_BATCH, EPISODES_IN_A_BATCH = 4, 128
_BATCHES_FOR_A_WORKER = 2
"""One that it works on, and one that is ready."""


def _absolute(given: object) -> object:
    if isinstance(given, tuple):
        return tuple(map(_absolute, given))
    if given in PERSONAS:  # A file of that name does not hide a built-in one.
        return given
    if isinstance(given, str | Path) and os.path.isfile(split_reference(str(given))[0]):  # noqa: PTH113
        return type(given)(Path(given).absolute())
    return given


def _portable(options: Options) -> Options:
    """A cluster's workers have other working folders."""

    def portable(group: Any, *names: str, **more: object) -> Any:
        return group.model_copy(update={name: _absolute(getattr(group, name)) for name in names} | more)

    return options._replace(
        running=portable(options.running, progress=None),
        tasks=portable(options.tasks, "environment", database=None),
        models=portable(options.models, prompts=options.models.prompts and options.models.prompts.absolute()),
        dialogues=portable(options.dialogues, "agents", "personas", "system_prompt", "scorers", "agent_config"),
    )


def _open_cluster(options: Running, answer: Answerer) -> Cluster:
    if options.scheduler is None:
        from driftsim.runs.local_cluster import LocalCluster

        return LocalCluster(options.workers, answer)
    try:
        from driftsim.runs.dask_cluster import DaskCluster
    except ModuleNotFoundError:
        raise InputError('a scheduler needs Dask. In the driftsim checkout, run: pip install ".[dask]"') from None
    return DaskCluster(options.scheduler, answer)


def packed_job(setup: Setup) -> bytes:
    if not setup.isolated:
        raise InputError("the environment runs one episode at a time, so it cannot use workers unless it is `isolated`")
    sample, options = setup.inputs.sample(), _portable(setup.options)
    job = batches.Job(uuid4().hex, sample, options, setup.study, plugins.TABLES, read_from_files(setup))
    try:
        return bytes(cloudpickle.dumps(job))
    except (TypeError, pickle.PicklingError) as error:
        raise InputError(
            f"the agent or environment cannot be sent to workers: {error}. Give it as file.py:name"
        ) from None


class Workers:
    def __init__(self, setup: Setup, job: bytes, run: RunWriter) -> None:
        self._setup, self._job, self._run = setup, job, run
        self._loop, self._answering, self._open = asyncio.get_running_loop(), set[asyncio.Task[None]](), True

    async def __aenter__(self) -> Self:
        def hear(question: bytes, reply: Callable[[bytes], None]) -> None:
            self._loop.call_soon_threadsafe(self._hear, question, reply)

        self._cluster = await asyncio.to_thread(_open_cluster, self._setup.options.running, hear)
        self._threads = ThreadPoolExecutor(_BATCHES_FOR_A_WORKER * self._cluster.size)
        return self

    async def __aexit__(self, *_: object) -> None:
        self._open = False
        for task in self._answering:
            task.cancel()
        await asyncio.to_thread(self._cluster.close)
        self._threads.shutdown(wait=False)

    def _hear(self, question: bytes, reply: Callable[[bytes], None]) -> None:
        async def answer() -> None:
            try:
                found = await self._found(*pickle.loads(question))
            except Exception as error:
                found = error
            reply(pickle.dumps(found))

        if self._open:
            self._answering.add(task := asyncio.create_task(answer()))
            task.add_done_callback(self._answering.discard)

    async def _found(self, asked: str, *given: Any) -> object:
        if asked == "call":
            return await self._setup.pool.call(*given)
        if asked == "lacks":
            self._setup.pool.raise_if_stopped()
            rerun = self._setup.options.running.rerun_cut_off
            return [self._run.lacks(one, even_if_cut_off=rerun) for one in given[0]]
        self._run.add(*given)
        return None

    def _batcher(self, stage: Any, most: int, total: int) -> Batcher:
        setup, at_once = self._setup, _BATCHES_FOR_A_WORKER * self._cluster.size

        async def send(items: list[Any]) -> Any:
            work = partial(batches.work, self._job, stage, pickle.dumps(items))
            outcomes, notices = pickle.loads(await self._loop.run_in_executor(self._threads, self._cluster.run, work))
            setup.notices += [notice for notice in notices if notice not in setup.notices]
            return outcomes

        if setup.models or any(agent.own for agent in setup.players.agents):  # Such work is slow, and mostly waits.
            most = 2 * setup.concurrency
        return Batcher(send, size=max(1, min(most, math.ceil(total / (2 * at_once)))), at_once=at_once)

    def for_tasks(self, total: int) -> Batcher:
        return self._batcher(batches.tasks, TASKS_IN_A_BATCH, total)

    def for_episodes(self, total: int) -> Batcher:
        return self._batcher(batches.episodes, EPISODES_IN_A_BATCH, total)
