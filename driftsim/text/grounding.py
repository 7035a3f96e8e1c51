"""The vocabulary by which text that a model wrote is checked for claims from nowhere."""

from collections.abc import Iterable
from functools import cache, lru_cache

from driftsim.text import dates, english, values, wording
from driftsim.text.stems import stem

_CALENDAR = english.word_set(
    "monday tuesday wednesday thursday friday saturday sunday tomorrow yesterday tonight noon midnight"
) | {month.lower() for month in dates.MONTHS if month != "May"}
_QUANTITIES = (
    {*english.NUMBER_WORDS, *english.ORDINAL_WORDS, *english.UNITS} - {"one", "first", "second", "m"}
) | english.word_set("twenty thirty forty fifty hundred dozen half $ € £ % @")


@cache
def _small_talk() -> frozenset[str]:
    return english.word_set(wording.bundled(__package__, "small_talk.yaml")["words"]) | english.FUNCTION_WORDS


@lru_cache(maxsize=4096)
def _stems(source: str) -> frozenset[str]:
    return frozenset(map(stem, values.key(source)))


def vocabulary(sources: Iterable[str]) -> frozenset[str]:
    return frozenset[str]().union(*map(_stems, sources))


@cache
def _harmless() -> frozenset[str]:
    return frozenset(map(stem, _small_talk()))


def is_small_talk(word: str) -> bool:
    return stem(word) in _harmless()


def is_a_quantity_or_date(word: str) -> bool:
    return word in _CALENDAR or word in _QUANTITIES


def unwrapped(text: str) -> str:
    """Without the quotes that a model puts round its whole reply."""
    text = text.strip()
    wrapped = len(text) > 1 and text[0] in '"“' and text[-1] in '"”'
    return text[1:-1].strip() if wrapped else text
