"""Agreement coefficients, for the data and for every bootstrap resample of its items at once.

Items that were rated alike are one pattern, and a resample is only a weight for each pattern. Each function returns
the data's value first, and then each resample's. scikit-learn or the krippendorff package gives the data's value
wherever it fits in memory. The formulas here are for larger data, and for the resamples.
"""

import warnings
from functools import cached_property

import krippendorff
import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.metrics import cohen_kappa_score

from driftsim.annotation.coding import Coded, Codes, Level, Weights
from driftsim.core.errors import InputError

Floats = NDArray[np.float64]

MOST_RESAMPLES, FEWEST_RESAMPLES = 1_000, 200
MAX_RATIO_VALUES = 4_000
_CELLS = 4_000_000
"""What one array of ours, or of the krippendorff package's, may hold."""
_MOST_CLASSES = 200


def _one_hot(codes: Codes, size: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(codes)), (np.arange(len(codes)), codes)), shape=(len(codes), size))


class Resamples:
    def __init__(self, coded: Coded) -> None:
        self.coded, rated = coded, [list[int]() for _ in coded.items]
        order = np.lexsort((coded.rater, coded.item))
        for item, rating in zip(
            coded.item[order].tolist(), (coded.rater * len(coded.values) + coded.value)[order].tolist(), strict=True
        ):
            rated[item].append(rating)
        # Sorted, so that the order of a file's rows does not move the intervals.
        patterns = {pattern: at for at, pattern in enumerate(sorted({tuple(one) for one in rated if len(one) > 1}))}
        self.of_item = np.array([patterns.get(tuple(one), -1) for one in rated], np.intp)
        self.pattern = np.array([at for one, at in patterns.items() for _ in one], np.intp)
        self.rater, self.value = np.divmod(
            np.array([r for one in patterns for r in one], np.intp), max(len(coded.values), 1)
        )
        counts = np.bincount(drawn := self.of_item[self.of_item >= 0])
        resamples, rng = (
            int(np.clip(_CELLS // max(len(counts), len(coded.values), 1), FEWEST_RESAMPLES, MOST_RESAMPLES)),
            np.random.default_rng(0),
        )
        draws = (rng.multinomial(len(drawn), counts / len(drawn)) if len(drawn) else counts for _ in range(resamples))
        self.weights = np.array([counts, *draws], float)

    def shared_by(self, first: int, second: int) -> tuple[Floats, Codes, Codes]:
        """The weights of the patterns that both rated, and each one's values there."""
        one, other = self.rater == first, self.rater == second
        both, at, other_at = np.intersect1d(self.pattern[one], self.pattern[other], True, True)
        return self.weights[:, both], self.value[one][at], self.value[other][other_at]


def _expected_gap(first: Floats, second: Floats, positions: Floats, weighting: Weights | None) -> Floats:
    """The mean distance between two values that are drawn by chance from these shares."""
    if weighting == "quadratic":
        gap: Floats = (first + second) @ positions**2 - 2 * (first @ positions) * (second @ positions)
        return gap
    if weighting == "linear":
        below, other_below = (np.cumsum(shares, axis=1)[:, :-1] for shares in (first, second))
        return np.asarray((below + other_below - 2 * below * other_below) @ np.abs(np.diff(positions)))
    return np.asarray(1 - (first * second).sum(axis=1))


def _gap(left: Floats, right: Floats, weighting: Weights | None) -> Floats:
    return np.asarray(
        np.abs(left - right) ** (2 if weighting == "quadratic" else 1) if weighting else left != right, float
    )


def _kappas(weights: Floats, first: Codes, second: Codes, positions: Floats, weighting: Weights | None) -> Floats:
    total, centred = weights.sum(axis=1), positions - positions.mean()
    shares = [(weights @ _one_hot(codes, len(positions))) / total[:, None] for codes in (first, second)]
    expected = _expected_gap(shares[0], shares[1], centred, weighting)
    expected[expected <= 1e-12 * _gap(positions.max(), positions.min(), weighting)] = np.nan
    kappa: Floats = 1 - weights @ _gap(positions[first], positions[second], weighting) / total / expected
    return kappa


def cohen_kappa(weights: Floats, first: Codes, second: Codes, positions: Floats, weighting: Weights | None) -> Floats:
    steps = positions - positions.min() if weighting else np.arange(len(positions), dtype=float)
    if steps.max() >= _MOST_CLASSES or (steps % 1).any() or np.ptp(steps[np.append(first, second)]) == 0:
        return _kappas(weights, first, second, positions, weighting)
    # Every point of the scale is listed, or scikit-learn would squeeze the unused ones out.
    points, labels = steps.astype(int), np.arange(int(steps.max()) + 1)
    kappa = cohen_kappa_score(points[first], points[second], labels=labels, weights=weighting, sample_weight=weights[0])
    return np.append(kappa, _kappas(weights[1:], first, second, positions, weighting))


def kappa_standard_error(counts: Floats, first: Codes, second: Codes, kappa: float) -> float:
    """Of unweighted kappa in large samples, after Fleiss, Cohen and Everitt (1969)."""
    shares, size = counts / counts.sum(), max(first.max(), second.max()) + 1
    rows, columns = (np.bincount(codes, shares, size) for codes in (first, second))
    chance = rows @ columns
    spread = shares @ ((first == second) - (columns[first] + rows[second]) * (1 - kappa)) ** 2
    return float(np.sqrt(max(spread - (kappa - chance * (1 - kappa)) ** 2, 0) / counts.sum()) / (1 - chance))


class Group:
    """Some of the raters, on the items that at least two of them rated."""

    def __init__(self, resamples: Resamples, raters: list[int]) -> None:
        chosen, self._positions = np.isin(resamples.rater, raters), resamples.coded.positions
        where, shape = (
            (resamples.pattern[chosen], resamples.value[chosen]),
            (resamples.weights.shape[1], len(self._positions)),
        )
        counts = sparse.csr_array((np.ones(chosen.sum()), where), shape=shape)
        self.patterns = np.flatnonzero(counts.sum(axis=1) > 1)
        self._counts, self._weights = counts[self.patterns], resamples.weights[:, self.patterns]
        self.sizes: Floats = self._counts.sum(axis=1)
        self.items = int(self._weights[0].sum())
        self.agreeing: Floats = (self._counts.power(2).sum(axis=1) - self.sizes) / (self.sizes * (self.sizes - 1))
        """For each pattern, the share of its pairs of ratings that are equal."""

    @cached_property
    def _totals(self) -> Floats:
        """How often each value was given."""
        return np.asarray(self._weights @ self._counts)

    def raw_agreement(self) -> Floats:
        return np.asarray(self._weights @ self.agreeing / self._weights.sum(axis=1))

    def fleiss_kappa(self) -> Floats:
        chance = ((self._totals / self._totals.sum(axis=1, keepdims=True)) ** 2).sum(axis=1)
        return np.asarray((self.raw_agreement() - chance) / np.where(chance < 1, 1 - chance, np.nan))

    def _squared_gaps(self, positions: Floats, row: int | slice) -> tuple[Floats, Floats]:
        """Observed and expected disagreement on an interval, from moments, so with no values × values array."""
        totals, sizes = self._totals[row], self.sizes
        within = (sizes * (self._counts @ positions**2) - (self._counts @ positions) ** 2) / (sizes - 1)
        return self._weights[row] @ within, totals.sum(axis=-1) * (totals @ positions**2) - (totals @ positions) ** 2

    def _disagreement(self, level: Level, rows: slice) -> tuple[Floats, Floats]:
        totals, weights, positions = self._totals[rows], self._weights[rows], self._positions
        if level == "nominal":
            return weights @ (self.sizes * (1 - self.agreeing)), totals.sum(axis=1) ** 2 - (totals**2).sum(axis=1)
        if level == "interval":
            return self._squared_gaps(positions - positions.mean(), rows)
        if level == "ordinal":  # It is the interval level on mid-ranks, which each resample has its own of.
            observed, expected = np.array(
                [self._squared_gaps(np.cumsum(n) - n / 2, row) for row, n in enumerate(totals, rows.start)]
            ).T
            return observed, expected
        if len(positions) > MAX_RATIO_VALUES:
            raise InputError(f"the ratio level takes up to {MAX_RATIO_VALUES:,} distinct values. Round them first")
        gaps = (
            np.nan_to_num(np.subtract.outer(positions, positions) / np.add.outer(positions, positions), copy=False) ** 2
        )
        step = max(_CELLS // len(positions), 1)
        parts = (self._counts[start : start + step] for start in range(0, len(self.sizes), step))
        within = np.concatenate([part.multiply(part @ gaps).sum(axis=1) for part in parts])
        return weights @ (within / (self.sizes - 1)), ((totals @ gaps) * totals).sum(axis=1)

    def krippendorff_alpha(self, level: Level) -> Floats:
        varies = (self._totals > 0).sum(axis=1) > 1
        by_library = []
        if varies[0] and self.items * len(self._positions) ** 2 <= _CELLS:
            counts = np.repeat(self._counts.toarray().astype(int), self._weights[0].astype(int), axis=0)
            with warnings.catch_warnings(action="ignore"):
                scale = {"value_domain": self._positions, "level_of_measurement": level}
                by_library.append(krippendorff.alpha(value_counts=counts, **scale))  # type: ignore[arg-type]
        rest = slice(len(by_library), None)
        observed, expected = self._disagreement(level, rest)
        alphas = 1 - (self._totals[rest].sum(axis=1) - 1) * observed / expected
        return np.append(by_library, np.where(varies[rest], alphas, np.nan))
