"""Checks on text that a model wrote for a person to say: nothing from nowhere, and no other voice."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import cache, lru_cache

from driftsim.text import dates, english, values, wording
from driftsim.text.stems import stem

NEAR_COPY = 0.8

_CALENDAR = english.word_set(
    "monday tuesday wednesday thursday friday saturday sunday tomorrow yesterday tonight noon midnight"
) | {month.lower() for month in dates.MONTHS if month != "May"}
_QUANTITIES = (
    {*english.NUMBER_WORDS, *english.ORDINAL_WORDS, *english.UNITS} - {"one", "first", "second", "m"}
) | english.word_set("twenty thirty forty fifty hundred dozen half $ € £ % @")
_CAPITALISED = re.compile(r"(?<=[\w,;] )['\"(]?([A-Z][\w-]*)")
_NOT_NAMES = english.word_set("i m d ll ve ok")
_GIVES_A_VALUE = english.word_set("is was are were 's be to as of my in at from on for by with because called")
_OTHER_VOICE = re.compile(
    r"(?im)</?think|^\W*(?:assistant|customer|user|agent|rewrit\w+|reply|answer|note|system) ?:"
    r"|\n\s*\n|```|\*\*|\[\w+ ?\w*\]"
    r"|\b(?:as an? (?:ai|assistant|language model|customer)|the (?:user|customer) (?:wants|is asking|said|says)"
    r"|(?:i|can|may|to|will|'ll|could) (?:help|assist) you|here to help|happy to (?:help|assist)|you're welcome"
    r"|(?:is there )?anything else (?:i|you)|let me know if|feel free|your patience|rewrit\w+|reword\w*"
    r"|got it(?=[!.])|sure thing|(?:great|good) idea"
    r"|let me (?:check|think step|see if|look (?:up|into))"
    r"|(?:i'll|i will|i shall|i've|i have) (?:now )?"
    r"(?:proceed|process|updat|chang|delet|add|book|cancel|label|note|mark|set)\w*"
    r"|(?:would|do) you (?:like|want) me to|i (?:will |'ll )?need (?:to know|your))\b"
)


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


def invention(text: str, known: frozenset[str], *, spare_words: int) -> str | None:
    """What the text holds that the `known` vocabulary does not account for.

    Numbers, dates and names must all be known. So must any word that stands where a value would. Beyond
    small talk, only `spare_words` other new words are allowed.
    """
    words = values.key(text)
    names = {key for name in _CAPITALISED.findall(text) for key in values.key(name)} - _NOT_NAMES
    strangers = []
    for at, word in enumerate(words):
        if stem(word) in known or not (word.isalnum() or word in _QUANTITIES or word[-1].isdigit()):
            continue
        if not word.isalpha() or is_a_quantity_or_date(word) or word in names:
            return word
        if not is_small_talk(word):
            strangers.append(word)
            before = [earlier for earlier in words[max(at - 2, 0) : at] if earlier not in ("a", "an", "the")]
            if before and before[-1] in _GIVES_A_VALUE:
                return word
    return " ".join(strangers) if len(strangers) > spare_words else None


def other_voice(text: str, draft: str) -> str | None:
    """Words in which an assistant speaks, or a model thinks aloud, and which the draft did not have."""
    found = (match.group() for match in _OTHER_VOICE.finditer(text.replace("’", "'")))
    return next((words for words in found if words.lower() not in draft.lower()), None)


def similarity(left: str, right: str) -> float:
    return SequenceMatcher(None, left.lower(), right.lower(), autojunk=False).ratio()


def is_a_near_copy(text: str, original: str) -> bool:
    """Their lengths alone often settle it."""
    shorter, longer = sorted((len(text.lower()), len(original.lower())))
    return 2 * shorter >= NEAR_COPY * (shorter + longer) and similarity(text, original) >= NEAR_COPY


def unwrapped(text: str) -> str:
    """Without the quotes that a model puts round its whole reply."""
    text = text.strip()
    wrapped = len(text) > 1 and text[0] in '"“' and text[-1] in '"”'
    return text[1:-1].strip() if wrapped else text
