"""Plain values in an opening that no fact covers, so that the user can repeat them when asked."""

import re
from collections.abc import Iterator, Sequence

from driftsim.core import dates, english, values
from driftsim.core.records import Fact

_AFTER_ITS_NOUN = re.compile(
    r"\b(?P<noun>(?:[a-z]{3,} )?[a-z]{2,}) (?:is |to |of |#)?"
    rf"(?P<value>(?i:{dates.PATTERN})|\S+@\S+\w|[$€£]?[A-Za-z_-]*\d(?:[\w,.:/-]*\w)?|\"[^\"]+\"|'[^']+'(?!\w))"
)


def facts_in(opening: str, facts: Sequence[Fact]) -> Iterator[Fact]:
    """ "Cancel order A-1043" holds the fact that the order is A-1043."""
    # An opening with a false premise cannot be trusted, and a case's facts already cover its values.
    if any(fact.kind != "value" or fact.said for fact in facts) or any(values.find(opening, f.value) for f in facts):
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
