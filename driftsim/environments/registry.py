"""The environments, by the name that a task gives."""

from collections.abc import Callable
from functools import lru_cache

from driftsim.core.errors import InputError
from driftsim.core.records import Fixture, Task
from driftsim.environments.absent import NoEnvironment
from driftsim.environments.base import Environment
from driftsim.environments.sql.environment import SqlEnvironment

ENVIRONMENTS: dict[str, Callable[[Fixture], Environment]] = {
    "sql": SqlEnvironment,
}


@lru_cache(maxsize=32)
def _build(name: str, fixture: Fixture) -> Environment:
    if name not in ENVIRONMENTS:
        raise InputError(f"unknown environment '{name}'. This version has: {', '.join(ENVIRONMENTS)}")
    return ENVIRONMENTS[name](fixture)


def environment_of(task: Task) -> Environment:
    return _build(task.environment, task.fixture) if task.fixture else NoEnvironment()
