"""The environments, by the name that a task gives."""

import asyncio
from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from typing import Any, TypeVar

from driftsim.core.background import in_background
from driftsim.core.errors import InputError
from driftsim.core.records import Fixture, Task
from driftsim.environments.base import Environment

T = TypeVar("T")

ENVIRONMENTS = {
    "sql": "sql.environment:SqlEnvironment",
    "shell": "shell.environment:ShellEnvironment",
    "service": "service.environment:ServiceEnvironment",
    "records": "records:RecordsEnvironment",
    "functions": "functions.environment:FunctionsEnvironment",
}
"""Each is built from a fixture, and imported only when a task needs it."""


def _kind(name: str) -> Any:
    if name not in ENVIRONMENTS:
        raise InputError(f"unknown environment '{name}'. This version has: {', '.join(ENVIRONMENTS)}")
    module, _, kind = ENVIRONMENTS[name].partition(":")
    return getattr(import_module(f"{__package__}.{module}"), kind)


@lru_cache(maxsize=64)
def _build(name: str, fixture: Fixture) -> Environment:
    environment: Environment = _kind(name)(fixture)
    return environment


def tools_of(task: Task) -> list[dict[str, Any]]:
    """Without loading a database or starting a sandbox."""
    return list(_kind(task.environment).tools or environment_of(task).tools) if task.fixture else []


def environment_of(task: Task) -> Environment:
    return _build(task.environment, task.fixture) if task.fixture else Environment()


async def working_in(environment: Environment, work: Callable[[], T]) -> T:
    """Do the work, in a thread if it could hold up other dialogues."""
    return await in_background(asyncio.to_thread(work)) if environment.slow else work()
