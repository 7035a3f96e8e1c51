"""The check on every spoken turn, whoever worded it."""

from collections.abc import Sequence

from driftsim.core import values
from driftsim.core.records import Fact
from driftsim.simulator.turns import Move


def leaked(text: str, moves: Sequence[Move], unreleased: Sequence[Fact]) -> list[str]:
    """The names of the unreleased facts whose values the text holds, outside what was meant to be said."""
    for said in (words for move in moves for words in move.words.values() if len(words) > 1):
        text = text.replace(said, " ")
    return [fact.name for fact in unreleased if values.find(text, fact.value) or values.betrays(text, fact.value)]
