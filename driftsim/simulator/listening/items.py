"""The items that one sentence asks for, each cut into the thing wanted and the words around it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from driftsim.simulator.listening.vocabulary import Word, plain_words, word
from driftsim.text import english
from driftsim.text.mentions import VALUE, shape

_WH = english.either(english.WH_WORDS)
_NO_PART_OF_IT = re.compile(
    r"(?i),? (?:so (?:that )?(?:i|we)\b|in order to\b|(?:and|then) (?:i|we)(?:'ll| will| can)\b|before (?:i|we)\b"
    r"|(?:such as|for example|e\.g\.|rather than|not just)).*"
    r"|\b(?:(?:don't|do not|won't|no longer|never) (?:need|share|send)|no need)\b[^,;]*|\([^()]*\)"
    r"|^(?:to(?! wh)|in order to|before|so that) [^,?]*,"
)
_SEPARATOR = re.compile(r"(?i)(,? (?:and|or|as well as|along with|plus) (?:also )?|[,;:] | ?[—–] ?| - )")
_ENDS_A_NOUN = english.PREPOSITIONS | english.AUXILIARIES | english.word_set("you i we that it they")
_ARTICLES = english.word_set("the your a an their its his her")
_TOWARDS = re.compile(r"\b(?:to$|to (?:where|which|what)\b|where to\b|(?:go|fly|travel|head|mov)\w* to\b(?! \w+ from))")


@dataclass(frozen=True)
class Item:
    """In "which city is the shop in", "city" is the head and "shop" the tail."""

    text: str
    head: tuple[Word, ...]
    tail: tuple[Word, ...]
    opener: str
    """The question word, if it has one."""
    type: str | None
    directions: frozenset[str]
    alternative: bool = False
    """An "or" brought it in."""

    @property
    def specific(self) -> list[Word]:
        """The words of its head that could not stand for just any fact."""
        return [found for found in self.head if not found.generic]

    @property
    def names_nothing(self) -> bool:
        return all(found.generic or found.meaning in ("new", "chang") for found in (*self.head, *self.tail))


def type_of(words: Sequence[str]) -> str | None:
    """The type of a noun phrase is that of its last typed word before any preposition."""
    if "number of" in " ".join(words[:3]) and any(map(english.is_plural, words[2:5])) and "the" not in words[1:4]:
        return "count"
    found = None
    for text in words:
        if found and text in english.FUNCTION_WORDS:
            break
        found = word(text).type or found
        if text in english.WH_WORDS and found:
            break
    return found


def directions_in(words: Sequence[str]) -> frozenset[str]:
    found = {direction for text in words if (direction := word(text).direction)}
    if "out of" in " ".join(words):
        return frozenset(["from"])
    if "from" in words and not {"destination", "arrival"} & set(words):
        found.discard("to")  # "Where are you going from?"
    return frozenset(found | ({"to"} if _TOWARDS.search(" ".join(words)) else set()))


def _head_span(words: Sequence[str], asks_at: int | None) -> tuple[int, int]:
    """Where the noun phrase that is asked for stands. "Where", "when" and "what should" have none."""
    if asks_at is None:
        articles = (at + 1 for at, text in enumerate(words[:-1]) if text in _ARTICLES)
        start = next(articles, next((at for at, text in enumerate(words) if not word(text).empty), 0))
    else:
        lead = re.match(
            r"(?:what|which|who) (?:is|are|was|will be|would be|should be) (?=the|your|its|their)"
            r"|(?:what|which|whose|how (?:many|much)) (?:of )?",
            " ".join(words[asks_at:]),
        )
        if not lead:
            return 0, 0
        start = asks_at + len(lead.group().split())
    for end in range(start, len(words)):
        so_far = map(word, words[start:end])
        goes_on = words[end] == "of" and all(found.generic or found.empty or found.type for found in so_far)
        if words[end] in _ENDS_A_NOUN and not goes_on:
            return start, end
    return start, len(words)


def _item(text: str) -> Item:
    words = plain_words(re.sub(rf"(?i)\b({_WH})'s\b", r"\1 is", text))
    asks_at = next((at for at, found in enumerate(words) if found in english.WH_WORDS), None)
    start, end = _head_span(words, asks_at)
    opener = "" if asks_at is None else words[asks_at]
    cue = " ".join(words[asks_at + 1 : asks_at + 2]) if asks_at is not None and opener == "how" else opener
    kind = word(cue).type or type_of(words[start:end] or words)
    if kind is None and re.search(r"(?i)\w's name\b", text):
        kind = "person"
    if kind is None:
        kind = next((found for found in map(shape, VALUE.findall(text)) if found in ("date", "time")), None)
    head, tail = (
        tuple(word(w) for w in part if not word(w).empty) for part in (words[start:end], words[:start] + words[end:])
    )
    # "When are you going?" is about the start of a trip, and only "where" is about its end.
    going = {"to"} if kind in ("date", "time") and not any(w.startswith("arriv") for w in words) else set()
    return Item(text, head, tail, opener, kind, directions_in(words) - going)


def _pieces(text: str) -> Iterator[tuple[str, bool]]:
    parts = _SEPARATOR.split(text)
    alternative = False
    for separator, part in zip(["", *parts[1::2]], parts[::2], strict=True):
        alternative = "or" in separator.split() or (alternative and separator == ", ")
        is_a_promise = separator and re.match(r"(?i)(?:I|we)(?:'ll| will| can)\b(?!.*\b(?:need|require))", part)
        if re.search(r"\w", part) and not is_a_promise:
            yield part.strip(" .?!"), alternative


@lru_cache(maxsize=4096)
def items_in(sentence: str) -> tuple[Item, ...]:
    pieces = list(_pieces(_NO_PART_OF_IT.sub("", sentence))) or [(sentence, False)]
    items = [replace(_item(text), alternative=alternative) for text, alternative in pieces]
    for at, item in enumerate(items):
        # In "the departure and arrival cities", the first item takes its type from its neighbour.
        if item.directions and not item.type and all(found.direction or found.generic for found in item.head):
            nearest = sorted(range(len(items)), key=lambda other: abs(other - at))
            items[at] = replace(item, type=next((items[n].type for n in nearest if items[n].type), None))
    return tuple(items)
