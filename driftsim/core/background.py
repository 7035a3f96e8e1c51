"""One event loop in a background thread, on which every model call is made.

SDK clients, rate limits and cool-downs all belong to one loop. Keeping them on this one lets callers be
blocking or async, in any thread, on any loop, or inside a notebook's running loop.
"""

import asyncio
import os
import threading
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

from driftsim.core.errors import DriftsimError

T = TypeVar("T")

_THREADS = 64
"""Enough that a few episodes' slow calls leave room for the others'."""
_STARTING = threading.Lock()


@cache
def _loop_for(process: int) -> tuple[asyncio.AbstractEventLoop, threading.Thread]:
    """A forked process has no thread behind its parent's loop, so it gets its own."""
    loop = asyncio.new_event_loop()
    loop.set_default_executor(ThreadPoolExecutor(_THREADS))
    (thread := threading.Thread(target=loop.run_forever, name="driftsim", daemon=True)).start()
    return loop, thread


def _background() -> tuple[asyncio.AbstractEventLoop, threading.Thread]:
    with _STARTING:
        return _loop_for(os.getpid())


async def in_background(work: Coroutine[Any, Any, T]) -> T:
    loop, _ = _background()
    if asyncio.get_running_loop() is loop:
        return await work
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))


def blocking(work: Coroutine[Any, Any, T]) -> T:
    """Run it on the background loop, and wait."""
    loop, thread = _background()
    if threading.current_thread() is thread:
        work.close()
        raise DriftsimError("a callback of driftsim's, such as `progress`, cannot call driftsim and wait for it")
    unwound = threading.Event()

    async def watched() -> T:
        try:
            return await work
        finally:
            unwound.set()

    outcome = asyncio.run_coroutine_threadsafe(watched(), loop)
    try:
        while not unwound.wait(0.1):
            pass  # An endless wait would miss a Ctrl-C that another thread was handed.
    except KeyboardInterrupt:
        outcome.cancel()
        unwound.wait(10)
        raise
    return outcome.result()
