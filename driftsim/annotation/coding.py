"""From labels as people typed them to values on a scale, with a note of whatever was merged."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from driftsim.annotation import numbers
from driftsim.annotation.ratings import Ratings
from driftsim.core.errors import InputError

Level = Literal["nominal", "ordinal", "interval", "ratio"]
Weights = Literal["linear", "quadratic"]
Codes = NDArray[np.intp]

_MISSING = {"", ".", "-", "–", "—", "?", "na", "n/a", "n.a.", "#n/a", "nan", "null", "<na>"}
_MISSING |= {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
_WHOLE = re.compile(r"0*(\d+)(?:[.,]0)?")
_INVISIBLE = re.compile("[\u200b\ufeff]")


@dataclass(frozen=True)
class Scale:
    level: Level = "nominal"
    order: Sequence[str] = ()
    weights: Weights | None = None


@dataclass(frozen=True)
class Coded:
    """Each rating as three indices."""

    item: Codes
    rater: Codes
    value: Codes
    items: list[str]
    raters: list[str]
    values: list[str]
    """In the scale's order."""
    positions: NDArray[np.float64]


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).replace("\u2212", "-").casefold().split())


def meaning_of(text: str, decimal_mark: str = ".") -> str | float:
    number = numbers.number(plain := _plain(text), decimal_mark)
    return plain if number is None else number


def _decimal_mark(ratings: Ratings, scale: Scale, notes: list[str]) -> str:
    """Where the labels leave it open, it is refused unless both readings give the same figures."""
    texts = list(dict.fromkeys((*ratings.labels, *scale.order)))
    if (mark := numbers.decimal_mark(list(map(_plain, texts)))) is None:
        either = [[meaning_of(text, mark) for text in texts] for mark in ".,"]
        is_alike = len(set(zip(*either, strict=True))) == len(set(either[0])) == len(set(either[1]))
        if not is_alike or ((scale.level != "nominal" or scale.weights) and not scale.order):
            text, *both = next(row for row in zip(texts, *either, strict=True) if row[1] != row[2])
            where = ratings.where(ratings.labels.index(text)) if text in ratings.labels else "the order"
            raise InputError(
                f"{where}: the label {text!r} could be {both[0]:g} or {both[1]:g}. "
                "Write numbers with a decimal point, and no mark for thousands"
            )
    mark = mark or "."
    by_comma = {text: numbers.readings(_plain(text)).get(",") for text in texts if "," in text}
    if commas := [text for text, number in by_comma.items() if number == meaning_of(text, mark)]:
        notes.append(f"Read with a decimal comma: {_few(map(repr, commas))}.")
    return mark


def _few(parts: Iterable[str], joiner: str = ", ") -> str:
    found = list(parts)
    return joiner.join(found[:8]) + (f"{joiner}and {len(found) - 8:,} more" if len(found) > 8 else "")


def _merged(what: str, groups: Iterable[list[str]]) -> list[str]:
    alike = [" = ".join(map(repr, group)) for group in groups if len(group) > 1]
    return [f"Merged {what}: {_few(alike, '; ')}."] if alike else []


def _ordered(
    spellings: dict[str | float, list[str]], scale: Scale, ratings: Ratings, mark: str
) -> tuple[list[str | float], list[float]]:
    """The values in order, and where each stands."""

    def refusal(meaning: str | float, problem: str) -> InputError:
        text = spellings[meaning][0]
        return InputError(f"{ratings.where(ratings.labels.index(text))}: the label {text[:80]!r} {problem}")

    order = [meaning_of(label, mark) for label in scale.order]
    if len(set(order)) < len(order):
        raise InputError("the order lists a label twice")
    if order and (outside := [meaning for meaning in spellings if meaning not in order]):
        raise refusal(outside[0], f"is not in the order given: {', '.join(scale.order)}")
    words = [meaning for meaning in order or spellings if isinstance(meaning, str)]
    if words and not order and (scale.level != "nominal" or scale.weights):
        need = f"the {scale.level} level needs" if scale.level != "nominal" else "weights need"
        raise refusal(
            words[0], f"is no number, and {need} an order. Give --order, lowest first, such as --order low,mid,high"
        )
    figures = sorted(meaning for meaning in spellings if isinstance(meaning, float))
    if scale.level == "ratio" and figures and figures[0] < 0:
        raise refusal(figures[0], "is negative, which the ratio level does not allow")
    values = order or [*figures, *sorted(words)]
    by_rank = words or (order and scale.level in ("nominal", "ordinal"))
    return values, [float(at + 1 if by_rank else value) for at, value in enumerate(values)]


def _refuse_repeats(ratings: Ratings, item: Codes, rater: Codes, kept: Codes) -> None:
    pairs = item * (rater.max(initial=0) + 1) + rater
    order = np.argsort(pairs, kind="stable")
    if (again := np.flatnonzero(np.diff(pairs[order]) == 0)).size:
        first, second = (int(kept[order[again[0] + step]]) for step in (0, 1))
        raise InputError(
            f"{ratings.where(second)}: the rater '{ratings.raters[second]}' labelled the item "
            f"'{ratings.items[second][:80]}' twice, here and at {ratings.where(first)}. Remove one, or repeat --item "
            "if several columns make up an item"
        )


def code(ratings: Ratings, scale: Scale, notes: list[str]) -> Coded:
    typed, spellings, missing = Counter(ratings.labels), defaultdict[str | float, list[str]](list), dict[str, int]()
    mark = _decimal_mark(ratings, scale, notes)
    real = {*map(_plain, scale.order), *("-" if "+" in typed else "")}
    for text, count in typed.most_common():
        if _plain(text) in _MISSING - real:
            missing[text] = count
        else:
            spellings[meaning_of(text, mark)].append(text)
    notes += _merged("labels", spellings.values())
    if missing:
        notes.append(f"Taken as missing: {_few(f'{text!r} ({count:,})' for text, count in missing.items())}.")
    values, positions = _ordered(spellings, scale, ratings, mark)
    value_of = {text: at for at, meaning in enumerate(values) for text in spellings.get(meaning, ())}

    people = defaultdict[str, list[str]](list)
    for name in dict.fromkeys(ratings.raters):
        people[_plain(name)].append(name)
    notes += _merged("raters", people.values())
    rater_of = {name: at for at, names in enumerate(people.values()) for name in names}
    things = defaultdict[str, list[str]](list)
    for name in dict.fromkeys(ratings.items):  # A spreadsheet turns 01 into 1, and pandas 1 into 1.0.
        things[whole[1] if (whole := _WHOLE.fullmatch(name)) else name.casefold()].append(name)
    notes += _merged("items", things.values())
    item_of = {name: at for at, names in enumerate(things.values()) for name in names}
    value = np.array([value_of.get(text, -1) for text in ratings.labels], np.intp)
    kept = np.flatnonzero(value >= 0)
    item, rater = (
        np.array([of[name] for name in names], np.intp)[kept]
        for of, names in ((item_of, ratings.items), (rater_of, ratings.raters))
    )
    for what, codes, blank in (("item", item, item_of.get("")), ("rater", rater, rater_of.get(""))):
        if blank is not None and (codes == blank).any():
            raise InputError(f"{ratings.where(int(kept[np.argmax(codes == blank)]))}: this rating has no {what}")
    _refuse_repeats(ratings, item, rater, kept)
    shown = list(scale.order) or [f"{m:.12g}" if isinstance(m, float) else spellings[m][0] for m in values]
    return Coded(
        item,
        rater,
        value[kept],
        [names[0] for names in things.values()],
        [names[0] for names in people.values()],
        shown,
        np.array(positions),
    )
