"""Words reduced to their meanings, so that "leaving" meets "departure" and "when" meets "date"."""

import re
import threading
from dataclasses import dataclass
from functools import cache, lru_cache

import snowballstemmer

from driftsim.core import english, values, wording

_EMAIL = re.compile(r"e-?mail(?: address)?")  # It is no place, as any other address is.
_STEMMER = snowballstemmer.stemmer("english")
_STEMMING = threading.Lock()  # The stemmer keeps its work in its own fields.


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    with _STEMMING:
        return str(_STEMMER.stemWord("id" if word == "ids" else word))


@dataclass(frozen=True)
class Word:
    stem: str
    meaning: str
    """Shared by synonyms."""
    type: str | None
    direction: str | None
    generic: bool
    empty: bool
    """It says nothing about which fact is meant, except by its type or direction."""


@dataclass(frozen=True)
class _Lexicon:
    types: dict[str, str]
    directions: dict[str, str]
    synonyms: dict[str, str]
    generic: frozenset[str]
    filler: frozenset[str]
    identity: re.Pattern[str]


@cache
def _lexicon() -> _Lexicon:
    data = wording.bundled(__package__, "lexicon.yaml")

    def by_stem(groups: dict[str, str]) -> dict[str, str]:
        return {stem(word): name for name, words in groups.items() for word in words.split()}

    return _Lexicon(
        by_stem(data["types"]),
        by_stem(data["directions"]),
        by_stem({stem(group.split()[0]): group for group in data["synonyms"]}),
        frozenset(map(stem, data["generic"].split())),
        frozenset(map(stem, data["filler"].split())),
        re.compile(data["identity"].replace(" |", "|"), re.IGNORECASE),
    )


@lru_cache(maxsize=16384)
def word(text: str) -> Word:
    lexicon, root = _lexicon(), stem(text)
    empty = text in english.FUNCTION_WORDS or root in lexicon.filler or text in ("many", "much")
    meaning = lexicon.synonyms.get(root, root)
    return Word(root, meaning, lexicon.types.get(root), lexicon.directions.get(root), root in lexicon.generic, empty)


def plain_words(text: str) -> list[str]:
    plain = _EMAIL.sub("email", values.fold(english.spoken(text)))
    return re.findall(r"[^\W_]+", plain.replace("#", " number "))


def is_identity(text: str) -> bool:
    return bool(_lexicon().identity.search(english.spoken(text)))
