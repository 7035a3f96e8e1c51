"""How a persona holds a fact back, where a person might."""

import random
import re
from collections.abc import Sequence

from driftsim.core.records import Fact
from driftsim.personas.persona import Persona
from driftsim.simulator.turns import Move
from driftsim.text import dates, english, values

_NAMES_A_RECORD = re.compile(r"(?i)\b(?:id|number|name|title|code|reference|which|meant)\b")


def _hint(fact: Fact, secrets: Sequence[Fact]) -> dict[str, str]:
    """Something true of the value that falls short of it, and gives no hidden value away. It may be empty."""
    date, hint = dates.parse(fact.value), {}
    if date:
        hint = {"month": dates.MONTHS[date[1] - 1]}
    elif re.fullmatch(r"[1-9][\d,]{2,}", fact.value):
        digits = str(len(fact.value.replace(",", "")))
        hint = next(({"count": name} for name, count in english.NUMBER_WORDS.items() if count == digits), {})
    elif len(fact.value) > 3 and fact.value[0].isalpha() and len(fact.value.split()) < 3:
        hint = {"letter": fact.value[0].upper()}
    return {} if any(values.betrays(word, one.value) for word in hint.values() for one in secrets) else hint


def stall(
    fact: Fact, ways: Sequence[str], persona: Persona, secrets: Sequence[Fact], rng: random.Random
) -> Move | None:
    """Nobody dodges putting their own mistake right, or asks for advice on what their order number is."""
    for way in ways:
        words = _hint(fact, secrets) if way == "hint" else {}
        fits = {
            "hint": bool(words) and fact.kind == "value",
            "deflect": fact.kind != "correction",
            "ask_back": fact.kind == "value" and not _NAMES_A_RECORD.search(fact.description),
        }
        if rng.random() < getattr(persona, way) and fits.get(way, True):
            return Move(way, fact.name, words, fact.description)
    return None
