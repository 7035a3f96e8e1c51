"""Which column of a row a value is given for, as "minimum 3, maximum 9" gives the 3 for the minimum."""

import re
from collections.abc import Mapping

from driftsim.environments.answers.columns import Column, Mention
from driftsim.scoring.claims.candidates import Candidate, Passage
from driftsim.simulator.listening.vocabulary import content

_AGGREGATES = {
    "min": r"min(?:imum)?|low(?:est)?|least|smallest|cheapest|shortest|lightest|fewest|earliest|youngest|bottom",
    "max": r"max(?:imum)?|high(?:est)?|most|largest|biggest|longest|heaviest|latest|oldest|top|peak\w*",
    "avg": r"avg|averag\w+|mean",
    "sum": r"sum|total",
}


def _meanings(text: str) -> frozenset[str]:
    for name, words in _AGGREGATES.items():
        text = re.sub(rf"(?i)\b(?:{words})\b", name, text)
    return content(text)


def _named(text: str, columns: Mapping[int, Column]) -> list[int]:
    """The columns that the text names by a word which sets them apart, in its order."""
    labels = {at: _meanings(column.label) for at, column in columns.items()}
    found = []
    for meanings in map(_meanings, re.findall(r"\w+", text)):
        if len(owners := [at for at, label in labels.items() if label & meanings]) == 1:
            found += owners
    return list(dict.fromkeys(found))


def column_meant(passage: Passage, candidate: Candidate, mention: Mention, columns: Mapping[int, Column]) -> int | None:
    """None where the words leave it open."""
    text, (start, end) = passage.text, candidate.span
    since = max((one.span[1] for one in passage.mentions if one.span[1] <= start), default=0)
    until = min((one.span[0] for one in passage.mentions if one.span[0] >= end), default=len(text))
    if len(candidate.mentions) > 1:  # "The least and most are 3 and 9."
        named = _named(text[since:start], columns)
        return named[candidate.mentions.index(mention)] if len(named) == len(candidate.mentions) else None
    parting = r"[,;]| (?:and|with|while|but|to|on|against|from) "
    before, after = re.split(parting, text[since:start]), re.split(parting, text[end:until])
    # What follows a value without a break belongs to it, and so does what comes before it after one.
    own_before = _named(before[-1], columns) if len(before) > 1 or not since else []
    own_after = _named(after[0], columns) if len(after) > 1 or until == len(text) else []
    named = (
        own_after
        if re.match(r" \(?\w+\)?(?:\W|$)", text[end:]) and _named(text[end:].split()[0], columns)
        else own_before
    )
    return named[0] if len(named := named or own_after) == 1 else None
