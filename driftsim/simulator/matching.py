"""Which fact one requested item is about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from driftsim.core import english
from driftsim.simulator.turns import Topic
from driftsim.simulator.vocabulary import Word, plain_words, word

THRESHOLD = 0.5
CLEAR_MARGIN = 0.3

_ENDS_THE_HEAD = (english.PREPOSITIONS | english.AUXILIARIES | english.word_set("you i we that it they")) - {"of"}
_PAST = english.word_set("current currently existing old previous")
_COMPATIBLE = {("date", "time"), ("count", "amount"), ("amount", "count"), ("person", "id")}
_TOWARDS = re.compile(r"\b(?:to$|to (?:where|which|what)\b|where to\b|(?:go|fly|travel|head|mov)\w* to\b(?! \w+ from))")


@dataclass(frozen=True)
class Profile:
    """What a topic's name and description say."""

    name: frozenset[str]
    rest: frozenset[str]
    head: str | None
    type: str | None
    directions: frozenset[str]
    said: frozenset[str]
    """The telling words that stand in the value's place in the opening."""

    @property
    def is_new(self) -> bool:
        """It is a value to be written, and does not pick a record."""
        return "new" in self.name | self.rest


@dataclass(frozen=True)
class Phrase:
    """One requested item. In "which city is the shop in", "city" is the head and "shop" the tail."""

    head: tuple[Word, ...]
    tail: tuple[Word, ...]
    type: str | None
    directions: frozenset[str]
    about_the_past: bool

    @property
    def names_nothing(self) -> bool:
        return all(found.generic or found.meaning in ("new", "chang", "delet") for found in (*self.head, *self.tail))

    @property
    def is_generic(self) -> bool:
        return all(found.generic for found in (*self.head, *self.tail))


def _type_of(words: Sequence[str]) -> str | None:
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


def _directions(words: Sequence[str]) -> frozenset[str]:
    found = {direction for text in words if (direction := word(text).direction)}
    if "out of" in " ".join(words):
        return frozenset(["from"])
    if "from" in words and not {"destination", "arrival"} & set(words):
        found.discard("to")  # "Where are you going from?"
    return frozenset(found | ({"to"} if _TOWARDS.search(" ".join(words)) else set()))


@lru_cache(maxsize=4096)
def _profile(name: str, description: str, said: str | None) -> Profile:
    named, described = plain_words(name), plain_words(description)
    content = [word(text) for text in named if not word(text).empty]
    rest = {word(text).meaning for text in (*described, *plain_words(said or "")) if not word(text).empty}
    first_phrase = re.split(r" (?:for|to|in|on|at|by|that|which|where|when) ", " ".join(described))[0].split()
    counted = named[:1] in (["num"], ["number"]) and len(named) > 1
    kind = "count" if counted else _type_of(named) or _type_of(first_phrase)
    directions = _directions(named) | ({"to"} if named[:1] == ["to"] else set()) or _directions(described)
    specific = [found.meaning for found in content if not found.generic and found.type != "kind"]
    cue = frozenset(
        word(text).meaning for text in plain_words(said or "") if not (word(text).empty or word(text).generic)
    )
    name_words = frozenset(found.meaning for found in content)
    return Profile(name_words, frozenset(rest), specific[-1] if specific else None, kind, directions, cue)


def profile(topic: Topic) -> Profile:
    return _profile(topic.name, topic.description, topic.said if topic.pending else None)


@lru_cache(maxsize=4096)
def phrase(text: str) -> Phrase:
    words = plain_words(re.sub(r"(?i)\b(what|where|who|when)'s\b", r"\1 is", text))
    start = next((at for at, found in enumerate(words) if found in english.WH_WORDS), 0)
    opening = " ".join(words[start:])
    # The head is the noun phrase that is asked for. "Where", "when" and "what should" have none.
    lead = re.match(
        r"(?:(?:what|which|who) (?:is|are|was|will be|would be|should be) (?=the|your|its|their)|what |which |whose "
        r"|how (?:many|much) |(?:is|are) there |(?:is|are|was) (?=the|your|its))?",
        opening,
    )
    skipped = start + len(lead.group().split()) if lead else start
    head_words: list[str] = []
    if skipped > start or (words and words[start] not in english.WH_WORDS | english.AUXILIARIES):
        for found in words[skipped:]:
            if found in _ENDS_THE_HEAD or (
                found == "of"
                and any(not word(w).generic and not word(w).empty and not word(w).type for w in head_words)
            ):
                break
            head_words.append(found)
    tail_words = [*words[:start], *words[skipped + len(head_words) :]]
    asks_how = re.match(r"how (many|much)|(when|where|who|whom|whose|why)\b", opening)
    kind = (
        word(asks_how[1] or asks_how[2]).type if asks_how else _type_of(head_words) if head_words else _type_of(words)
    )
    head, tail = (tuple(word(w) for w in part if not word(w).empty) for part in (head_words, tail_words))
    if kind is None and re.search(r"(?i)\w's name\b", text):
        kind = "person"
    return Phrase(head, tail, kind, _directions(words), about_the_past=not _PAST.isdisjoint(words[: start + 5]))


def _score(asked: Phrase, fact: Profile, everyone: Sequence[Profile], context: frozenset[str]) -> float:
    known = fact.name | fact.rest
    same_type = asked.type is not None and asked.type == fact.type
    near_type = (asked.type, fact.type) in _COMPATIBLE

    def fits(found: Word) -> bool:
        by_type = found.type is not None and (found.type == fact.type or (found.type, fact.type) in _COMPATIBLE)
        return found.meaning in known or by_type or found.direction in fact.directions

    specific = [found for found in asked.head if not found.generic]
    meanings = {found.meaning for found in (*asked.head, *asked.tail)}
    if asked.about_the_past and fact.is_new and "new" not in meanings:
        return 0
    if fact.said & ({found.meaning for found in specific} or meanings) and "new" not in meanings:
        return 2.5  # It quotes the very words that the fact explains.
    if specific and not any(map(fits, specific)) and not (same_type and all(w.meaning in context for w in specific)):
        return 0
    last = asked.head[-1].stem if asked.head else ""
    has_a_number = fact.type == "id" or known & {"number", "id", "code"} or (not fact.type and fact.name <= meanings)
    if specific and last in ("number", "id") and not has_a_number:
        return 0  # "The account number" is not the kind of account.
    if any(found.meaning in ("email", "phone") and found.meaning not in known for found in specific):
        return 0
    by_name = bool(specific) and specific[-1].meaning in fact.name and not specific[-1].direction
    if asked.type and fact.type and not (same_type or near_type or by_name):
        return 0
    if specific and not fits(specific[-1]) and not same_type:
        return 0  # "The order status" is not the order's number.
    strangers = [w for w in specific if not fits(w) and w.meaning not in context and not w.direction]
    unsaid = fact.name - {found.meaning for found in (*asked.head, *asked.tail)}
    plain_unsaid = [m for m in unsaid if not (word(m).generic or word(m).type or word(m).direction or m == "new")]
    if strangers and plain_unsaid:
        return 0  # "The shipping city" is not the billing city.

    score = 1.0 if same_type else 0.45 if near_type else 0.0
    score += 0.6 * (by_name and specific[-1].meaning == fact.head)
    for weight, part in ((1.0, asked.head), (0.6, asked.tail)):
        for meaning, generic in {(found.meaning, found.generic) for found in part if found.meaning in known}:
            shared_by = sum(meaning in other.name | other.rest for other in everyone)
            strength = (1.0 if meaning in fact.name else 0.7) * (0.4 if generic else 1.0)
            score += weight * strength * (0.5 + 1 / shared_by)
    if asked.directions and fact.directions:
        agree = len(asked.directions & fact.directions) / len(asked.directions | fact.directions)
        # "When are you going?" is about the start of the trip, and only "where" is about its end.
        going = fact.type != "place" and asked.directions == {"to"} and "from" in fact.directions
        both = 0.3 if "back" in asked.directions & fact.directions else 0.0
        score += 0.5 + 0.4 * agree + both if agree else 0.0 if going else -0.6
    if "back" in fact.directions - asked.directions:
        score -= 0.3
    if asked.type and not fact.type and not any(found.meaning in fact.name for found in asked.head):
        score -= 0.4
    return score - 0.05 * len(plain_unsaid) - 0.03 * len(unsaid)


@dataclass(frozen=True)
class Match:
    fact: str | None
    sure: bool
    tied: bool = False


def best_match(asked: Phrase, topics: Sequence[Topic], opening: str) -> Match:
    profiles = [profile(topic) for topic in topics]
    context = frozenset(word(text).meaning for text in plain_words(opening))
    scored = [
        # An agent is likelier to ask for what it lacks than for what it has.
        (score + 0.35 * topic.pending, topic.name)
        for topic, fact in zip(topics, profiles, strict=True)
        if (score := _score(asked, fact, profiles, context)) >= THRESHOLD
    ]
    scored.sort(key=lambda pair: -pair[0])
    if not scored:
        return Match(None, sure=False)
    margin = scored[0][0] - (scored[1][0] if len(scored) > 1 else 0)
    if margin < 0.01:
        return Match(None, sure=False, tied=True)
    return Match(scored[0][1], sure=margin >= CLEAR_MARGIN and scored[0][0] >= 1.2)
