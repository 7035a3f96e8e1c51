"""What every importer shares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from driftsim.core.errors import Rejected
from driftsim.core.records import Fact, Fixture, Solution, Task
from driftsim.core.seeds import digest

MAX_INSTRUCTION_CHARACTERS = 10_000


class Source:
    """The file that rows come from, and the fixtures that its rows name."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.fixtures: dict[Path, Fixture] = {}


@dataclass(frozen=True)
class Importer:
    name: str
    needs: str
    """The fields by which its rows are known, for the message when no importer fits."""
    recognises: Callable[[dict[str, Any]], bool]
    convert: Callable[[dict[str, Any], Source, int], Task]
    """From a row and its line. Raises `Rejected` or pydantic's `ValidationError` for a bad row."""


def fixture_of(content: bytes, suffix: str) -> Fixture:
    return Fixture(name=f"{digest(content)}{suffix}", content=content)


def new_task(
    instruction: str,
    *,
    source: str,
    environment: str,
    fixture: Fixture,
    solution: Solution,
    answer: Sequence[str] | None = None,
    facts: Sequence[Fact] = (),
) -> Task:
    """An unverified task, with an id that depends on its content and not on where it was found."""
    instruction = instruction.replace("\u00a0", " ").strip()
    if not instruction:
        raise Rejected("the instruction is blank")
    if len(instruction) > MAX_INSTRUCTION_CHARACTERS:
        raise Rejected(f"the instruction is over the limit of {MAX_INSTRUCTION_CHARACTERS:,} characters")
    content = [record.model_dump() for record in (*solution, *facts)]
    return Task(
        id=digest(instruction, environment, fixture.name, content, answer),
        instruction=instruction,
        source=source,
        environment=environment,
        fixture=fixture,
        solution=solution,
        answer=None if answer is None else tuple(answer),
        facts=tuple(facts),
    )
