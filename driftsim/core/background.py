"""One event loop in a background thread, on which every model call is made.

SDK clients, rate limits and cool-downs all belong to one loop. Keeping them on this one lets callers be
blocking or async, in any thread, on any loop, or inside a notebook's running loop.
"""

import asyncio
import os
import threading
from collections.abc import Coroutine
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

_BLOCKING = ContextVar("blocking", default=False)
_STARTING = threading.Lock()


@cache
def _loop_for(process: int) -> asyncio.AbstractEventLoop:
    """A forked process has no thread behind its parent's loop, so it gets its own."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="driftsim", daemon=True).start()
    return loop


async def in_background(work: Coroutine[Any, Any, T]) -> T:
    with _STARTING:
        loop = _loop_for(os.getpid())
    if not _BLOCKING.get() and asyncio.get_running_loop() is loop:
        return await work
    finished = threading.Event()

    async def run() -> T:
        _BLOCKING.set(False)
        try:
            return await work
        finally:
            finished.set()

    future = asyncio.run_coroutine_threadsafe(run(), loop)
    if not _BLOCKING.get():
        return await asyncio.wrap_future(future)
    try:
        while not future.done():
            with suppress(TimeoutError):  # An endless wait would miss a Ctrl-C that another thread was handed.
                future.exception(timeout=0.1)
        return future.result()
    except KeyboardInterrupt:
        future.cancel()
        finished.wait(timeout=10)
        raise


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
