"""Agreement between raters, from files or from lists."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from os import PathLike
from pathlib import Path
from typing import get_args

from driftsim.annotation import store
from driftsim.annotation.coding import Level, Scale, Weights
from driftsim.annotation.gathering import add_key, ratings_of
from driftsim.annotation.layouts import Choices
from driftsim.annotation.measuring import measure
from driftsim.annotation.ratings import Ratings, read_ratings
from driftsim.annotation.results import Agreement
from driftsim.core.english import field_name
from driftsim.core.errors import InputError

Source = str | PathLike[str] | Mapping[str, Sequence[object]]

_KEY_NAMES = ("key", "gold", "gold_label", "truth", "ground_truth", "answer_key")


def _listed(given: str | Sequence[object]) -> list[str]:
    return [given] if isinstance(given, str) else [str(one) for one in given]


def _from_lists(columns: Mapping[str, Sequence[object]], into: Ratings) -> None:
    if len({len(labels) for labels in columns.values()}) > 1:
        raise InputError("each rater needs a label for each item, in the same order. Give None for a missing one")
    for rater, labels in columns.items():
        numbers = range(1, len(labels) + 1)
        into.add(
            map(str, numbers),
            repeat(str(rater)),
            ["" if one is None else str(one) for one in labels],
            str(rater),
            numbers,
        )


def _recast(found: dict[str, Ratings], key: str | None, models: Sequence[str], notes: list[str]) -> None:
    """Mark which raters are the key and models."""
    raters = dict.fromkeys(rater for ratings in found.values() for rater in ratings.raters)
    by_name, names = {field_name(rater): rater for rater in raters}, {}
    key = key or next((name for name in _KEY_NAMES if name in by_name and store.KEY not in raters), None)
    for given in (*models, *([key] if key else [])):
        if (rater := given if given in raters else by_name.get(field_name(given))) is None:
            raise InputError(f"no rater is named '{given}'. They are {', '.join(list(raters)[:20])}")
        names[rater] = store.KEY if given == key else store.MODEL + rater.removeprefix(store.MODEL)
        notes += [f"Taken as the key: {rater}."] if given == key else []
    for ratings in found.values() if names else ():
        ratings.raters = [names.get(rater, rater) for rater in ratings.raters]


def agreement(
    *sources: Source,
    item: str | Sequence[str] = (),
    rater: str | Sequence[str] = (),
    label: str | None = None,
    level: Level | None = None,
    order: Sequence[object] = (),
    weights: Weights | None = None,
    key: str | PathLike[str] | None = None,
    model_raters: str | Sequence[str] = (),
) -> Agreement:
    """Raw agreement, Cohen's and Fleiss' kappa and Krippendorff's alpha, with bootstrap intervals.

    Args:
        sources: Files of ratings, whose layout is detected, and any sample's folder that they belong to. Or a
            mapping from each rater to their labels, with None for a missing one.
        item: The column, or columns, that say which item is rated.
        rater: The column that names the rater. Or, in a wide table, the raters' own columns.
        label: The column of labels, or one of a sample's questions.
        level: Alpha's level of measurement. By default it is nominal, or ordinal if there is an order.
        order: Every point of the scale, lowest first.
        weights: For Cohen's kappa.
        key: The rater, column or file that has the right answers.
        model_raters: The raters that are models, which are kept out of the headline figures.
    """
    for name, value, kind in (("level", level, Level), ("weights", weights, Weights)):
        if value not in (None, *get_args(kind)):
            raise InputError(f"{name} is one of {', '.join(get_args(kind))}, not {value!r}")
    paths = [Path(source) for source in sources if not isinstance(source, Mapping)]
    if key and Path(key).is_file():
        paths, key = list(dict.fromkeys([*paths, Path(key)])), Path(key).stem
    folders, paths = [path for path in paths if path.is_dir()], [path for path in paths if not path.is_dir()]
    chosen, scales = Choices(_listed(item), _listed(rater), label), dict[str, Scale]()
    if len(folders) > 1:
        raise InputError("give one sample's folder at a time")
    if folders:
        folder, sample = store.read_sample(folders[0])
        found, notes = ratings_of(folder, sample, paths, chosen)
        if label and label not in found:
            raise InputError(f"{folder}: no question named '{label}' has labels. Those that have: {', '.join(found)}")
        found = {label: found[label]} if label else found
        notes += add_key(folder, found)
        scales = {question.name: Scale(question.level, list(question.choices)) for question in sample.questions}
    else:
        notes = read_ratings(paths, chosen, found := dict[str, Ratings]())
    for columns in (source for source in sources if isinstance(source, Mapping)):
        _from_lists(columns, found.setdefault(next(iter(found), "label"), Ratings()))
    if not any(ratings.labels for ratings in found.values()):
        raise InputError(f"{f'{folders[0]}: ' if folders else ''}there are no labels yet")
    _recast(found, str(key) if key else None, _listed(model_raters), notes)
    points = [point.strip() for point in (order.split(",") if isinstance(order, str) else _listed(order))]
    results = []
    for question, ratings in found.items():
        own = scales.get(question, Scale("ordinal" if points else "nominal"))
        # Among a sample's questions, weights are for those that have a scale.
        weighting = weights if own.level != "nominal" or len(found) == 1 else None
        results.append(measure(question, ratings, Scale(level or own.level, points or own.order, weighting), notes))
    return results[0].model_copy(update={"other_questions": tuple(results[1:])})
