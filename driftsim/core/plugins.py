"""What plug-ins have added, and loading those that are installed. `driftsim.plugins` is the public side."""

import threading
from collections import defaultdict
from functools import cache
from importlib.metadata import entry_points
from typing import Any, Literal

from driftsim.core.errors import InputError

Kind = Literal["fault", "importer", "environment", "scorer", "agent"]

TABLES: dict[str, dict[str, Any]] = defaultdict(dict)
_LOADING = threading.RLock()


@cache
def _load_installed() -> None:
    for point in sorted(entry_points(group="driftsim.plugins"), key=lambda point: point.name):
        try:
            if callable(loaded := point.load()):
                loaded()
        except Exception as error:
            raise InputError(f"the plug-in '{point.name}' ({point.value}) cannot be loaded: {error!r}") from error


def added(kind: Kind) -> dict[str, Any]:
    with _LOADING:
        _load_installed()
    return TABLES[kind]
