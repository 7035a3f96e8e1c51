"""Every figure for one question: human against human, model against human, and each rater against the key."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from driftsim.annotation.coding import Coded, Scale, code
from driftsim.annotation.coefficients import Floats, Group, Resamples, cohen_kappa, kappa_standard_error
from driftsim.annotation.ratings import Ratings
from driftsim.annotation.results import AgainstKey, Agreement, ClassScore, Dispute, Figure, Pair
from driftsim.annotation.store import KEY, MODEL
from driftsim.core.errors import InputError

MAX_PAIRS = 20_000
MAX_CLASSES = 50
"""For precision, recall and the confusion matrix."""

_DISPUTES = 10
_Z = 1.959963984540054
_NO_VARIATION = "every compared rating has the same label, so chance agreement is 1 and the coefficient is 0/0"
_KINDS: Any = ("human against human", "model against human", "model against model")


def _figure(values: Floats | None, items: int, reason: str = _NO_VARIATION) -> Figure:
    if values is None or not np.isfinite(values[0]):
        return Figure(value=None, reason=reason)
    defined = values[1:][np.isfinite(values[1:])]
    low, high = np.percentile(defined, [2.5, 97.5]) if items > 1 and defined.size else (None, None)
    return Figure(value=values[0], low=low, high=high)


class _Mean:
    """Of the pairs for which kappa is defined."""

    def __init__(self) -> None:
        self._sum: Any = 0.0
        self._count: Any = 0.0

    def add(self, kappa: Floats) -> None:
        if np.isfinite(kappa[0]):
            self._sum, self._count = self._sum + np.nan_to_num(kappa), self._count + np.isfinite(kappa)

    def values(self) -> Floats | None:
        return self._sum / self._count if np.any(self._count) else None


def _overlapping(resamples: Resamples, raters: Sequence[int]) -> list[tuple[int, int]]:
    shape = resamples.weights.shape[1], len(resamples.coded.raters)
    rated = sparse.csr_array((np.ones(len(resamples.rater)), (resamples.pattern, resamples.rater)), shape=shape)
    among = set(raters)
    pairs = sorted(
        (int(a), int(b)) for a, b in zip(*sparse.triu(rated.T @ rated, 1).nonzero(), strict=True) if {a, b} <= among
    )
    if len(pairs) > MAX_PAIRS:
        raise InputError(
            f"{len(pairs):,} pairs of raters share items, and the limit is {MAX_PAIRS:,}. Is --rater the right column?"
        )
    return pairs


def _pairs(resamples: Resamples, raters: Sequence[int], scale: Scale) -> Iterator[tuple[Pair, Floats]]:
    coded = resamples.coded
    for first, second in _overlapping(resamples, raters):
        weights, left, right = resamples.shared_by(first, second)
        kappa, items = cohen_kappa(weights, left, right, coded.positions, scale.weights), int(weights[0].sum())
        margin = _Z * kappa_standard_error(weights[0], left, right, kappa[0])
        names = coded.raters[first], coded.raters[second]
        pair = Pair(
            raters=names,
            kind=_KINDS[sum(name.startswith(MODEL) for name in names)],
            items=items,
            raw_agreement=_figure(weights @ (left == right) / weights.sum(axis=1), items),
            cohen_kappa=_figure(kappa, items),
            asymptotic_interval=(kappa[0] - margin, kappa[0] + margin)
            if np.isfinite(margin) and not scale.weights
            else None,
        )
        yield pair, kappa


def _against_key(resamples: Resamples, rater: int, key: int, scale: Scale) -> Iterator[AgainstKey]:
    coded, (weights, given, right) = resamples.coded, resamples.shared_by(rater, key)
    if not (items := int(weights[0].sum())):
        return
    labels = coded.values if len(coded.values) <= MAX_CLASSES else []
    confusion = (
        sparse.coo_array((weights[0], (right, given)), shape=(len(labels),) * 2).toarray()
        if labels
        else np.zeros((0, 0))
    )
    classes = {
        label: ClassScore(precision=hits / said if said else None, recall=hits / true if true else None, items=true)
        for label, hits, said, true in zip(
            labels, confusion.diagonal(), confusion.sum(axis=0), confusion.sum(axis=1), strict=True
        )
    }
    yield AgainstKey(
        rater=coded.raters[rater],
        by_a_model=coded.raters[rater].startswith(MODEL),
        items=items,
        accuracy=_figure(weights @ (given == right) / weights.sum(axis=1), items),
        cohen_kappa=_figure(cohen_kappa(weights, given, right, coded.positions, scale.weights), items),
        classes=classes,
        confusion={label: dict(zip(labels, row, strict=True)) for label, row in zip(labels, confusion, strict=True)},
    )


def _disputes(resamples: Resamples, humans: Group, scale: Scale) -> Iterator[Dispute]:
    """On a scale, a wider gap is the worse of two equal disagreements."""
    coded = resamples.coded
    agreement = np.ones(resamples.weights.shape[1] + 1)
    spread: Any = np.zeros(len(coded.items))
    agreement[humans.patterns] = humans.agreeing
    of_item = agreement[resamples.of_item]
    if scale.level != "nominal":
        position = coded.positions[coded.value]
        means = np.bincount(coded.item, position, len(spread)) / np.bincount(coded.item, minlength=len(spread))
        spread = np.bincount(coded.item, (position - means[coded.item]) ** 2, len(spread))
    for item in (item for item in np.lexsort((-spread, of_item))[:_DISPUTES] if of_item[item] < 1):
        labels = {
            coded.raters[coded.rater[at]]: coded.values[coded.value[at]] for at in np.flatnonzero(coded.item == item)
        }
        yield Dispute(item=coded.items[item], agreement=of_item[item], labels=labels)


def _headline(group: Group, humans: int, kappa: Floats | None, scale: Scale) -> dict[str, Any]:
    names = ("raw_agreement", "cohen_kappa", "fleiss_kappa", "krippendorff_alpha")
    if not group.items:
        reason = (
            "no item was rated by two human raters"
            if humans > 1
            else f"it takes two human raters, and there {'is one' if humans else 'are none'}"
        )
        return dict.fromkeys(names, Figure(value=None, reason=reason))
    values = (group.raw_agreement(), kappa, group.fleiss_kappa(), group.krippendorff_alpha(scale.level))
    figures = {name: _figure(one, group.items) for name, one in zip(names, values, strict=True)}
    if group.sizes.min() < group.sizes.max():
        reason = f"items have {group.sizes.min():g} to {group.sizes.max():g} ratings, and it needs equal numbers"
        figures["fleiss_kappa"] = Figure(value=None, reason=reason)
    return figures


def _roles(coded: Coded) -> tuple[list[int], list[int], int | None]:
    """The raters, the humans among them, and the key."""
    key = coded.raters.index(KEY) if KEY in coded.raters else None
    raters = [int(rater) for rater in np.unique(coded.rater) if rater != key]
    return raters, [rater for rater in raters if not coded.raters[rater].startswith(MODEL)], key


@np.errstate(divide="ignore", invalid="ignore")
def measure(question: str, ratings: Ratings, scale: Scale, earlier_notes: Sequence[str]) -> Agreement:
    notes = list(earlier_notes)
    coded = code(ratings, scale, notes)
    if not coded.value.size:
        raise InputError(f"{ratings.sources[0][1]}: every label for '{question}' is missing")
    resamples, (raters, humans, key) = Resamples(coded), _roles(coded)
    pairs, among_humans, with_humans = [], _Mean(), dict[str, _Mean]()
    for pair, kappa in _pairs(resamples, raters, scale):
        pairs.append(pair)
        if pair.kind == "human against human":
            among_humans.add(kappa)
        elif pair.kind == "model against human":
            with_humans.setdefault(next(name for name in pair.raters if name.startswith(MODEL)), _Mean()).add(kappa)
    if key is not None and not np.isin(coded.item[coded.rater == key], coded.item[coded.rater != key]).any():
        notes.append("The key has none of the items that were rated. Do both name them in the same way?")
    group = Group(resamples, humans)
    return Agreement(
        question=question,
        level=scale.level,
        weights=scale.weights,
        labels=tuple(coded.values),
        items=len(np.unique(coded.item[np.isin(coded.rater, humans)])),
        raters=len(humans),
        compared_items=group.items,
        rater_names=tuple(coded.raters[rater] for rater in raters),
        **_headline(group, len(humans), among_humans.values(), scale),
        pairs=tuple(sorted(pairs, key=lambda pair: pair.kind)),
        model_against_human={
            model: _figure(mean.values(), int(resamples.weights[0].sum())) for model, mean in with_humans.items()
        },
        against_key=tuple(
            found for rater in raters if key is not None for found in _against_key(resamples, rater, key, scale)
        ),
        disagreements=tuple(_disputes(resamples, group, scale)),
        notes=tuple(notes),
    )
