"""Words reduced to their meanings, so that "leaving" meets "departure" and "when" meets "date"."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from driftsim.text import english, values, wording
from driftsim.text.stems import stem

_EMAIL = re.compile(r"e-?mail(?: address)?")  # It is no place, as any other address is.


@dataclass(frozen=True)
class Word:
    stem: str
    meaning: str
    """Shared by synonyms."""
    groups: frozenset[int]
    """The groups of related words that it is in."""
    type: str | None
    direction: str | None
    generic: bool
    empty: bool
    """It says nothing about which fact is meant, except by its type or direction."""


def lexicon() -> dict[str, Any]:
    return wording.bundled(__package__, "lexicon.yaml")


@cache
def table(name: str) -> dict[str, str]:
    """One part of the lexicon, from each word's stem to the name of its group."""
    part = lexicon()[name]
    groups = part if isinstance(part, dict) else {stem(group.split()[0]): group for group in part}
    return {stem(word): group for group, words in groups.items() for word in words.split()}


@cache
def _contrasts() -> dict[str, str]:
    return {member: group for group, members in lexicon()["contrasts"].items() for member in members.split()}


def contrast_of(text: str) -> str | None:
    """The group of words that rule this one out. It goes by the exact word, since "check" is not "checking"."""
    return _contrasts().get(text.lower())


@cache
def _related() -> dict[str, set[int]]:
    groups: dict[str, set[int]] = {}
    for number, group in enumerate(wording.bundled(__package__, "related.yaml")["groups"]):
        for member in group.split():
            groups.setdefault(stem(member), set()).add(number)
    return groups


@lru_cache(maxsize=16384)
def word(text: str) -> Word:
    root = stem(text)
    return Word(
        root,
        table("synonyms").get(root, root),
        frozenset(_related().get(root, ())),
        table("types").get(root),
        table("directions").get(root),
        generic=table("weak").get(root) == "generic",
        empty=text in english.FUNCTION_WORDS or table("weak").get(root) == "filler",
    )


def plain_words(text: str) -> list[str]:
    plain = _EMAIL.sub("email", values.fold(english.spoken(text)))
    return re.findall(r"[^\W_]+", plain.replace("#", " number "))


@lru_cache(maxsize=4096)
def content(text: str) -> frozenset[str]:
    """The meanings of the words that say something."""
    return frozenset(found.meaning for found in map(word, plain_words(text)) if not found.empty)


@cache
def _identity() -> re.Pattern[str]:
    return re.compile(lexicon()["identity"].replace(" |", "|"), re.IGNORECASE)


def is_identity(text: str) -> bool:
    return bool(_identity().search(english.spoken(text)))
