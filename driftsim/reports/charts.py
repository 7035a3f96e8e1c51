"""Bar charts, which a page draws in plain HTML. Each bar has a line of its own, so none can hide another."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from driftsim.core.statistics import Estimate, Metrics

Rows = dict[str, dict[str, Estimate]]
"""By group, and then by series."""


class Bar(NamedTuple):
    series: str
    colour: int
    text: str
    span: tuple[float, float]
    interval: tuple[float, float] | None
    """Each is a start and a width, in percent of the axis."""


@dataclass(frozen=True)
class Chart:
    title: str
    axis: str
    """What a bar's length measures."""
    rows: Rows
    unit: Literal["share", "points", "count"] = "share"
    chance: tuple[float, str] | None = None
    """The level that guessing reaches, and what is meant by guessing."""

    @property
    def series(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows.values() for name in row))

    @property
    def ends(self) -> tuple[float, float]:
        found = [x for row in self.rows.values() for one in row.values() for x in (one.value, one.low, one.high) if x]
        if self.unit == "count":
            return 0, max(2 * -(-max(found, default=1) // 2), 2)  # Its middle is a whole number too.
        return -1 if min(found, default=0) < 0 else 0, 1

    def text(self, value: float) -> str:
        return {"share": f"{value:.0%}", "points": f"{round(100 * value):+}", "count": f"{value:,.0f}"}[self.unit]

    def place(self, value: float) -> float:
        low, high = self.ends
        return round(100 * (value - low) / (high - low), 1)

    @property
    def ticks(self) -> list[str]:
        low, high = self.ends
        return [self.text(value) if value else "0" for value in (low, (low + high) / 2, high)]

    def _span(self, *values: float) -> tuple[float, float]:
        start, end = sorted(map(self.place, values))
        return start, round(end - start, 1)

    def bars(self, group: str) -> Iterator[Bar]:
        for name, one in self.rows[group].items():
            interval = None if one.low is None or one.high is None else self._span(one.low, one.high)
            value = one.value or 0
            yield Bar(name, self.series.index(name), self.text(value), self._span(0, value), interval)


def rows_of(groups: Mapping[str, Metrics], series: Mapping[str, str]) -> Rows:
    """`series` has each metric's label. What is undefined is left out."""
    rows = {
        group.replace("_", " "): {
            label: found[name] for name, label in series.items() if name in found and found[name].value is not None
        }
        for group, found in groups.items()
    }
    return {group: row for group, row in rows.items() if row}
