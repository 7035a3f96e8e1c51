"""Sending items off in batches, for callers who see one item at a time."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from typing import Any


class Batcher:
    """`send` gives each item's result, or the exception that it raised."""

    def __init__(self, send: Callable[[list[Any]], Awaitable[Sequence[Any]]], *, size: int, at_once: int) -> None:
        self.concurrency = (at_once + 1) * size
        """With this many callers, a whole batch is waiting whenever one comes back."""
        self._send, self._size, self._free = send, size, at_once
        self._waiting = deque[tuple[Any, asyncio.Future[Any]]]()
        self._senders = set[asyncio.Task[None]]()

    async def __call__(self, item: Any) -> Any:
        self._waiting.append((item, outcome := asyncio.get_running_loop().create_future()))
        if self._free:
            self._free -= 1
            self._senders.add(sender := asyncio.create_task(self._keep_sending()))
            sender.add_done_callback(self._senders.discard)
        return await outcome

    async def _keep_sending(self) -> None:
        while self._waiting:
            taken = (self._waiting.popleft() for _ in range(min(self._size, len(self._waiting))))
            batch = [(item, outcome) for item, outcome in taken if not outcome.cancelled()]
            try:
                results = await self._send([item for item, _ in batch]) if batch else []
            except Exception as error:
                results = [error] * len(batch)
            for (_, outcome), result in zip(batch, results, strict=True):
                if not outcome.cancelled():
                    (outcome.set_exception if isinstance(result, Exception) else outcome.set_result)(result)
        self._free += 1
