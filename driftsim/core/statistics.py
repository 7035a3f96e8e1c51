"""Estimates with intervals, from a bootstrap over whole clusters."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from driftsim.core.records import Record

RESAMPLES = 2_000
_AT_ONCE = 100

Column = NDArray[np.float64]
Totals = Mapping[str, Column]
"""For each count, its total in the data, and then in each resample."""


class Estimate(Record):
    value: float | None
    """None when it is undefined."""
    low: float | None
    high: float | None
    """A 95% interval. None with fewer than two clusters to go by."""
    n: int


Metrics = dict[str, Estimate]


class Metric(NamedTuple):
    statistic: Callable[[Totals], Column]
    size: str
    """The count that it rests on."""
    is_a_share: bool = True


def ratio(above: str, below: str, *, is_a_share: bool = True) -> Metric:
    return Metric(lambda totals: totals[above] / totals[below], below, is_a_share)


def _resamples(clusters: int) -> Iterator[NDArray[np.integer]]:
    """How often each cluster is drawn, for some resamples at a time."""
    rng = np.random.default_rng(0)
    for _ in range(RESAMPLES // _AT_ONCE if clusters else 0):
        yield rng.multinomial(clusters, np.full(clusters, 1 / clusters), _AT_ONCE)


@lru_cache(maxsize=32)
def _remembered(clusters: int) -> list[NDArray[np.integer]]:
    return [weights.astype(np.uint8) for weights in _resamples(clusters)]


class Bootstrap:
    """The same number of clusters is always resampled the same way, so two of these can be paired."""

    def __init__(self, clusters: Sequence[Mapping[str, float]], names: Sequence[str]) -> None:
        counts = np.array([[cluster.get(name, 0) for name in names] for cluster in clusters], float)
        counts = counts.reshape(len(clusters), len(names))
        resamples = (_remembered if len(clusters) < 256 else _resamples)(len(clusters))
        totals = [counts.sum(axis=0, keepdims=True), *(weights.astype(float) @ counts for weights in resamples)]
        self.totals: Totals = dict(zip(names, np.concatenate(totals).T, strict=True))
        self._clusters_with = dict(zip(names, np.count_nonzero(counts, axis=0), strict=True))

    def estimate(self, statistic: Callable[[Totals], Column], size: str, *, tail: float = 2.5) -> Estimate:
        """`size` names the count that the statistic rests on. `tail` is the percentage beyond each end."""
        with np.errstate(divide="ignore", invalid="ignore"):
            values = statistic(self.totals)
        n, defined = round(self.totals[size][0]), values[1:][np.isfinite(values[1:])]
        if not math.isfinite(values[0]):
            return Estimate(value=None, low=None, high=None, n=n)
        has_spread = self._clusters_with[size] > 1 and defined.size
        low, high = np.percentile(defined, [tail, 100 - tail]).round(12) if has_spread else (None, None)
        return Estimate(value=values[0].round(12), low=low, high=high, n=n)

    def estimates(self, metrics: Mapping[str, Metric]) -> Metrics:
        return {name: self.estimate(metric.statistic, metric.size) for name, metric in metrics.items()}
