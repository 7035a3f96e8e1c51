"""Other processes to work in. While it runs, their work can ask things of the process that sent it."""

from collections.abc import Callable
from typing import Protocol

Ask = Callable[[bytes], bytes]
"""From a question to its answer. It blocks, and any thread may call it."""
Work = Callable[[Ask], bytes]
Answerer = Callable[[bytes, Callable[[bytes], None]], None]
"""Takes a question and what to call with the answer, and returns at once."""


class Cluster(Protocol):
    size: int
    """How many pieces of work it runs at once."""

    def run(self, work: Work) -> bytes:
        """Blocks. The work may be run again if its process dies. Raises `RunStopped` if it cannot be finished."""

    def close(self) -> None: ...
