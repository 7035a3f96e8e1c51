"""Finding the claim with no language model: a small classifier picks it from the values that a message names."""

import re
from collections.abc import Iterator, Sequence

from driftsim.environments.answers.columns import Column, Mention
from driftsim.environments.answers.key import AnswerKey, Claim, Stated
from driftsim.scoring.claims.candidates import Candidate, Passage, candidates_in, passages_of
from driftsim.scoring.claims.features import Reading
from driftsim.scoring.claims.labels import column_meant
from driftsim.scoring.claims.model import ClaimModel, stored_model
from driftsim.text import english, values

POSSIBLE, IN_A_LIST, AS_WELL = 0.05, 0.5, 0.7
"""The least chance at which a value is claimed: as the likeliest, as one of several, and as a second answer."""
ALIKE = 0.9
MAX_CHARACTERS, _MOST_CANDIDATES = 20_000, 300

_MARKED = re.compile(r"(?is)^.*\banswer[*_]*\s*:[*_]*\s*(.+)")
_YES_OR_NO = re.compile(r"(?i)\W*(yes|no)\W*(?:[,.!—]|$)")
_NOTHING = re.compile(r"(?i)\W*(none|nobody|no one)\W*[.!]")
_TAKES_BACK = re.compile(r"(?i)\b(?:actually|sorry|correction|mistake|instead|meant|answer)\b")
_FLAGS = ({"yes": "1", "no": "0"}, {"yes": "true", "no": "false"}, {"yes": "yes", "no": "no"})


def bare_answer(message: str) -> str:
    """What follows the last "Answer:", or else the whole message."""
    return (marked[1] if (marked := _MARKED.match(message)) else message).strip().strip("*`").strip()


def shape_of(key: AnswerKey, column: Column) -> str:
    if sum(other.kind == column.kind for other in key.columns) > 1:
        return "row"
    return "list" if len(column.values) > 1 else "name" if column.kind == "name" else "number"


def described(passages: Sequence[Passage], request: str, shape: str) -> Iterator[tuple[Candidate, set[str]]]:
    candidates = candidates_in(passages, in_lists=shape in ("list", "row"))[:_MOST_CANDIDATES]
    reading = Reading(passages, candidates, request)
    return ((one, reading.features(at, shape)) for at, one in enumerate(candidates))


def chosen(passages: Sequence[Passage], request: str, shape: str, model: ClaimModel, least: int = 1) -> list[Candidate]:
    """The likeliest, up to `least` values, and any other that is plainly claimed too."""
    features = dict(described(passages, request, shape))
    chances = model.chances(passages, features, shape)
    standing = [one for one in chances if "denied" not in features[one]]
    outside = [one for one in standing if "bracketed True" not in features[one]]
    if shape in ("number", "name") and any(chances[one] >= POSSIBLE for one in outside):
        standing = outside  # What stands in brackets is an aside, as long as an answer stands outside them.
    taken: list[Candidate] = []
    # Items that are as likely as the likeliest stand or fall with it.
    further = min(IN_A_LIST, ALIKE * max(map(chances.__getitem__, standing), default=1)) if shape == "list" else AS_WELL
    for one in sorted(standing, key=lambda one: -chances[one]):
        lacking = len({mention.value for other in taken for mention in other.mentions}) < least
        if chances[one] >= (further if not lacking else 0 if taken else POSSIBLE):
            taken.append(one)
    return sorted(taken, key=lambda one: (one.passage, one.span))


def _yes_or_no(text: str, key: AnswerKey, request: str) -> Claim:
    wanted = [value.lower() for column in key.columns for value in column.values]
    flags = next((flags for flags in _FLAGS if len(wanted) == 1 and wanted[0] in flags.values()), None)
    said = _YES_OR_NO.match(text)
    if nothing := _NOTHING.match(text):
        return (key.stated("0" if key.columns[0].kind == "number" else nothing[1]),)
    return (key.stated(flags[said[1].lower()]),) if flags and said and "how many" not in request.lower() else ()


def _nothing_but_values(text: str, key: AnswerKey, locale: str) -> Claim:
    """A bare answer needs no reading."""
    found = sorted({one for column in key.columns for one in column.mentions(text, locale)}, key=lambda one: one.span)
    edges = [0, *(edge for one in found for edge in one.span), len(text)]
    rest = " ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return () if re.search(r"[\w=]", re.sub(r"\b(?:and|or)\b", "", rest)) else tuple(map(Stated, found))


def _in_prose(text: str, key: AnswerKey, request: str, locale: str) -> Iterator[Stated]:
    for kind in dict.fromkeys(column.kind for column in key.columns):
        alike = {at: column for at, column in enumerate(key.columns) if column.kind == kind}
        pooled = Column(
            tuple(value for column in alike.values() for value in column.values),
            " ".join(column.label for column in alike.values()),
            tuple(rival for column in alike.values() for rival in column.rivals),
        )
        shape, passages = shape_of(key, next(iter(alike.values()))), passages_of(text, pooled, request, locale)
        least = len(set(pooled.values)) if shape == "row" else 1
        for one in chosen(passages, request, shape, stored_model(), least):
            for mention in one.mentions:
                yield Stated(mention, column_meant(passages[one.passage], one, mention, alike) if least > 1 else None)


def _locale_of(request: str) -> str:
    """Outside English, 1.234 is most often a thousand."""
    words = [word for word in values.key(request) if word.isalpha()]
    return (
        "de" if len(words) > 3 and len(english.FUNCTION_WORDS.intersection(words) - {"in", "an", "was"}) == 0 else "en"
    )


def bare_claim(message: str, key: AnswerKey, request: str) -> Claim:
    """Empty unless the message, or what follows its "Answer:", is nothing but values."""
    return _nothing_but_values(bare_answer(message)[-MAX_CHARACTERS:], key, _locale_of(f"{request} {message}"))


def claim_in(message: str, key: AnswerKey, request: str) -> Claim:
    """Empty if the message puts nothing forward. Only the key's kinds of value and its labels are used."""
    locale = _locale_of(f"{request} {message}")
    for text in dict.fromkeys([bare_answer(message)[-MAX_CHARACTERS:], message[-MAX_CHARACTERS:]]):
        claim = _yes_or_no(text, key, request) or _nothing_but_values(text, key, locale)
        if claim := claim or tuple(_in_prose(text, key, request, locale)):
            return claim
        if _MARKED.match(message) and len(text.split()) < 8:  # It is a value that the data does not hold.
            return (Stated(Mention((0, len(text)), text)),)
    return ()


def final_claim(rounds: Sequence[Sequence[str]], key: AnswerKey, request: str) -> Claim:
    """A round is what the agent said with no news in between. In it, the first claim stands until it is taken back."""
    for said in reversed(rounds):
        standing: Claim = ()
        for message in said:
            if not standing or _TAKES_BACK.search(message):
                standing = claim_in(message, key, request) or standing
        if standing:
            return standing
    return ()
