"""The chance that a sentence asks for each fact: the learned chance, within what a few rules allow."""

import re
from collections.abc import Sequence
from itertools import pairwise

from driftsim.simulator.listening.acts import Line
from driftsim.simulator.listening.context import Context
from driftsim.simulator.listening.items import Item
from driftsim.simulator.listening.learned import fact_model
from driftsim.simulator.listening.matching import Candidate, candidates
from driftsim.simulator.listening.vocabulary import plain_words, word
from driftsim.text import english
from driftsim.text.mentions import VALUE, is_distinctive, shape

SURE, LIKELY, POSSIBLE = 0.5, 0.3, 0.2
"""A fact is given if it is sure, or if it is likely and no other fits. If it is only possible, the user says that
they did not follow."""
UNTIED = 0.65
"""What it takes when no word ties a question about something new to the fact."""

_IDENTIFIES = re.compile(r"(?i)\b(?:verif|identi|authenticat|who)")

Scored = list[tuple[float, Candidate]]


def _is_guessed(found: Candidate, line: Line, context: Context) -> bool:
    """ "Is it A-17?" is about the only hidden fact that looks like that."""
    kind = shape(found.fact.value)
    alike = [fact for fact in context.pending if shape(fact.value) == kind]
    guessed = line.act == "pick" and is_distinctive(kind) and kind in map(shape, VALUE.findall(line.text))
    return guessed and alike == [found.fact] and not found.features["novel words"]


def _is_counted(item: Item, context: Context) -> bool:
    """ "How many nights?" is answered by "three nights" in the request."""
    words = plain_words(context.intent.request)
    counted = {word(noun).meaning for n, noun in pairwise(words) if n.isdigit() or n in english.NUMBER_WORDS}
    return any(found.meaning in counted for found in item.specific)


def _is_only_near(evidence: dict[str, float], chance: float) -> bool:
    """Among several hidden facts, "which song?" is not for the song's artist, nor "what time?" for the date."""
    only_described = evidence["head in description"] == 1 and evidence["head in name"] < 1 and evidence["type"] < 1
    other_type = evidence["type"] not in (0, 1) and evidence["its noun is asked"] < 1
    return (only_described or other_type) and chance < 0.8


def _chance(found: Candidate, line: Line, context: Context) -> float:
    evidence = found.features
    named = evidence["value here"] or evidence["rivals here"] or evidence["stand-in here"]
    if line.act == "deadend" and found.fact.kind == "correction" and (named or not evidence["other pending facts"]):
        return 1.0  # The user's own mistake is what led there.
    if line.act == "ask" and found.item.opener and evidence["value here"] and found.fact not in context.news:
        return 0.0  # "Which team becomes Barcelona?" is not answered by "Barcelona".
    named_at_all = evidence["name asked"] > 0.5 or evidence["description asked"] > 0.5 or evidence["asks identity"]
    if evidence["is identity"] and not (
        named or named_at_all or evidence["its noun is asked"] >= 0.5 or _IDENTIFIES.search(line.text)
    ):
        return 0.0  # What proves who they are is not given on a hunch.
    if found.item.type == "count" and evidence["head in name"] < 1 and _is_counted(found.item, context):
        return 0.0
    is_quoted = evidence["description quoted"] and len(found.fact.description.split()) > 2
    if _is_guessed(found, line, context):
        return 1.0
    if (evidence["cannot answer"] or evidence["direction"] == -1) and not (named or is_quoted):
        return POSSIBLE if evidence["name asked"] == 1 else 0.0
    chance = fact_model().chance(evidence)
    is_new = evidence["novel words"] > 0 or evidence["strangers"] > 0
    by_noun = evidence["its noun is asked"] == 1 and not evidence["strangers"]
    by_type = evidence["type"] == 1 and not evidence["novel words"] and not evidence["words of other facts"]
    leads = evidence["lead"] > -0.1 and evidence["lead over pending"] > 0.3
    if is_quoted and line.act == "ask" and not evidence["strangers"]:
        chance = max(chance, LIKELY)
    if (by_noun or by_type) and line.act == "ask" and leads:
        chance = chance if evidence["about the past"] or evidence["novel words"] > 1 else max(chance, SURE)
    around = evidence["a dead end"] or evidence["stand-in around"] or evidence["rivals around"] > 1
    by_words = evidence["its own words"] > 0.6 or evidence["name around"] == 1 or evidence["head fits the value"] == 1
    tied = named or around or by_words or by_noun or (evidence["type"] > 0 and evidence["novel words"] < 2)
    if evidence["other pending facts"] and not (named or around or context.puzzled) and _is_only_near(evidence, chance):
        return min(chance, POSSIBLE)
    return chance if tied or not is_new or chance >= UNTIED else min(chance, POSSIBLE)


def scored(lines: Sequence[Line], at: int, context: Context) -> Scored:
    """The likeliest first."""
    found = candidates(lines, at, context.intent, context.told)
    return sorted(((_chance(one, lines[at], context), one) for one in found), key=lambda pair: -pair[0])
