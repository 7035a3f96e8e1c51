"""Comparing the values that an agent puts forward with the user's own. The listener cannot: it has none."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from driftsim.core import dates, values
from driftsim.core.records import Fact
from driftsim.simulator.turns import Heard, Request
from driftsim.simulator.vocabulary import is_identity, plain_words, word


def _shape(value: str) -> str:
    """Alike for two values that could fill the same slot: "A-17" and "B-204", or two full names."""
    if (kind := values.type_of(value)) != "text":
        return "money" if value[:1] in "$€£" else kind
    if "@" in value or re.search(r"\d", value):
        return "email" if "@" in value else "time" if re.match(r"\d\d?(?::\d\d| ?[ap]m)", value) else "code"
    return "word" if not value[:1].isupper() else "full name" if " " in value else "name"


def _shapes_that_fit(fact: Fact) -> set[str]:
    shape = _shape(fact.value)
    is_money = shape == "money" or (shape == "number" and any(word(w).type == "amount" for w in plain_words(fact.name)))
    return {"money", "number"} if is_money else {shape} - {"word"}


class Guesses:
    """What one turn of the agent's says about each fact. `is_stated` tells those that it has been given."""

    def __init__(self, text: str, heard: Heard, facts: Sequence[Fact], is_stated: Callable[[Fact], bool]) -> None:
        self._text, self._heard, self._facts, self._is_stated = text, heard, facts, is_stated
        self._pending = [fact for fact in facts if fact.hidden and not is_stated(fact)]
        self._strays = [
            value
            for value in heard.proposals
            if not any(values.find(fact.value, value) or values.find(value, fact.value) for fact in facts)
        ]

    def _has_a_stray_like(self, fact: Fact) -> bool:
        return not _shapes_that_fit(fact).isdisjoint(map(_shape, self._strays))

    def _is_the_only_fit(self, fact: Fact) -> bool:
        """A stray value gives a hidden one away only if it could be about nothing else."""
        if not self._has_a_stray_like(fact) or is_identity(fact.name):
            return False
        others = [other for other in self._pending if other is not fact]
        stated = filter(self._is_stated, self._facts)
        others += [other for other in stated if not self.is_right(other) or _shape(other.value) == "money"]
        return all(_shapes_that_fit(other).isdisjoint(_shapes_that_fit(fact)) for other in others)

    def is_right(self, fact: Fact) -> bool:
        if (date := dates.parse(fact.value)) and (None, *date[1:]) in map(dates.parse, self._heard.proposals):
            return True
        # A stray "1" or "A" is no read-back, unless the agent put it forward as a value.
        named = fact.name in self._heard.read_back or fact.value in self._heard.proposals
        return bool(values.find(self._text, fact.value.lstrip("$€£"))) and (named or len(fact.value) > 2)

    def names_a_rival(self, fact: Fact) -> bool:
        rivals = (*fact.options, *([fact.said] if fact.said and fact.kind == "correction" else []))
        return any(values.find(self._text, r) and (len(r) > 2 or r in self._heard.proposals) for r in rivals)

    def is_wrong(self, fact: Fact) -> bool:
        qualified = fact.name in self._heard.other_kinds
        if fact.kind == "permission":
            return False
        if self._is_stated(fact):
            if self.is_right(fact):  # The right value in the wrong field.
                return qualified and _shape(fact.value) != "word"
            return qualified or self._has_a_stray_like(fact) or self.names_a_rival(fact)
        if not fact.hidden or self.is_right(fact):
            return False
        # A plan that uses the ambiguous word has picked a reading, whether it says so or not.
        doubtful_word = fact.kind == "choice" and fact.said and fact.said.split()[-1]
        return bool(
            fact.name in self._heard.read_back
            or (qualified and _shape(fact.value) == "word")
            or (doubtful_word and values.find(self._text, doubtful_word, loose=True))
            or self.names_a_rival(fact)
            or self._is_the_only_fit(fact)
        )

    def placed(self) -> Heard:
        """What was heard, with a bare guess ("Is it A-17?") tied to the one fact that it could be about."""
        heard = self._heard
        bare = [request for request in heard.requests if request.fact is None and request.guess]
        if not bare and not (heard.act == "unclear" and heard.proposals):
            return heard
        open_facts = [fact for fact in self._pending if all(request.fact != fact.name for request in heard.requests)]
        fitting = [fact for fact in open_facts if self.is_right(fact) or self.names_a_rival(fact)]
        fitting = fitting or [fact for fact in open_facts if self._is_the_only_fit(fact)]
        if len(fitting) != 1:
            return heard
        guess = Request(fitting[0].name, guess=True)
        requests = tuple(guess if request in bare else request for request in heard.requests) or (guess,)
        return replace(heard, requests=requests, act=None if heard.act == "unclear" else heard.act)
