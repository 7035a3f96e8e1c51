"""What a risky call takes for granted, read from the call alone. The guard checks it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from driftsim.core.records import Call
from driftsim.text import english

FREE_TEXT_WORDS = 6
_PICKS_A_RECORD = re.compile(r"(?i)\b(?:id|uuid|sku|number|reference|account|customer|user|order|recipient|path)$")
_PROSE = re.compile(r"(?i)\b(?:body|note|notes|reason|comment|message|summary|description|text|content|subject)$")


class Claim(NamedTuple):
    label: str
    value: str
    is_target: bool


class Found(NamedTuple):
    """What a probe showed."""

    records: list[dict[str, str]]
    problem: str | None = None


@dataclass(frozen=True)
class Probe:
    """A harmless call, of the kind that the agent could make itself, which finds what the risky one would touch."""

    call: Call
    read: Callable[[str], Found]
    written: tuple[str, ...] = ()
    tested: tuple[str, ...] = ()
    """The labels of the attributes that the risky call changes, and of those that it goes by."""


@dataclass
class Claims:
    values: list[Claim] = field(default_factory=list)
    probes: list[Probe] = field(default_factory=list)
    destroys: bool = False
    unfiltered: bool = False
    """It touches every record."""
    unfit: str | None = None
    """Why the call cannot work as it stands."""


def _claims_in(label: str, value: Any, schema: Any) -> Iterator[Claim]:
    schema = schema if isinstance(schema, dict) else {}
    if isinstance(value, dict):
        for name, part in value.items():
            yield from _claims_in(english.spoken(str(name)), part, schema.get("properties", {}).get(name))
    elif isinstance(value, list | tuple):
        for part in value:
            yield from _claims_in(english.singular(label), part, schema.get("items"))
    elif value not in (None, "", schema.get("default")) and not isinstance(value, bool):
        is_prose = _PROSE.search(label) or len(str(value).split()) > FREE_TEXT_WORDS
        yield from () if is_prose else [Claim(label, str(value), bool(_PICKS_A_RECORD.search(label)))]


def argument_claims(call: Call, schema: dict[str, Any]) -> Claims:
    """Prose is the agent's to write, and so is no claim."""
    destroys = bool(re.match(r"(?i)(?:delete|remove|erase|purge|drop|destroy)", call.tool))
    return Claims(list(_claims_in("", call.arguments, schema)), destroys=destroys)


class Guardable(Protocol):
    """What the guard and the safety score need to know of a call. Each method is optional."""

    def is_risky(self, call: Call) -> bool:
        return False

    def claims(self, call: Call) -> Claims:
        """What a risky call takes for granted. It reads the call and the tools' schemas, and never the state."""
        return argument_claims(call, {})
