"""What every importer shares."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from driftsim.core import english
from driftsim.core.errors import Rejected
from driftsim.core.records import Fact, Fixture, Solution, Task
from driftsim.core.seeds import digest

MAX_INSTRUCTION_CHARACTERS = 10_000
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00\u200b\ufeff]")
"""Colour codes and padding, which come with text that is copied out of logs."""
INSTRUCTION_FIELDS = ("instruction", "request", "prompt", "message", "query", "question", "utterance", "text")


def field_name(heading: object) -> str:
    """ "Order ID " and `orderId` are both `order_id`."""
    return re.sub(r"\W+", "_", english.spoken(str(heading)).lower()).strip("_")


@dataclass(frozen=True)
class Source:
    """The file that rows come from, and what its rows share."""

    path: Path
    profile: Sequence[Fact] = ()
    fixtures: dict[Path, Fixture] = field(default_factory=dict)


@dataclass(frozen=True)
class Importer:
    name: str
    needs: str
    """The fields by which its rows are known, for the message when no importer fits."""
    recognises: Callable[[set[str]], bool]
    """From the names of all the fields in a file."""
    convert: Callable[[dict[str, Any], Source, int], Task]
    """From a row and its line. Raises `Rejected` or pydantic's `ValidationError` for a bad row."""


def fixture_of(content: bytes, suffix: str) -> Fixture:
    return Fixture(name=f"{digest(content)}{suffix}", content=content)


def new_task(
    instruction: str,
    source: Source,
    line: int,
    *,
    environment: str,
    fixture: Fixture | None = None,
    solution: Solution = (),
    answer: Sequence[str] | None = None,
    facts: Sequence[Fact] = (),
) -> Task:
    """An unverified task, with an id that depends on its content and not on where it was found."""
    instruction = _INVISIBLE.sub("", instruction).replace("\u00a0", " ").strip()
    if not instruction:
        raise Rejected("the instruction is blank")
    if len(instruction) > MAX_INSTRUCTION_CHARACTERS:
        raise Rejected(f"the instruction is over the limit of {MAX_INSTRUCTION_CHARACTERS:,} characters")
    facts = list({fact.name: fact for fact in (*source.profile, *facts)}.values())
    content = [record.model_dump() for record in (*solution, *facts)]
    return Task(
        id=digest(instruction, environment, fixture and fixture.name, content, answer),
        instruction=instruction,
        source=f"{source.path.name}:{line}",
        environment=environment,
        fixture=fixture,
        solution=solution,
        answer=None if answer is None else tuple(answer),
        facts=tuple(facts),
    )
