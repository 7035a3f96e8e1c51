"""The two small models of the local listener. `python -m training.train` fits them, and this runs them."""

import json
import math
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

ACTS_FILE, FACTS_FILE = "acts.json", "facts.json"


class Linear:
    """Logistic regression over features that are present or absent."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self._labels: list[str] = stored["labels"]
        self._bias: list[float] = stored["bias"]
        self._weights: dict[str, dict[str, float]] = stored["weights"]

    def knows(self, word: str) -> bool:
        return word in self._weights

    def chances(self, features: Iterable[str]) -> dict[str, float]:
        scores = dict(zip(self._labels, self._bias, strict=True))
        for feature in features:
            for label, weight in self._weights.get(feature, {}).items():
                scores[label] += weight
        top = max(scores.values())
        odds = {label: math.exp(score - top) for label, score in scores.items()}
        total = sum(odds.values())
        return {label: value / total for label, value in odds.items()}


class Trees:
    """Boosted trees. A node is a score, or [feature, threshold, node if at most that, node if above]."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self._bias: float = stored["bias"]
        self._trees: list[Any] = stored["trees"]

    def chance(self, features: Mapping[str, float]) -> float:
        score = self._bias
        for node in self._trees:
            while isinstance(node, list):
                node = node[2] if features[node[0]] <= node[1] else node[3]
            score += node
        return 1 / (1 + math.exp(-score))


@cache
def act_model() -> Linear:
    return Linear(json.loads(files(__package__).joinpath(ACTS_FILE).read_bytes()))


@cache
def fact_model() -> Trees:
    return Trees(json.loads(files(__package__).joinpath(FACTS_FILE).read_bytes()))
