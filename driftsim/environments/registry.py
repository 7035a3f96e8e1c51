"""The environments, by the name that a task gives."""

import asyncio
from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from typing import Any, TypeVar

from driftsim.core.background import in_background
from driftsim.core.errors import InputError
from driftsim.core.records import Fixture, Task
from driftsim.environments.base import Backend

T = TypeVar("T")

BACKENDS = {
    "sql": "sql.backend:SqlBackend",
    "shell": "shell.backend:ShellBackend",
    "service": "service.backend:ServiceBackend",
    "records": "records:RecordsBackend",
    "functions": "functions.backend:FunctionsBackend",
}
"""Each is built from a fixture, and imported only when a task needs it."""


def _kind(name: str) -> Any:
    if name not in BACKENDS:
        raise InputError(f"unknown environment '{name}'. This version has: {', '.join(BACKENDS)}")
    module, _, kind = BACKENDS[name].partition(":")
    return getattr(import_module(f"{__package__}.{module}"), kind)


@lru_cache(maxsize=64)
def _build(name: str, fixture: Fixture) -> Backend:
    backend: Backend = _kind(name)(fixture)
    return backend


def tools_of(task: Task) -> list[dict[str, Any]]:
    """Without loading a database or starting a sandbox."""
    return list(_kind(task.environment).tools or backend_of(task).tools) if task.fixture else []


def backend_of(task: Task) -> Backend:
    return _build(task.environment, task.fixture) if task.fixture else Backend()


async def working_in(backend: Backend, work: Callable[[], T]) -> T:
    """Do the work, in a thread if it could hold up other dialogues."""
    return await in_background(asyncio.to_thread(work)) if backend.slow else work()
