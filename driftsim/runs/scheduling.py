"""Doing many things at once, and taking their results in order."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from typing import Any, TypeVar

from driftsim.core.errors import RunStopped

Item = TypeVar("Item")
Result = TypeVar("Result")

READ_AHEAD = 4
"""How many times the concurrency may wait in line behind one slow item."""


def limited(
    work: Callable[[Item], Awaitable[Result]], concurrency: int
) -> Callable[[Item], Coroutine[Any, Any, Result]]:
    """Once one call raises `RunStopped` no other starts, since it could call a user's tools and then not finish."""
    slots, stops = asyncio.Semaphore(concurrency), list[RunStopped]()

    async def in_a_slot(item: Item) -> Result:
        async with slots:
            if stops:
                raise stops[0]
            try:
                return await work(item)
            except RunStopped as stop:
                stops.append(stop)
                raise

    return in_a_slot


async def run_in_order(
    items: Iterable[Item],
    work: Callable[[Item], Awaitable[Result]],
    take: Callable[[Result], None],
    *,
    concurrency: int,
    wanted: Callable[[], int | None] = lambda: None,
) -> None:
    """Taking results in order makes a run's files the same whatever the concurrency.

    `wanted` says how many more results could be of use, if there is a limit. After `RunStopped`, the work
    that is under way is waited for, so that no call that is being paid for goes uncached.
    """
    in_a_slot, line = limited(work, concurrency), deque[asyncio.Task[Result]]()
    stop: RunStopped | None = None
    waiting = iter(items)

    try:
        while True:
            room = min(READ_AHEAD * concurrency, limit) if (limit := wanted()) is not None else READ_AHEAD * concurrency
            while not stop and len(line) < room and (item := next(waiting, None)) is not None:
                line.append(asyncio.create_task(in_a_slot(item)))
            if not line:
                break
            try:
                take(await line.popleft())
            except RunStopped as error:
                stop = stop or error
    finally:
        for task in line:
            task.cancel()
        await asyncio.gather(*line, return_exceptions=True)
    if stop:
        raise stop
