"""What the user wants just now, and what they know."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from driftsim.core.records import Fact
from driftsim.text import dates, english, values
from driftsim.text.mentions import states
from driftsim.text.sentences import split

_AFTER_ITS_NOUN = re.compile(
    r"\b(?P<noun>(?:[a-z]{3,} )?[a-z]{2,}) (?:is |to |of |#)?"
    rf"(?P<value>(?i:{dates.PATTERN})|\S+@\S+\w|[$€£]?[A-Za-z_-]*\d(?:[\w,.:/-]*\w)?|\"[^\"]+\"|'[^']+'(?!\w))"
)
_PLAIN_YES = english.word_set("please yes go ahead make that change add remove do it")
ACTIONS = english.ORDER_VERBS | english.word_set("exchange return block redirect rent order")
_ORDERS = re.compile(rf"(?i)(?:^|\b(?:please|to|you) ){english.either(ACTIONS)}\b")


def is_a_plain_yes(fact: Fact) -> bool:
    """A permission such as "please make that change" says nothing that a yes does not."""
    return fact.kind == "permission" and _PLAIN_YES.issuperset(values.key(fact.value))


@dataclass(frozen=True)
class Intent:
    request: str
    facts: tuple[Fact, ...] = ()
    earlier: tuple[str, ...] = ()
    """Their requests before this one."""

    @property
    def gives_an_order(self) -> bool:
        return any(map(_ORDERS.search, split(self.request)))

    def pending(self, told: Collection[str]) -> list[Fact]:
        """The hidden facts that are not yet released."""
        return [fact for fact in self.facts if fact.hidden and fact.name not in told]

    def is_stated(self, fact: Fact, told: Collection[str]) -> bool:
        """Whether the agent has been given it, in the request or since."""
        return fact.name in told or (not fact.hidden and states(self.request, fact.value))

    def restated(self, told: Collection[str]) -> str:
        """The request, without the mistakes and gaps that the user has mended since."""
        request = self.request
        for fact in self.facts:
            if fact.name in told and fact.said and fact.kind in ("value", "correction"):
                places = values.find(request, fact.said)
                if len(places) == 1:
                    request = request[: places[0][0]] + fact.value + request[places[0][1] :]
        return request

    def gist(self, told: Collection[str]) -> str:
        """The sentences of the request that hold its values or give its order, without the asides."""
        parts = split(self.restated(told))
        stated = [fact.value for fact in self.facts if self.is_stated(fact, told)]
        telling = [part for part in parts if any(values.find(part, value) for value in stated) or _ORDERS.search(part)]
        return " ".join(telling or parts)

    def own_sentences(self, told: Collection[str]) -> list[str]:
        """All that they have asked for so far."""
        requests = (Intent(request, self.facts).restated(told) for request in (*self.earlier, self.request))
        return [sentence for request in requests for sentence in split(request)]


def plain_facts(opening: str, facts: Sequence[Fact]) -> Iterator[Fact]:
    """ "Cancel order A-1043" holds the fact that the order is A-1043."""
    # An opening with a false premise cannot be trusted, and a case's facts already cover its values.
    if any(f.kind not in ("value", "statement") or f.said or values.find(opening, f.value) for f in facts):
        return
    taken = {word for fact in facts for word in values.key(fact.name)}
    if len(days := re.findall(rf"(?i)\bon ({dates.PATTERN})", opening)) == 1 and "date" not in taken:
        taken.add("date")
        yield Fact(name="date", description="date in the request", value=days[0], hidden=False)
    for match in _AFTER_ITS_NOUN.finditer(opening):
        *before, noun = match["noun"].split()
        words = [*(word for word in before if word not in english.FUNCTION_WORDS | english.ORDER_VERBS), noun]
        if noun not in english.FUNCTION_WORDS and not taken.issuperset(words):
            taken.update(words)
            value = match["value"].strip("'\"")
            if value.strip():
                yield Fact(name="_".join(words), description=" ".join(words), value=value, hidden=False)
