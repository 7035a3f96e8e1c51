"""Adding a fault, an importer, an environment, a scorer or a kind of agent from outside the package.

Call these before a job. An installed package can do so from an entry point in the group `driftsim.plugins`.
"""

import re
from collections.abc import Callable, Collection, Iterator
from typing import Any, get_args

from driftsim.core.errors import InputError
from driftsim.core.plugins import TABLES, Kind
from driftsim.core.records import CHANGE, Call, Change, Family, Frame, Slot
from driftsim.environments.base import Environment, Result
from driftsim.environments.claims import Guardable
from driftsim.environments.editing import Editable
from driftsim.environments.registry import BACKENDS
from driftsim.importers.registry import IMPORTERS, translating
from driftsim.perturbations.changes import CHANGES
from driftsim.perturbations.drafts import Context, Draft, Edit, Fault
from driftsim.perturbations.faults import FAULTS
from driftsim.scoring.rubric import Scorer

__all__ = [
    "Call", "Change", "Draft", "Edit", "Editable", "Environment", "Frame", "Guardable", "Result", "Slot",
    "register_agent", "register_environment", "register_fault", "register_importer", "register_scorer",
]  # fmt: skip


def _register(kind: Kind, name: str, thing: object, taken: Collection[str] = ()) -> None:
    """A name that is registered again is replaced, as when a notebook's cell is run twice."""
    if name in taken or not re.fullmatch(r"[A-Za-z]\w*", name):
        raise InputError(f"'{name}' cannot name a new {kind}. It must be one word, and not a built-in name")
    TABLES[kind][name] = thing


def register_fault(name: str, drafts: Callable[[Context], Iterator[Draft]], *, family: Family, needs: str) -> None:
    """`drafts` yields the ways in which it fits a task, best first. `needs` says what a task must have."""
    if family not in get_args(Family):
        raise InputError(f"unknown family '{family}'. They are {', '.join(get_args(Family))}")
    taken = [*(fault.name for fault in FAULTS), *get_args(Family), "composed", CHANGE, *CHANGES]
    _register("fault", name, Fault(family, name, drafts, needs), taken)


def register_importer(name: str, convert: Callable[[dict[str, Any]], Any], *, fields: Collection[str]) -> None:
    """In a file that has all of these fields, `convert` turns each row into one of driftsim's own formats."""
    _register("importer", name, translating(name, convert, fields), [known.name for known in IMPORTERS])


def register_environment(name: str, make: Callable[[Any], Environment]) -> None:
    """`make` is called for each episode, with a fresh copy of the task's `state`."""
    _register("environment", name, make, BACKENDS)


def register_scorer(name: str, scorer: Scorer) -> None:
    """A function of `(episode, case)`, for `--scorer NAME`."""
    _register("scorer", name, scorer)


def register_agent(kind: str, make: Callable[[str], Callable[..., Any]]) -> None:
    """For `--agent KIND://REST`. `make` takes the rest, and returns a function of `(messages, tools)`."""
    _register("agent", kind, make, ("http", "https"))
