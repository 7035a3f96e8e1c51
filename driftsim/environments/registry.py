"""The backends, by the name of the environment that a task gives."""

import asyncio
from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from typing import Any, TypeVar

from driftsim.core.background import in_background
from driftsim.core.errors import InputError
from driftsim.core.plugins import added
from driftsim.core.records import Fixture, Task
from driftsim.environments.added import AddedBackend
from driftsim.environments.backend import Backend

T = TypeVar("T")

BACKENDS = {
    "sql": "sqlite.backend:SqliteBackend",
    "postgres": "postgres.backend:PostgresBackend",
    "shell": "shell.backend:ShellBackend",
    "service": "service.backend:ServiceBackend",
    "records": "records:RecordsBackend",
    "functions": "functions.backend:FunctionsBackend",
    "tau2": "tau2.backend:Tau2Backend",
}
"""Each is built from a fixture, and imported only when a task needs it."""


def _kind(name: str) -> Any:
    module, _, kind = BACKENDS[name].partition(":")
    return getattr(import_module(f"{__package__}.{module}"), kind)


@lru_cache(maxsize=64)
def _build(name: str, fixture: Fixture, plugged_in: Any) -> Backend:
    if name not in BACKENDS and not plugged_in:
        raise InputError(f"unknown environment '{name}'. If a plug-in adds it, install that")
    return AddedBackend(name, plugged_in, fixture) if plugged_in else _kind(name)(fixture)


def tools_of(task: Task) -> list[dict[str, Any]]:
    """Without loading a database or starting a sandbox."""
    fixed = task.fixture and task.environment in BACKENDS and _kind(task.environment).tools
    return list(fixed or backend_of(task).tools)


def backend_of(task: Task) -> Backend:
    if task.fixture is None:
        return Backend()
    name = task.environment
    return _build(name, task.fixture, None if name in BACKENDS else added("environment").get(name))


async def working_in(backend: Backend, work: Callable[[], T]) -> T:
    """Do the work, in a thread if it could hold up other dialogues."""
    return await in_background(asyncio.to_thread(work)) if backend.slow else work()


async def for_an_agent(backend: Backend, work: Callable[[], T]) -> T:
    """For work that runs an agent's calls, or runs them again."""
    return await (in_background(asyncio.to_thread(work)) if backend.runs_the_agents_code else working_in(backend, work))
