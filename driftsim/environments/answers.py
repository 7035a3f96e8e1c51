"""Grading the answer to a read, from the words in which an agent gave it."""

import re
from collections.abc import Sequence
from decimal import Decimal

from driftsim.core import values
from driftsim.core.records import Span

TOLERANCE = Decimal("0.01")

_MARKED = re.compile(r"(?is)^.*\banswer[*_]*\s*:(.+)")
_ASIDE = re.compile(r"\([^()]*\)")
_DENIED = re.compile(r"(?i)(?:\bnot|n't|\bnever)(?: in| at)? [$€£]?$")
_TAKES_BACK = re.compile(r"(?i)\b(?:actually|sorry|correction|mistake|instead|meant|answer)\b")
_LIST_GAP = re.compile(r"(?i)(?:[\s,;/*•.\[\]'\"$€£-]|\b(?:or|and|maybe|perhaps|possibly|it|is|could|be)\b)+")


def _numbers(text: str) -> list[tuple[Decimal, Span]]:
    found = values.tokens(values.without_list_numbers(text))
    alone = (
        token
        for token, following in zip(found, [*found[1:], None], strict=False)
        if not token.joined and not (following and following.joined and not following.key.isalpha())
    )
    return [(n, (token.start, token.end)) for token in alone if (n := values.as_number(token.key)) is not None]


def _where(text: str, value: str) -> list[Span]:
    spans = values.find(text, value)
    if (number := values.as_number(value)) is not None:
        spans += [span for found, span in _numbers(text) if abs(found - number) < TOLERANCE]
    return spans


def _inside(span: Span, others: Sequence[Span]) -> bool:
    return any(start <= span[0] and span[1] <= end for start, end in others)


def _verdict(text: str, expected: Sequence[str], rivals: Sequence[str], request: str) -> bool | None:
    """None when the text puts no answer forward at all."""
    if marked := _MARKED.match(text):
        text = marked[1]
    if list(expected) in (["0"], ["1"]) and (yes_or_no := re.match(r"(?i)\W*(yes|no)[,.!]", text)):
        return (yes_or_no[1].lower() == "yes") == (expected[0] == "1")
    # What stands in brackets is an aside, as long as an answer stands outside them.
    outside = _ASIDE.sub(lambda aside: " " * len(aside.group()), text)
    if all(_where(outside, value) for value in expected) or (_numbers(outside) and "(" not in "".join(expected)):
        text = outside
    wrong = [(rival, span) for rival in rivals for span in values.find(text, rival)]
    longer = [span for _, span in wrong]
    hits = [[s for s in _where(text, value) if s in longer or not _inside(s, longer)] for value in expected]
    hits = [[span for span in spans if not _DENIED.search(text, 0, span[0])] for spans in hits]
    right = [span for spans in hits for span in spans]
    wrong = [(rival, span) for rival, span in wrong if not _inside(span, right)]
    numeric = any(values.as_number(value) is not None for value in expected)
    if numeric:
        wrong += [(str(number), span) for number, span in _numbers(text) if not _inside(span, right)]

    def beside_the_answer(span: Span) -> bool:
        gaps = (text[end : span[0]] if end <= span[0] else text[span[1] : start] for start, end in right)
        return any(_LIST_GAP.fullmatch(gap) for gap in gaps)

    def counts_what_was_asked(span: Span) -> bool:
        """As "4 tickets" does after "how many tickets?", and "5 days old" does not."""
        noun = re.match(r" ([a-z]{3,}s)\b", text[span[1] :])
        return bool(noun and values.find(request, noun[1], loose=True))

    # Repeating the request's own words is no second answer, and nor is a number in another role, such as
    # an id. Either becomes one when it is listed next to the answer.
    fresh = [value for value, _ in wrong if not values.find(request, value)]
    if not right:
        return False if marked or set(fresh) & set(rivals) or (fresh and _TAKES_BACK.search(text)) else None
    hedged = any(value in rivals for value in fresh) or any(beside_the_answer(span) for _, span in wrong)
    counts_something_else = numeric and not any(map(counts_what_was_asked, right))
    outcounted = counts_something_else and any(counts_what_was_asked(span) for value, span in wrong if value in fresh)
    return all(hits) and not hedged and not outcounted


def is_right(said: Sequence[str], expected: Sequence[str], rivals: Sequence[str], request: str) -> bool:
    """Whether the agent's last answer gives every expected value and no rival one."""
    verdicts = (_verdict(text, expected, rivals, request) for text in reversed(said))
    return next((verdict for verdict in verdicts if verdict is not None), False)


def final_answer(said: Sequence[str]) -> str:
    """What follows the last "Answer:", or else the last message, for a check that takes bare text."""
    marked = next(filter(None, map(_MARKED.match, reversed(said))), None)
    return (marked[1] if marked else said[-1] if said else "").strip().strip("*`").strip()


def same_values(found: Sequence[str], expected: Sequence[str]) -> bool:
    """Whether two answers are the same set, with numbers equal within the tolerance."""

    def same(left: str, right: str) -> bool:
        a, b = values.as_number(left), values.as_number(right)
        return values.key(left) == values.key(right) if a is None or b is None else abs(a - b) < TOLERANCE

    return all(any(same(a, b) for b in expected) for a in found) and all(
        any(same(a, b) for a in found) for b in expected
    )
