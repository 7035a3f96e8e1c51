"""The evidence that a sentence asks for a fact. A learned model weighs it."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from driftsim.core.records import Fact
from driftsim.simulator.intent import Intent
from driftsim.simulator.listening.acts import ASKING, Line
from driftsim.simulator.listening.items import Item, directions_in, items_in, type_of
from driftsim.simulator.listening.vocabulary import Word, content, contrast_of, is_identity, plain_words, word
from driftsim.text import english
from driftsim.text.mentions import VALUE, shape, states

_NEAR_TYPES = {("date", "time"), ("time", "date"), ("count", "amount"), ("amount", "count"), ("person", "id")}
_PAST = english.word_set("current currently existing old previous original")
_POINTS_BACK = english.word_set("it that one those these them this")
_SEEKS_THE_MEANT = english.word_set("mean meant mind referring intend intended after thinking correct right exact")
_TYPES_OF_SHAPES = {"date": "date", "time": "time", "money": "amount"}
_SHAPES_OF_TYPES = {"person": ("full name",), "place": ("name",), "amount": ("number",), "count": ("number",)}
_YES_OR_NO = re.compile(rf"(?i)(?!(?:can|could|would) you (?!like|prefer)|may i){english.either(english.AUXILIARIES)} ")
_MOST_ITEMS = 24


@dataclass(frozen=True)
class _Profile:
    """What a fact's name and description say."""

    name: tuple[Word, ...]
    rest: tuple[Word, ...]
    type: str | None
    directions: frozenset[str]
    shape: str

    @property
    def noun(self) -> list[Word]:
        """What it is above all: "song" for `song_name`, and "city" for `billing_city`. It may have none."""
        return [found for found in self.name if not found.generic and found.type != "kind"][-1:]

    @property
    def meanings(self) -> set[str]:
        return {found.meaning for found in (*self.name, *self.rest)}


@lru_cache(maxsize=4096)
def _profile(fact: Fact) -> _Profile:
    named, described = plain_words(fact.name), plain_words(fact.description)
    first_phrase = re.split(r" (?:for|to|in|on|at|by|that|which|where|when) ", " ".join(described))[0].split()
    counted = named[:1] in (["num"], ["number"]) and len(named) > 1
    kind = "count" if counted else type_of(named) or type_of(first_phrase) or _TYPES_OF_SHAPES.get(shape(fact.value))
    directions = directions_in(named) | ({"to"} if named[:1] == ["to"] else set()) or directions_in(described)
    named = [text for text in named if text not in ("first", "last")] if named[-1:] == ["name"] else named
    name, rest = (tuple(found for found in map(word, part) if not found.empty) for part in (named, described))
    return _Profile(name, rest, kind, directions, shape(fact.value))


def _closeness(asked: Word, known: Sequence[Word]) -> float:
    """1 for the same meaning, and less for a related word."""
    if any(asked.meaning == other.meaning for other in known):
        return 1.0
    shared = max((len(asked.groups & other.groups) for other in known), default=0)
    return 0.7 if shared > 1 else 0.5 if shared else 0.0


def _fit(asked: Word, fact: _Profile) -> float:
    return max(_closeness(asked, fact.name), 0.85 * _closeness(asked, fact.rest)) * (0.4 if asked.generic else 1)


def _type_fit(item: Item, fact: _Profile) -> float:
    if item.type and not fact.type and fact.shape in _SHAPES_OF_TYPES.get(item.type, ()):
        return 0.4
    if not item.type or not fact.type:
        return -0.2 if item.type else 0
    return 1 if item.type == fact.type else 0.4 if (item.type, fact.type) in _NEAR_TYPES else -1


def _cannot_answer(item: Item, fact: Fact) -> bool:
    """ "When?" is not answered by a name, nor "who?" by a number."""
    known, has_digits = _profile(fact), bool(re.search(r"\d", fact.value))
    if any(w.meaning in ("email", "phone") and w.meaning not in known.meanings for w in item.specific):
        return (known.shape != "email" and not has_digits) or known.type == "place"
    if item.specific and item.head[-1].stem in ("number", "id") and not has_digits:
        return known.type != "id" and "number" not in known.meanings  # An account's number is not its kind.
    if item.opener == "how" and item.type == "count" and known.type != "count":
        return known.shape == "money" or not (has_digits or fact.value.lower() in english.NUMBER_WORDS)
    if item.type in (None, known.type) or any(_closeness(w, known.name) == 1 for w in item.specific[-1:]):
        return False
    return {
        "date": known.type != "time" or item.opener != "when",
        "time": True,
        "reason": known.type is not None or known.shape != "word",
        "count": not has_digits or known.shape not in ("number", "money"),
        "amount": not has_digits or known.shape not in ("number", "money"),
        "person": known.type == "kind" or (has_digits and known.shape != "email" and not is_identity(fact.name)),
        "place": known.type in ("date", "time", "amount", "count") or known.shape in ("number", "money"),
    }.get(item.type or "", False)


def _direction_fit(item: Item, fact: _Profile) -> float:
    if not item.directions or not fact.directions:
        return -0.3 if "back" in fact.directions else 0
    return len(item.directions & fact.directions) / len(item.directions | fact.directions) or -1


def _values_named(text: str, fact: Fact) -> tuple[bool, int, bool]:
    """Whether the text has the true value, how many rivals, and whether what the request said instead."""
    return (
        states(text, fact.value),
        sum(states(text, one) for one in fact.options),
        bool(fact.said and states(text, fact.said)),
    )


def _affinity(item: Item, fact: Fact) -> float:
    """A rough score, by which each fact finds its item and is compared with the other facts."""
    known = _profile(fact)
    words = sum(_fit(w, known) for w in item.head) + 0.5 * sum(_fit(w, known) for w in item.tail)
    words += 0.6 * max((_closeness(w, known.noun) for w in item.specific[-1:]), default=0)
    words -= 0.1 * sum(not (w.generic or _closeness(w, (*item.head, *item.tail))) for w in known.name)
    guessed = not item.opener and states(item.text, fact.value)  # In an open question, a value is only the setting.
    return (
        words - _cannot_answer(item, fact) + 0.8 * _type_fit(item, known) + 0.6 * _direction_fit(item, known) + guessed
    )


def _of_item(item: Item, fact: Fact, others: Sequence[Fact], request: frozenset[str]) -> dict[str, float]:
    known, everything = _profile(fact), (*item.head, *item.tail)
    elsewhere = {meaning for other in others for meaning in _profile(other).meanings}
    stand_in = tuple(found for found in map(word, plain_words(fact.said or "")) if not found.empty)
    strangers = [w for w in item.specific if not _fit(w, known)]
    telling = [w for w in known.name if not w.generic and w.meaning != "new"]
    words = set(plain_words(item.text))
    contrast = contrast_of(fact.value)
    return {
        "head in name": max((_closeness(w, known.name) for w in item.specific), default=0.25),
        "head in description": max((_closeness(w, known.rest) for w in item.specific), default=-1),
        "last of head": _fit(item.head[-1], known) if item.head else 0.2,
        "its noun is asked": max((_closeness(w, known.noun) for w in item.specific[-1:]), default=0.25),
        "its noun is in the tail": max((_closeness(w, known.noun) for w in item.tail), default=0),
        "unsaid beside strangers": bool(strangers) and any(not _closeness(w, everything) for w in telling),
        "last of head is generic": bool(item.head) and item.head[-1].generic,
        "last of name asked": _closeness(known.name[-1], everything) if known.name else -1,
        "tail in name": max((_closeness(w, known.name) for w in item.tail if not w.generic), default=-1),
        "tail in description": max((_closeness(w, known.rest) for w in item.tail if not w.generic), default=-1),
        "name asked": sum(_closeness(w, everything) for w in telling) / len(telling) if telling else -1,
        "description asked": sum(_closeness(w, everything) for w in known.rest) / max(len(known.rest), 1),
        "its own words": sum(_fit(w, known) for w in everything if w.meaning not in elsewhere),
        "words of other facts": sum(w.meaning in elsewhere for w in strangers),
        "strangers": len(strangers),
        "strangers not in request": sum(w.meaning not in request and not w.type for w in strangers),
        "tail not in request": sum(not (w.generic or w.meaning in request or _fit(w, known)) for w in item.tail),
        "tail in request": sum(w.meaning in request for w in item.tail),
        "head in request": sum(w.meaning in request for w in item.specific),
        "stand-in words": max((_closeness(w, stand_in) for w in everything if not w.generic), default=0),
        "head fits the value": max(
            (_closeness(w, [*map(word, plain_words(fact.value))]) for w in item.head), default=0
        ),
        "same contrast": bool(contrast) and any(contrast in (text, contrast_of(text)) for text in words),
        "type": _type_fit(item, known),
        "cannot answer": _cannot_answer(item, fact),
        "asks for a type": bool(item.type),
        "direction": _direction_fit(item, known),
        "specific words": len(item.specific),
        "names nothing": item.names_nothing,
        "about the past": bool(words & _PAST) and "new" not in words and "new" in known.meanings,
        "says new": "new" in words,
        "says your": "your" in words,
        "asks identity": is_identity(item.text),
        "asks a number of a word": (item.type in ("count", "amount", "id") or "number" in words)
        and not re.search(r"\d", fact.value),
        "alternative": item.alternative,
        **{f"opens with {opener}": item.opener == opener for opener in ("which", "what", "who", "how", "where", "")},
    }


def _of_fact(fact: Fact, pending: Collection[Fact]) -> dict[str, float]:
    known = _profile(fact)
    return {
        "pending": fact in pending,
        "other pending facts": len(pending) - (fact in pending),
        "is new": "new" in known.meanings,
        "is identity": is_identity(fact.name),
        "has a stand-in": bool(fact.said),
        "has rivals": bool(fact.options),
        "is a number": known.shape in ("number", "money"),
        "is a name": known.shape in ("name", "full name"),
        "has a type": bool(known.type),
    }


class Candidate(NamedTuple):
    fact: Fact
    item: Item
    """The part of the sentence that fits it best."""
    features: dict[str, float]


def candidates(lines: Sequence[Line], at: int, intent: Intent, told: Collection[str]) -> Iterator[Candidate]:
    """One for each fact. A permission is not asked for as an item is, and so has none."""
    line, facts = lines[at], [fact for fact in intent.facts if fact.kind != "permission"]
    items, pending = items_in(line.text)[:_MOST_ITEMS], [fact for fact in intent.pending(told) if fact in facts]
    around = "\n".join(other.text for other in lines if other is not line)
    troubles = "\n".join(other.text for other in lines if other.act == "deadend")
    findings = [other.text for other in lines if other.act in ("deadend", "option")]
    affinity = {fact.name: [_affinity(item, fact) for item in items] for fact in facts}
    words, shapes = set(plain_words(line.text)), {shape(value) for value in VALUE.findall(line.text)}
    setting = content(" ".join([intent.request, *(f"{f.name} {f.description} {f.value}" for f in facts), *findings]))
    spoken = [w for item in items for w in (*item.head, *item.tail) if not w.generic and w.stem.isalpha()]
    novel = {w.meaning for w in spoken if w.meaning not in setting and not any(_fit(w, _profile(f)) for f in facts)}
    of_sentence = {
        "novel words": len(novel),
        "share of novel words": len(novel) / max(len(spoken), 1),
        **{act: line.act == act for act in (*ASKING, "deadend")},
        "items": len(items),
        "asking sentences": sum(other.act in ASKING for other in lines),
        "a dead end": bool(troubles),
        "listed options": sum(other.act == "option" for other in lines),
        "points back": bool(words & _POINTS_BACK),
        "seeks the meant": bool(words & _SEEKS_THE_MEANT),
        "has or": "or" in words,
        "yes or no": bool(_YES_OR_NO.match(line.text)),
    }
    for fact in facts:
        others, known = [other for other in facts if other is not fact], _profile(fact)
        rivalry = [max((affinity[other.name][n] for other in others), default=0) for n in range(len(items))]
        own = affinity[fact.name]
        best = max(range(len(items)), key=lambda n: own[n] - 0.5 * max(rivalry[n], 0))
        telling = {w.meaning for w in known.name if not w.generic}
        features = of_sentence | _of_fact(fact, pending) | _of_item(items[best], fact, others, content(intent.request))
        features |= {
            "affinity": own[best],
            "lead": own[best] - rivalry[best],
            "lead over pending": own[best] - max((affinity[o.name][best] for o in others if o in pending), default=0),
            "best of any fact": max(*own, *rivalry),
            "is the first item": best == 0,
            "leads for an item": max(mine - theirs for mine, theirs in zip(own, rivalry, strict=True)),
            "name in sentence": len(telling & content(line.text)) / max(len(telling), 1),
            "name around": len(telling & content(around)) / max(len(telling), 1),
            "a value of its shape": known.shape in shapes,
            "description quoted": states(line.text, fact.description),
        }
        for place, text in (("here", line.text), ("around", around), ("in a dead end", troubles)):
            named = (f"value {place}", f"rivals {place}", f"stand-in {place}")
            features |= dict(zip(named, _values_named(text, fact), strict=True))
        yield Candidate(fact, items[best], features)
