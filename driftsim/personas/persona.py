"""A persona: how readily a user gives facts up, and the words that they use."""

from functools import cache
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from pydantic import ConfigDict, Field, ValidationError, field_validator

from driftsim.core.errors import InputError, describe_invalid
from driftsim.core.files import read_yaml
from driftsim.core.records import Record
from driftsim.text import wording

PERSONAS = ("rational", "intuitive", "dependent", "spontaneous", "avoidant")

Chance = Annotated[float, Field(ge=0, le=1)]


def plain_wording() -> dict[str, list[str]]:
    """Every move, in the words used when a persona has none of its own for it."""
    return wording.bundled(__package__, "plain.yaml")


class Persona(Record):
    model_config = ConfigDict(extra="forbid")

    name: str = Field(min_length=1, max_length=60)
    manner: str
    """How they come across, in a few words."""
    patience: int = Field(default=5, ge=1)
    """How many wasted items they put up with. Each hidden fact adds one, to pay for asking about it."""
    facts_per_turn: int | None = Field(default=None, ge=1)
    hint: Chance = 0
    """The chance that a first, open question gets a true hint and not the value."""
    deflect: Chance = 0
    """The chance that it gets no answer."""
    ask_back: Chance = 0
    """The chance that it gets "what do you suggest?"."""
    defer: Chance = 0
    """The chance that a value read back gets "if you think so", which confirms nothing."""
    volunteer: Chance = 0
    """The chance that an answer comes with one more fact."""
    examples: dict[str, str] = Field(default_factory=dict)
    """Plain sentences, each with how this persona would put it. They show a model the voice."""
    wording: dict[str, Annotated[list[str], Field(min_length=1)]] = Field(default_factory=dict)

    @field_validator("wording")
    @classmethod
    def _fits_the_moves(cls, phrases: dict[str, list[str]]) -> dict[str, list[str]]:
        plain = plain_wording()
        for move, choices in phrases.items():
            if move not in plain:
                raise ValueError(f"'{move}' is not a move. The moves are: {', '.join(plain)}")
            allowed = wording.blanks(" ".join(plain[move]))
            needed = allowed - {"label"}
            allowed |= {"label"} if "value" in needed else set()
            for phrase in choices:
                if not needed <= wording.blanks(phrase) <= allowed:
                    wanted = " and ".join(f"{{{name}}}" for name in sorted(needed)) or "no blanks"
                    raise ValueError(f"a phrase for '{move}' must have {wanted}, but one is {phrase!r}")
        return phrases

    def phrases(self, move: str) -> list[str]:
        return self.wording.get(move) or plain_wording()[move]


def _validated(data: Any, source: object) -> Persona:
    try:
        return Persona.model_validate(data)
    except ValidationError as error:
        raise InputError(f"{source}: not a valid persona: {describe_invalid(error)}") from None


@cache
def _built_in(name: str) -> Persona:
    return _validated(wording.bundled(__package__, f"{name}.yaml"), name)


def load_persona(persona: str | PathLike[str] | Persona) -> Persona:
    """From a built-in name or the path of a YAML file."""
    if isinstance(persona, Persona):
        return persona
    if isinstance(persona, str) and persona.lower() in PERSONAS:
        return _built_in(persona.lower())
    path = Path(persona)
    if not path.suffix and not path.exists():
        raise InputError(
            f"unknown persona '{persona}'. Use one of {', '.join(PERSONAS)}, or the path of a YAML file. "
            f"There are files to copy in {files(__package__)}"
        )
    return _validated(read_yaml(path), path)
