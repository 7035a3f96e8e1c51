"""What every importer shares."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict

from driftsim.core import files
from driftsim.core.errors import Rejected
from driftsim.core.records import Fact, Fixture, Solution, Task
from driftsim.core.seeds import digest

T = TypeVar("T")

MAX_INSTRUCTION_CHARACTERS = 10_000
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00\u200b\ufeff]")
"""Colour codes and padding, which come with text that is copied out of logs."""


def from_cell(value: object) -> Any:
    """A list or a mapping, which a table can hold only as JSON text."""
    if not isinstance(value, str) or not value.lstrip().startswith(("[", "{")):
        return value
    if (cell := files.parse_json(value, 1)).problem or files.too_deep(cell.data):
        raise Rejected(f"the row is malformed: a cell is {cell.problem or 'nested too deeply'}")
    return cell.data


def as_list(value: object) -> Any:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


Texts = Annotated[list[str], BeforeValidator(as_list)]


class Part(BaseModel):
    """A row of a task file, or a part of one."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


class OwnRow(Part):
    """What a row has in each of driftsim's own formats."""

    instruction: str
    answer: Texts = []
    system: str | None = None
    facts: Annotated[list[Fact], BeforeValidator(lambda value: as_list(from_cell(value)))] = []


@dataclass(frozen=True)
class Given:
    """What the options add to a task file."""

    profile: Sequence[Fact] = ()
    database: str | Path | None = None
    tools: str | Path | None = None
    functions: Fixture | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    redact: bool = False


@dataclass(frozen=True)
class Source:
    """The file that rows come from, and what its rows share."""

    path: Path
    name: str
    given: Given
    _shared: dict[object, Any] = field(default_factory=dict)

    def shared(self, key: object, make: Callable[[], T]) -> T:
        """Made once for all the rows that need it."""
        if key not in self._shared:
            self._shared[key] = make()
        made: T = self._shared[key]
        return made


@dataclass(frozen=True)
class Importer:
    name: str
    needs: str
    """The fields by which its rows are known, for the message when no importer fits."""
    recognises: Callable[[set[str]], bool]
    """From the names of all the fields in a file."""
    convert: Callable[[dict[str, Any], Source, int], Task]
    """From a row and its line. Raises `Rejected` or pydantic's `ValidationError` for a bad row."""
    renames: bool = True
    """Whether its rows' fields first get their usual names. A public format's stay as they are."""
    fields: Collection[str] = ()
    """More headings by which a table's header row is known."""


def cleaned(text: str) -> str:
    return _INVISIBLE.sub("", text).replace("\u00a0", " ").strip()


def new_task(
    instruction: str,
    source: Source,
    line: int,
    *,
    environment: str,
    fixture: Fixture | None = None,
    solution: Solution = (),
    answer: Sequence[str] = (),
    check: dict[str, Any] | None = None,
    graded_by: Literal["outcome", "tool_choice"] = "outcome",
    system: str | None = None,
    facts: Sequence[Fact] = (),
) -> Task:
    """An unverified task, with an id that depends on its content and not on where it was found."""
    instruction = cleaned(instruction)
    if not any(map(str.isalnum, instruction)):
        raise Rejected("the instruction is blank")
    if len(instruction) > MAX_INSTRUCTION_CHARACTERS:
        raise Rejected(f"the instruction is over the limit of {MAX_INSTRUCTION_CHARACTERS:,} characters")
    known = {fact.name: fact.model_copy(update={"hidden": False}) for fact in (*source.given.profile, *facts)}
    content = [record.model_dump() for record in (*solution, *known.values())]
    return Task(
        id=digest(
            instruction, environment, fixture and fixture.name, content, answer or None, *filter(None, (check, system))
        ),
        instruction=instruction,
        source=f"{source.name}:{line}",
        environment=environment,
        fixture=fixture,
        solution=solution,
        answer=tuple(answer) or None,
        check=check or {},
        graded_by=graded_by,
        system=system or None,
        facts=tuple(known.values()),
    )
