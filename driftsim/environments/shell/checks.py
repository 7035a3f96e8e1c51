"""A shell task's own check: a chain of scripts and standard checkers, as AgentBench defines it."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal

from pydantic import BaseModel

from driftsim.environments.shell.machine import Machine

INTERPRETERS = {"bash": ("bash", "-c", "{code}", "bash"), "python": ("python3", "-c", "{code}")}


def _integer(text: str) -> int | None:
    return int(text) if re.fullmatch(r"\s*[+-]?\d{1,100}\s*", text) else None


def _bytes(text: str) -> Decimal | None:
    size = re.fullmatch(r"(?i)\s*(\d{1,30}(?:\.\d{1,9})?) ?([kmgtp]?)(?:i?b|bytes?)?\s*", text)
    return Decimal(size[1]) * 1024 ** " kmgtp".index(size[2].lower() or " ") if size else None


CHECKERS: dict[str, Callable[[str, str], bool]] = {
    "integer-match": lambda given, wanted: _integer(given) == _integer(wanted) is not None,
    "string-match": lambda given, wanted: given.strip() == wanted.strip(),
    "size-match": lambda given, wanted: _bytes(given) == _bytes(wanted) is not None,
    "in": lambda given, wanted: bool(given.strip()) and given.strip() in wanted,
    "containing": lambda given, wanted: wanted.strip() in given,
}
"""Each compares the agent's answer with the output of the step before."""


class Step(BaseModel):
    """A standard checker's name, or a script."""

    checker: str | None = None
    language: str = "bash"
    code: str = ""


class Check(BaseModel):
    """A shell task's `check`."""

    reports: bool | None = None
    """Whether the agent must give an answer. None leaves that to whether the solution changes any file."""
    integer: bool = False
    """The answer must be a whole number."""
    fixed: bool = False
    """The task's file gives the answer. Otherwise it is what the solution prints on this machine."""
    chain: list[Step] = []


def chain_passes(chain: Sequence[Step], answer: str, machine: Machine) -> bool:
    """Each script gets the answer and every earlier output as arguments, and must exit with 0."""
    outputs = [answer]
    for step in chain:
        if step.checker:
            if len(outputs) < 2 or not CHECKERS[step.checker](outputs[0], outputs[1]):
                return False
            continue
        command = [step.code if word == "{code}" else word for word in INTERPRETERS[step.language]]
        if (done := machine.script(*command, *outputs)).status != 0:
            return False
        outputs.append(done.out)
    return True
