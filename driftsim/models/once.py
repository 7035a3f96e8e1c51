"""Work with a model that is done once for each pool of calls, however many dialogues need it."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from driftsim.models.model import Model

T = TypeVar("T")

_begun: WeakKeyDictionary[object, dict[tuple[str, str], asyncio.Task[Any]]] = WeakKeyDictionary()


async def once(model: Model, prompt: str, subject: str, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
    """An outage is no result, so the next caller tries again."""
    tasks, key = _begun.setdefault(model.pool, {}), (str(model.fingerprint(prompt)), subject)
    task: asyncio.Task[T] | None = tasks.get(key)
    if task is None or (task.done() and (task.cancelled() or task.exception())):
        task = tasks[key] = asyncio.create_task(work())
    return await asyncio.shield(task)
