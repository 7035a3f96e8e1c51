"""Values that look as if they belong in the data, and are not there."""

import random
import re
from collections.abc import Iterator, Sequence

from driftsim.core.seeds import shuffled
from driftsim.text import dates, values

_NAME = re.compile(r"[^\W\d_][^\W\d_]+(?: [^\W\d_]{3,}){1,2}")


def _blends(value: str, known: Sequence[str], rng: random.Random) -> Iterator[str]:
    """Its first word with the rest of another name: Harbor Foods and Oak Farms give Harbor Farms."""
    if _NAME.fullmatch(value) and value.istitle():
        for other in shuffled(known, rng):
            if _NAME.fullmatch(other) and other.istitle() and other.count(" ") == value.count(" "):
                yield f"{value.split()[0]} {other.split(' ', 1)[1]}"


def _slips(value: str, known: Sequence[str], rng: random.Random) -> Iterator[str]:
    """The same value with one number a little off, or just past the end of a numbered run."""
    runs = list(re.finditer(r"\d+", value))
    if not runs or (len(runs) > 1 and values.type_of(value) == "text") or re.search(r"\d(?:st|nd|rd|th)", value):
        return
    date = dates.parse(value)
    run = [run for run in runs if int(run.group()) == date[2]][-1] if date else runs[-1]
    head, number, tail = value[: run.start()], int(run.group()), value[run.end() :]
    siblings = (re.fullmatch(rf"{re.escape(head)}(\d+){re.escape(tail)}", other) for other in known)
    top = max((int(sibling[1]) for sibling in siblings if sibling), default=number)
    for wrong in (*(number + step for step in shuffled((-2, -1, 1, 2, 3), rng)), top + rng.randint(1, 4)):
        if wrong > 0 and not (date and wrong > 28):
            padded = run.group().startswith("0") or head[-1:] in (",", "-")
            yield f"{head}{wrong:0{len(run.group()) if padded else 1}}{tail}"


def false_values(value: str, known: Sequence[str], rivals: Sequence[str], rng: random.Random) -> Iterator[str]:
    """Best first: values that are real, but not beside the request's other conditions; then made-up ones."""
    possible = {values.key(other) for other in (value, *rivals)}
    real = [other for other in known if values.key(other) not in possible and not values.is_blank(other)]
    yield from shuffled((other for other in real if len(other) <= 40 and "\n" not in other), rng)[:2]
    present = set(map(values.key, known))
    for made_up in (*_blends(value, known, rng), *_slips(value, known, rng)):
        if values.key(made_up) not in present:
            yield made_up


def as_plausible(false: str, value: str, rivals: Sequence[str]) -> list[str]:
    """The rivals that share as many words with the false value as the true one does."""
    words = set(values.key(false))
    return [rival for rival in rivals if len(words & {*values.key(rival)}) >= len(words & {*values.key(value)})]
