"""One column of an answer, and the places where a text names a value of its kind."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Literal, NamedTuple

from driftsim.core.records import Span
from driftsim.text import english, values
from driftsim.text.equality import Rounding, same_quantity, text_key
from driftsim.text.quantities import ENGLISH, Moment, Number, Quantity, parse, scan
from driftsim.text.values import Key

Kind = Literal["number", "date", "time", "name"]

_COUNTS = re.compile(
    r"(?i)\b(?:(?P<n0>none|nobody|nothing|never|no one|not (?:a single|one)|no(?= [a-z])|any|at all)"
    r"|(?P<n1>a single|once)|(?P<n2>twice|both)|(?P<n12>a dozen))\b"
)
_ROUGHLY = re.compile(r"(?i)(?:\b(?:about|around|roughly|approx\w*\.?|nearly|almost|just (?:over|under))|[~≈]) ?$")
_BELOW_ZERO = re.compile(
    r"(?i)\b(?:loss|lost|deficit|overdra\w+|owe[sd]?|owing|debt|in the red|below|down|short\w*|fell|drop\w*|negative)\b"
    r"|\([$€£][\d,.]+\)"
)
_A_LOSS = re.compile(r"(?i)\b(?:loss of|deficit of|overdrawn by) \W*[\d.,]+\W*$|^.{0,30}[\d.,]+\W* in the red")
_NO_PERCENTAGE = re.compile(r"(?i)^(?!.*(?:%|pct|percent|\*|/)).*\b(?:price|cost|amount|balance|salary|count)\b")
_SPELLED_OUT = {"F": "female", "M": "male"}
_NAME = re.compile(r"[^\W\d_a-z][\w'’-]*(?: [^\W\d_a-z][\w'’-]*)*")


class Mention(NamedTuple):
    span: Span
    value: str
    """A name as the data spells it, or a quantity as the text does."""
    readings: tuple[Quantity, ...] = ()
    rounding: Rounding = "fine"

    def gives(self, wanted: str) -> bool:
        if not self.readings:
            return text_key(self.value) == text_key(wanted)
        return any(same_quantity(one, other, self.rounding) for one in self.readings for other in parse(wanted))


def _kind_of(quantity: Quantity) -> Kind:
    return "number" if isinstance(quantity, Number) else "date" if quantity.day else "time"


@dataclass(frozen=True)
class Column:
    values: tuple[str, ...]
    label: str = ""
    rivals: tuple[str, ...] = ()
    """Other values that the column holds."""

    @cached_property
    def kind(self) -> Kind:
        kinds = {_kind_of(found[0]) if (found := parse(value)) else "name" for value in self.values}
        return kinds.pop() if len(kinds) == 1 else "name"

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        """The names, by their first word, which is quicker to look for."""
        names = defaultdict(list)
        for name in dict.fromkeys((*self.values, *self.rivals)):
            names[values.key(name)[0][:3] if values.tokens(name) else ""].append(name)
        return names

    @cached_property
    def _short_names(self) -> dict[Key, str]:
        """A person goes by their first or last name, and "Irving (38)" by "Irving", if that fits nobody else."""
        owners = defaultdict(set)
        for name in (*self.values, *self.rivals):
            words = name.split() if _NAME.fullmatch(name) else []
            for part in (*words[:1], *words[-1:], re.sub(r" ?[(\[,].*", "", name)):
                if len(part) > 2 and part.lower() not in english.FUNCTION_WORDS:
                    owners[values.key(part)].add(name)
        return {short: next(iter(names)) for short, names in owners.items() if len(names) == 1 and self.rivals}

    def _named_in(self, text: str) -> Iterator[Mention]:
        paths = any("/" in name for name in self.values)
        plain = text if paths else text.replace("/", " ")  # A file may be given with its folder.
        starts = {"", *(token.key[:3] for token in values.tokens(plain))}
        for name in (name for start in starts & self._names.keys() for name in self._names[start]):
            yield from (Mention(span, name) for span in values.find(plain, name, loose=len(name) > 2))
        for code in _SPELLED_OUT.keys() & {*self.values, *self.rivals}:
            yield from (Mention(span, code) for span in values.find(text, _SPELLED_OUT[code], loose=True))
        for match in _NAME.finditer(text):
            if name := self._short_names.get(values.key(re.sub(r"['’]s$", "", match.group())), ""):
                yield Mention(match.span(), name)

    @cached_property
    def _holds_fractions(self) -> bool:
        """Then 0.2 in it is 20%, and not 0.2%."""
        found = [reading for value in self.rivals for reading in parse(value)]
        small = all(isinstance(one, Number) and abs(one.value) <= 1 and not one.unit for one in found)
        return len(found) > 2 and small and not re.search(r"(?i)%|pct|percent", self.label)

    def _as_meant(self, number: Number, around: str) -> tuple[Number, ...]:
        if number.unit == "%" and (self._holds_fractions or _NO_PERCENTAGE.search(self.label)):
            number = Number(number.value.scaleb(-2))
        below = Number(-abs(number.value), number.unit)
        if _A_LOSS.search(around) and re.search(r"(?i)profit|balance|margin|net", self.label):
            return (below,)
        return (number, below) if _BELOW_ZERO.search(around) else (number,)

    def _quantities_in(self, text: str, locale: str) -> Iterator[Mention]:
        asks_a_year = all(re.fullmatch(r"(?:1\d|20)\d\d", value) for value in self.values)
        for (start, end), readings in scan(text, locale):
            first = readings[0]
            if isinstance(first, Moment) and first.year and asks_a_year:
                yield Mention((start, end), str(first.year), (Number(Decimal(first.year)),))
            elif isinstance(first, Moment) and (first.day if self.kind == "date" else first.clock):
                yield from [Mention((start, end), text[start:end], readings)] * (self.kind != "number")
            elif isinstance(first, Number) and self.kind == "number":
                readings = self._as_meant(first, text[max(start - 30, 0) : end + 25])
                rough = _ROUGHLY.search(text[max(start - 20, 0) : start])
                yield Mention((start, end), text[start:end], readings, "rough" if rough else "fine")
        for match in _COUNTS.finditer(text) if self.kind == "number" else ():
            count = str(match.lastgroup)[1:]
            yield Mention(match.span(), count, (Number(Decimal(count)),))

    def mentions(self, text: str, locale: str = ENGLISH) -> list[Mention]:
        """Right and wrong values alike, in order. Of two that overlap, as "York" and "New York" do, the longer."""
        found = self._named_in(text) if self.kind == "name" else self._quantities_in(text, locale)
        kept, taken = list[Mention](), set[int]()
        for one in sorted(found, key=lambda one: (one.span[0] - one.span[1], text[slice(*one.span)] != one.value)):
            if taken.isdisjoint(range(*one.span)):
                taken.update(range(*one.span))
                kept.append(one)
        return sorted(kept, key=lambda one: one.span)
