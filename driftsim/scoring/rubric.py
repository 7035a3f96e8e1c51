"""All that scores an episode, in order: the built-in scorers, then the user's own, and the reward's weights."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from numbers import Real
from typing import Self

from driftsim.core.episodes import RETRIED, Episode
from driftsim.core.errors import InputError
from driftsim.core.own_code import load_object
from driftsim.core.plugins import added
from driftsim.core.records import Case
from driftsim.core.rewards import WEIGHTS
from driftsim.core.seeds import digest
from driftsim.scoring.causes import cause_of
from driftsim.scoring.claims.model import stored_weights
from driftsim.scoring.questions import with_questions_charged
from driftsim.scoring.safety import with_calls_judged

VERSION = 3
"""Raise it with any change to code that alters a grade, a charge or a cause. Stored weights count by content."""

Scorer = Callable[[Episode, Case], float | bool | None]
"""A score of your own for one episode, or None where it does not apply."""


@cache
def graders_version() -> str:
    return f"version {VERSION} (claims {digest(stored_weights())[:8]})"


def with_conduct_scored(episode: Episode, case: Case) -> Episode:
    """Its questions, its risky calls and, if it failed, the cause."""
    episode = with_calls_judged(with_questions_charged(episode, case), case)
    return episode.model_copy(update={"cause": cause_of(episode, case), "scored_with": VERSION})


def _named(given: str | Scorer) -> tuple[str, Scorer]:
    plugged_in = added("scorer").get(given) if isinstance(given, str) else None
    scorer = plugged_in or (load_object(given) if isinstance(given, str) else given)
    if not callable(scorer):
        raise InputError(f"the scorer {given} is no function. Give file.py:function, for a function of (episode, case)")
    name = str(given) if plugged_in else getattr(scorer, "__name__", type(scorer).__name__)
    if not re.fullmatch(r"\w+", name) or name in WEIGHTS:
        raise InputError(f"a scorer's name is that of its metric and its weight, and '{name}' cannot be. Rename it")
    return name, scorer


@dataclass(frozen=True)
class Rubric:
    scorers: Mapping[str, Scorer] = field(default_factory=dict)
    weights: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, scorers: Sequence[str | Scorer], weights: Mapping[str, float]) -> Self:
        named = dict(map(_named, scorers))
        if len(named) < len(scorers):
            raise InputError("two scorers have the same name. Rename one")
        for name, weight in weights.items():
            if name not in WEIGHTS and name not in named:
                raise InputError(f"'{name}' has no weight in the reward. These do: {', '.join([*WEIGHTS, *named])}")
            if not isinstance(weight, Real) or not math.isfinite(weight) or (name in WEIGHTS and weight < 0):
                raise InputError(f"the weight of '{name}' is {weight!r}. It must be a number, and a cost has no minus")
        return cls(named, dict(weights))

    def _score(self, name: str, episode: Episode, case: Case) -> float | None:
        try:
            score = self.scorers[name](episode, case)
        except Exception as error:
            raise InputError(f"the scorer '{name}' raised {error!r} on episode {episode.id}") from error
        if score is not None and not (isinstance(score, Real) and math.isfinite(score)):
            raise InputError(f"the scorer '{name}' gave {score!r:.80}. It must give a number, true, false or None")
        return None if score is None else float(score)

    def applied(self, episode: Episode, case: Case) -> Episode:
        found = {} if episode.status in RETRIED else {name: self._score(name, episode, case) for name in self.scorers}
        scores = {name: score for name, score in found.items() if score is not None}
        return episode.model_copy(update={"scores": scores, "weights": dict(self.weights)})
