"""How a job tells its caller how far it has got."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the stage's name, the items that are finished, and their total."""


def silent(stage: str, finished: int, total: int) -> None:
    pass
