"""What the asking sentences of a turn ask for."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from typing import Literal, NamedTuple

from driftsim.core.records import Fact
from driftsim.simulator.language import is_a_common_word
from driftsim.simulator.listening.acts import ASKING, Line
from driftsim.simulator.listening.context import Context
from driftsim.simulator.listening.items import Item, items_in
from driftsim.simulator.listening.matching import Candidate
from driftsim.simulator.listening.scoring import LIKELY, POSSIBLE, SURE, Scored, scored
from driftsim.simulator.listening.vocabulary import content, contrast_of, is_identity, plain_words
from driftsim.simulator.turns import Ask
from driftsim.text import english
from driftsim.text.mentions import VALUE, shape

_MOST_SENTENCES = 24
_OWN_NAME = re.compile(
    r"(?i)\b(?:your|full|first and last) (?:full )?(?:legal )?names?\b|\bwho am i (?:speaking|talking|chatting)"
)
_ARTICLE = re.compile(r"(?i)\b(?:the|your|an?)\b")
_YES_OR_NO = re.compile(rf"(?i){english.either(english.AUXILIARIES - {'can', 'could'})} ")
_NAME_PARTS = re.compile(r"(?:(?:user|customer|full|first|last|given|family|sur) ?)?name")


class Asked(NamedTuple):
    asks: tuple[Ask, ...]
    unplaced: bool
    """Something was asked that may or may not be about a fact."""


def _own_names(sentence: str, facts: Sequence[Fact]) -> list[Fact]:
    """ "Your name" and "full name" are the user's own, whether they are one fact or two."""
    if not _OWN_NAME.search(sentence):
        return []
    return [f for f in facts if _NAME_PARTS.fullmatch(" ".join(plain_words(f.name))) and not (f.options or f.said)]


def _is_an_item(item: Item) -> bool:
    """It is a question or a short noun phrase, and no comment on another item."""
    words = plain_words(item.text)
    if words and words[0] in english.PREPOSITIONS and not item.opener:
        return False  # "For your security" sets the scene.
    is_a_noun = len(words) <= 5 and not {"i", "you", "we", "it"} & set(words) and not VALUE.search(item.text)
    return bool(item.specific) and not item.alternative and bool(item.opener or is_a_noun or is_identity(item.text))


def _types_in(request: str) -> set[str]:
    """The sorts of question that the request holds an answer to."""
    shapes, words = {shape(value) for value in VALUE.findall(request)}, set(plain_words(request))
    has = {
        "date": "date" in shapes
        or "weekday" in map(contrast_of, words)
        or {"today", "tomorrow", "week", "month"} & words,
        "time": "time" in shapes,
        "amount": shapes & {"money", "number"},
        "count": "number" in shapes or words & (english.NUMBER_WORDS.keys() - {"one"}),
        "place": re.search(r"\b(?:in|to|at|from) [A-Z]", request),
        "person": re.search(r"\b(?:with|to|for) [A-Z]", request),
        "reason": re.search(r"\b(?:because|since|as)\b|, it", request),
    }
    return {kind for kind, found in has.items() if found}


def _lacking(item: Item, line: Line, context: Context) -> Literal["unknown", "in_request", "preference"]:
    request, words = context.intent.request, content(line.text)
    said = content(f"{request} {' '.join(filter(None, map(contrast_of, plain_words(request))))}")
    if line.act == "pick" or (not item.opener and _YES_OR_NO.match(line.text)):
        chosen_before = any(contrast_of(text) and text in plain_words(request) for text in plain_words(line.text))
        if chosen_before or len(words & said) > (line.act != "pick" and " or " not in line.text):
            return "in_request"
        return "preference" if line.act == "pick" and " or " in line.text else "unknown"
    by_name = bool(item.specific) and all(word.meaning in said for word in item.head)
    by_type = item.type in _types_in(request) and all(w.type or w.meaning in said for w in item.specific)
    which_one = item.opener == "which" and bool(words & said) and len(words - said) < 2
    return "in_request" if by_name or by_type or which_one else "unknown"


def _without_a_fact(line: Line, placed: Sequence[Item], context: Context) -> Iterator[Ask]:
    items = items_in(line.text)
    # What comes before the first article or question word is a lead-in, such as "No problem".
    listed = dropwhile(lambda item: not (item.opener or item in placed or _ARTICLE.search(item.text)), items)
    others = [item for item in listed if item not in placed and _is_an_item(item)]
    if line.act == "pick" or (placed and any(item.alternative for item in items)):
        others = []  # In "checking or savings account?", what matches no fact is an option.
    for item in others or (() if placed else items[-1:]):
        identity = is_identity(item.text)
        yield Ask(None, "unknown" if identity else _lacking(item, line, context), identity=identity)


def _chosen(found: dict[int, Scored], context: Context) -> dict[int, list[Candidate]]:
    """An item is about one fact, unless it plainly names two."""
    chosen: dict[int, list[Candidate]] = {at: [] for at in found}
    for at, ranked in found.items():
        for chance, one in ranked:
            if chance >= (0.8 if any(other.item == one.item for other in chosen[at]) else SURE):
                chosen[at].append(one)
    least = POSSIBLE if context.puzzled else LIKELY
    runners_up = [(chance, at, one) for at, ranked in found.items() for chance, one in ranked if chance >= least]
    for _, at, one in sorted(runners_up, key=lambda entry: -entry[0]):
        given = [other.fact for ones in chosen.values() for other in ones if other.fact in context.news]
        # Beside a fact that is surely asked for, a likely one must at least fit its own item better than any other.
        fits = not given or (one.features["lead"] >= 0 and one.features["affinity"] >= 1)
        if fits and one.fact in context.news and one.fact not in given and all(o.item != one.item for o in chosen[at]):
            chosen[at].append(one)
    return chosen


def _names_nothing_known(line: Line) -> bool:
    items = items_in(line.text)
    vague = all(item.names_nothing and not item.type for item in items) and not is_identity(line.text)
    return vague or not any(map(is_a_common_word, plain_words(line.text)))


def asked_in(lines: Sequence[Line], context: Context) -> Asked:
    places = [at for at, line in enumerate(lines) if line.act in (*ASKING, "deadend")][-_MOST_SENTENCES:]
    found, asks, unplaced = {at: scored(lines, at, context) for at in places}, list[Ask](), False
    has_options = any(line.act == "option" for line in lines)
    for at, chosen in _chosen(found, context).items():
        line, items = lines[at], items_in(lines[at].text)
        if line.act == "deadend":
            asks += (Ask(one.fact.name, offered=True) for one in chosen if one.fact in context.pending)
            continue
        names = _own_names(line.text, context.intent.facts)
        asks += (Ask(fact.name, identity=True) for fact in names)
        asks += (
            Ask(one.fact.name, offered=line.act == "pick" or has_options, identity=is_identity(one.fact.name))
            for one in sorted(chosen, key=lambda one: items.index(one.item))
            if one.fact not in names and not (names and "name" in one.item.text.lower())
        )
        placed = [one.item for one in chosen] + [item for item in items if names and "name" in item.text.lower()]
        in_doubt = any(chance >= POSSIBLE and one.fact in context.pending for chance, one in found[at])
        if not placed and (in_doubt or _names_nothing_known(line)):
            unplaced = True
        else:
            asks += _without_a_fact(line, placed, context)
    return Asked(tuple(asks), unplaced)
