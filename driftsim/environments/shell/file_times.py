"""Files that a script writes one after another may or may not share a tick of the clock, so their order is chance."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from driftsim.environments.shell.machine import SETUP_SECONDS, Machine

TOGETHER_SECONDS = 0.05
"""Longer than a clock's tick, and shorter than the `sleep 0.1` of a setup that means one file to be the newer."""
MAX_FILES = 2_000

_STEP_SECONDS = TOGETHER_SECONDS / (2 * MAX_FILES)
_LISTING = ("find", "/", "-xdev", "-mindepth", "1", "-printf", r"%T@ %p\0")
_TOUCH_EACH = 'while (($#)); do touch -chm -d "@$1" -- "$2"; shift 2; done'


class _Written(NamedTuple):
    at: float
    path: str


def _written_together(listing: str) -> Iterator[list[_Written]]:
    """A time of whole seconds did not come from the clock: the setup chose it."""
    entries = (entry.partition(" ") for entry in listing.split("\0")[:-1])
    timed = sorted(_Written(float(at), path) for at, _, path in entries if not float(at).is_integer())
    group: list[_Written] = []
    # Requests for the oldest file and for the newest one are the common ones.
    for file in sorted({*timed[: MAX_FILES // 2], *timed[-MAX_FILES // 2 :]}):
        if group and file.at - group[-1].at > TOGETHER_SECONDS:
            yield group
            group = []
        group.append(file)
    yield group


def order_by_name(machine: Machine, *, reverse: bool) -> None:
    """Give the files that were written together times of their own, in the order of their paths."""
    times = (
        (f"{group[0].at + place * _STEP_SECONDS:.6f}", path)
        for group in _written_together(machine.script(*_LISTING).out)
        for place, path in enumerate(sorted((file.path for file in group), reverse=reverse))
    )
    machine.script("bash", "-c", _TOUCH_EACH, "bash", *chain.from_iterable(times), seconds=SETUP_SECONDS)
