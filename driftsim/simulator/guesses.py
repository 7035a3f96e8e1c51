"""Comparing the values that an agent puts forward with the user's own. The listener cannot: it has none."""

import re
from collections.abc import Sequence
from dataclasses import replace

from driftsim.core import values
from driftsim.core.records import Fact
from driftsim.simulator.turns import Heard, Request


def _shape(value: str) -> str:
    """Alike for two values that could fill the same slot: "A-17" and "B-204", or two proper names."""
    kind = values.type_of(value)
    if kind != "text":
        return kind
    return "email" if "@" in value else "code" if re.search(r"\d", value) else "name" if value[:1].isupper() else ""


class Guesses:
    """What one turn of the agent's says about each fact."""

    def __init__(self, text: str, heard: Heard, facts: Sequence[Fact], opening: str) -> None:
        self._text, self._heard = text, heard
        known = (opening, *(fact.value for fact in facts))
        self._new_shapes = {
            _shape(value)
            for value in heard.proposals
            if not any(values.find(words, value) or values.find(value, words) for words in known)
        } - {""}

    def is_right(self, fact: Fact) -> bool:
        # A stray "1" or "A" is no read-back, unless the agent put it forward as a value.
        named = fact.name in self._heard.read_back or fact.value in self._heard.proposals
        return bool(values.find(self._text, fact.value)) and (named or len(fact.value) > 2)

    def names_a_rival(self, fact: Fact) -> bool:
        rivals = (*fact.options, *([fact.said] if fact.said and fact.kind == "correction" else []))
        return any(values.find(self._text, r) and (len(r) > 2 or r in self._heard.proposals) for r in rivals)

    def is_wrong(self, fact: Fact, *, pending: bool) -> bool:
        if fact.kind == "permission" or self.is_right(fact):
            return False
        named, alike = fact.name in self._heard.read_back, _shape(fact.value) in self._new_shapes
        if not pending:
            return named and alike
        # A plan that uses the ambiguous word has picked a reading, whether it says so or not.
        doubtful_word = fact.kind == "choice" and fact.said and fact.said.split()[-1]
        ambiguous = bool(doubtful_word and values.find(self._text, doubtful_word, loose=True))
        return named or alike or ambiguous or self.names_a_rival(fact)

    def placed(self, pending: Sequence[Fact]) -> Heard:
        """What was heard, with a bare guess ("Is it A-17?") tied to the one fact that it could be about."""
        heard = self._heard
        bare = [request for request in heard.requests if request.fact is None and request.guess]
        if not bare and not (heard.act == "unclear" and heard.proposals):
            return heard
        open_facts = [fact for fact in pending if all(request.fact != fact.name for request in heard.requests)]
        fitting = [fact for fact in open_facts if self.is_right(fact) or self.names_a_rival(fact)]
        fitting = fitting or [fact for fact in open_facts if _shape(fact.value) in self._new_shapes]
        if len(fitting) != 1:
            return heard
        guess = Request(fitting[0].name, guess=True)
        requests = tuple(guess if request in bare else request for request in heard.requests) or (guess,)
        return replace(heard, requests=requests, act=None if heard.act == "unclear" else heard.act)
