"""The classifier that `python -m training.claims` fits. It scores each value by its words, then against the others."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby
from statistics import mean
from typing import Any

from driftsim.scoring.claims.candidates import Candidate, Passage
from driftsim.simulator.listening.learned import Trees

WEIGHTS_FILE = "claims.json"
_NONE = -12.0
"""The score of a candidate that is not there."""
_HEDGES = re.compile(
    r"(?i)\b(?:or|either|maybe|perhaps|possibly|probably|might|may|could|depend\w*|unsure|unclear|not sure|can't"
    r"|cannot|hard to|between|likely|tie[sd]?|both|alternativ\w+|also|too|as well)\b"
)
_AFTER_A_NAME = re.compile(r"\b(?!Total|Sum|Average|Mean|Overall)[A-Z][\w'’.-]+(?:: | \()$|\w [A-Z][\w'’.-]+ $")
_SHAPES = ("number", "name", "list", "row")
_KEPT = ("repeated", "bracketed True", "a question True", "left clause negates", "right clause negates", "a total")

Features = Mapping[Candidate, set[str]]


def _values(candidate: Candidate) -> set[object]:
    return {one.readings[:1] or one.value for one in candidate.mentions}


def _pattern(passage: Passage, candidate: Candidate) -> object:
    """Alike for the same place in the items of one list or the rows of one table."""
    if passage.sentence.depth or passage.sentence.is_data:
        return passage.sentence.is_data, passage.mentions[::-1].index(candidate.mentions[-1])
    return candidate


def _is_listed(passage: Passage) -> bool:
    return bool(passage.sentence.depth or passage.sentence.is_data)


def _bare_item(passages: Sequence[Passage], candidate: Candidate, shape: str) -> object:
    """Alike for the items of one list, table or block of code that are nothing but a value, and perhaps its number."""
    passage, (start, end) = passages[candidate.passage], candidate.span
    if shape == "list" and candidate.mentions[0].readings and _AFTER_A_NAME.search(passage.text[:start]):
        return "named", _is_listed(passage) or candidate.passage  # "Hampden Park 466, Gayfield Park 411"
    if not _is_listed(passage) or passage.text[end:] or not re.fullmatch(r"(?:\d+: )?", passage.text[:start]):
        return candidate
    return max((at for at in range(candidate.passage) if not _is_listed(passages[at])), default=-1)


def compared(passages: Sequence[Passage], features: Features, shape: str, linear: Any) -> Iterator[dict[str, float]]:
    """Each candidate's own score, beside those of its rivals, its repeats and its fellow items."""
    scores = {
        one: linear["bias"] + sum(linear["weights"].get(name, 0) for name in sorted(found))
        for one, found in features.items()
    }
    order, ranked = list(scores), sorted(scores, key=lambda one: -scores[one])
    named, patterns = {one: _values(one) for one in order}, {one: _pattern(passages[one.passage], one) for one in order}
    hedges = [len(_HEDGES.findall(passage.text)) for passage in passages]
    for at, (one, score) in enumerate(scores.items()):
        rivals = [other for other in ranked if not named[other] & named[one]]
        best, second = [*(scores[other] for other in rivals[:2]), _NONE, _NONE][:2]
        fellows = [scores[other] for other in order if patterns[other] == patterns[one]]
        yield {
            "score": score,
            "best rival": best,
            "second rival": second,
            "lead": score - best,
            "rank": ranked.index(one),
            "candidates": len(order),
            "place": at,
            "listed": len(one.mentions),
            "rival listed": len(rivals[0].mentions) if rivals else 0,
            "repeat": max(
                (scores[other] for other in order if other != one and named[other] >= named[one]), default=_NONE
            ),
            "sentences from rival": one.passage - rivals[0].passage if rivals else 0,
            "fellows": len(fellows),
            "fellows' score": mean(fellows),
            "best fellow": max(fellows),
            "hedges here": hedges[one.passage],
            "hedges": sum(hedges),
            "bold": any(name.startswith("bold beside") for name in features[one]),
            "rival bold": bool(rivals) and any(name.startswith("bold beside") for name in features[rivals[0]]),
            **{name: shape == name for name in _SHAPES},
            **{name: name in features[one] for name in _KEPT},
        }


class ClaimModel:
    def __init__(self, stored: Mapping[str, Any]) -> None:
        self._linear, self._trees = stored["linear"], Trees(stored["trees"])

    def chances(self, passages: Sequence[Passage], features: Features, shape: str) -> dict[Candidate, float]:
        rows = compared(passages, features, shape, self._linear)
        chances = dict(zip(features, map(self._trees.chance, rows), strict=True))
        for _, run in groupby(chances, lambda one: _bare_item(passages, one, shape)):
            items = list(run)  # Nothing sets one bare item of a list apart from the next.
            chances |= dict.fromkeys(items, mean(chances[one] for one in items))
        return chances


def stored_weights() -> bytes:
    return files(__package__).joinpath(WEIGHTS_FILE).read_bytes()


@cache
def stored_model() -> ClaimModel:
    return ClaimModel(json.loads(stored_weights()))
