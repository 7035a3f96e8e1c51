"""One event loop in a background thread, on which every model call is made.

SDK clients, rate limits and cool-downs all belong to one loop. Keeping them on this one lets callers be
blocking or async, in any thread, on any loop, or inside a notebook's running loop.
"""

import asyncio
import os
import threading
from collections.abc import Coroutine
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

from driftsim.core.errors import DriftsimError

T = TypeVar("T")

_BLOCKING = ContextVar("blocking", default=False)
_STARTING = threading.Lock()


@cache
def _loop_for(process: int) -> tuple[asyncio.AbstractEventLoop, threading.Thread]:
    """A forked process has no thread behind its parent's loop, so it gets its own."""
    loop = asyncio.new_event_loop()
    (thread := threading.Thread(target=loop.run_forever, name="driftsim", daemon=True)).start()
    return loop, thread


def _wait_for(work: Coroutine[Any, Any, T], loop: asyncio.AbstractEventLoop) -> T:
    """A bare lock takes a fraction of the CPU that a concurrent future does, and this is paid on every turn."""
    unfinished, tasks = threading.Lock(), list[asyncio.Task[T]]()

    def start() -> None:
        _BLOCKING.set(False)
        tasks.append(loop.create_task(work))
        tasks[0].add_done_callback(lambda task: unfinished.release())

    unfinished.acquire()
    loop.call_soon_threadsafe(start)
    try:
        while not unfinished.acquire(timeout=0.1):
            pass  # An endless wait would miss a Ctrl-C that another thread was handed.
    except KeyboardInterrupt:
        loop.call_soon_threadsafe(lambda: tasks[0].cancel())
        unfinished.acquire(timeout=10)
        raise
    return tasks[0].result()


async def in_background(work: Coroutine[Any, Any, T]) -> T:
    with _STARTING:
        loop, thread = _loop_for(os.getpid())
    if _BLOCKING.get():
        if threading.current_thread() is thread:
            work.close()
            raise DriftsimError("a callback of driftsim's, such as `progress`, cannot call driftsim and wait for it")
        return _wait_for(work, loop)
    if asyncio.get_running_loop() is loop:
        return await work
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))


def waiting_loop() -> asyncio.AbstractEventLoop | None:
    """The caller's loop, if it goes on running while it waits for `in_background`."""
    return None if _BLOCKING.get() else asyncio.get_running_loop()


def blocking(work: Coroutine[Any, Any, T]) -> T:
    """Run, in this thread, a coroutine that only ever waits by way of `in_background`."""
    token = _BLOCKING.set(True)
    try:
        work.send(None)
    except StopIteration as finished:
        result: T = finished.value
        return result
    finally:
        _BLOCKING.reset(token)
    raise AssertionError("the coroutine waited for something other than `in_background`")
