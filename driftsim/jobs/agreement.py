"""Agreement between raters, from files or from lists."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from os import PathLike
from pathlib import Path
from typing import Any, get_args

from driftsim.annotation import store
from driftsim.annotation.coding import Level, Scale, Weights
from driftsim.annotation.columns import ITEMS, KEYS, LABELS
from driftsim.annotation.gathering import add_key, as_one, ratings_of, scales_of
from driftsim.annotation.layouts import Choices
from driftsim.annotation.measuring import measure
from driftsim.annotation.ratings import Ratings, read_ratings
from driftsim.annotation.results import Agreement
from driftsim.annotation.sheets import read_sheets
from driftsim.core.errors import InputError
from driftsim.text.english import field_name

Labels = Sequence[object] | Mapping[Any, object]
Source = str | PathLike[str] | Mapping[str, Labels]


def _listed(given: str | Sequence[object]) -> list[str]:
    return [given] if isinstance(given, str) else [str(one) for one in given]


def _from_lists(columns: Mapping[str, Labels], into: Ratings) -> None:
    if len({len(labels) for labels in columns.values() if not isinstance(labels, Mapping)}) > 1:
        raise InputError("each rater needs a label for each item, in the same order. Give None for a missing one")
    for rater, labels in columns.items():
        by_item = labels if isinstance(labels, Mapping) else dict(enumerate(labels, 1))
        texts = ["" if label is None else str(label) for label in by_item.values()]
        into.add(map(str, by_item), repeat(str(rater)), texts, str(rater), range(1, len(texts) + 1))


def _add_key_file(path: Path, chosen: Choices, into: Ratings) -> list[str]:
    """It is read on its own, so that it has no say in how the raters' files are matched."""
    (sheet, *_), found = read_sheets(path), dict[str, Ratings]()
    items = [name for name in chosen.item if sheet.find(name)] or [
        sheet.find(*ITEMS.split()) or next(iter(sheet.columns))
    ]
    label = sheet.find(*filter(None, [chosen.label]), *KEYS.split(), *LABELS.split()) or list(sheet.columns)[-1]
    read_ratings([path], Choices(items, label=label), found)
    answers = next(iter(found.values()))
    into.add_key(answers.items, answers.labels, path.name, answers.sources[0][2])
    return [f"{path.name}: the key. Item: {' + '.join(items)}. Label: {label}."]


def _recast(found: dict[str, Ratings], key: str | None, models: Sequence[str], notes: list[str]) -> None:
    """Mark which raters are the key and models."""
    raters = dict.fromkeys(rater for ratings in found.values() for rater in ratings.raters)
    by_name, names = {field_name(rater): rater for rater in raters}, {}
    key = None if store.KEY in raters else key or next((name for name in KEYS.split() if name in by_name), None)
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
            mapping from each rater to their labels, as a list with None for a missing one, or by item.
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
    if wrong := [source for source in sources if not isinstance(source, str | PathLike | Mapping)]:
        raise InputError(
            f"give paths, or a mapping of raters such as a table's to_dict(), not a {type(wrong[0]).__name__}"
        )
    key_file = Path(key) if key and Path(key).is_file() else None
    paths = [Path(source) for source in sources if not isinstance(source, Mapping) and Path(source) != key_file]
    folders, paths = [path for path in paths if path.is_dir()], [path for path in paths if not path.is_dir()]
    chosen, scales = Choices(_listed(item), _listed(rater), label, str(key) if key else None), dict[str, Scale]()
    if len(folders) > 1:
        raise InputError("give one sample's folder at a time")
    if folders:
        folder, sample = store.read_sample(folders[0])
        found, notes = ratings_of(folder, sample, paths, chosen)
        if label and label not in found:
            raise InputError(f"{folder}: no question named '{label}' has labels. Those that have: {', '.join(found)}")
        found = {label: found[label]} if label else found
        notes += add_key(folder, found)
        scales = scales_of(sample)
    else:
        notes = read_ratings(paths, chosen, found := dict[str, Ratings]())
    for columns in (source for source in sources if isinstance(source, Mapping)):
        _from_lists(columns, found.setdefault(next(iter(found), "label"), Ratings()))
    if not any(ratings.labels for ratings in found.values()):
        raise InputError(f"{f'{folders[0]}: ' if folders else ''}there are no labels yet")
    notes += _add_key_file(key_file, chosen, next(iter(found.values()))) if key_file else []
    _recast(found, chosen.key, _listed(model_raters), notes)
    points = [point.strip() for point in (order.split(",") if isinstance(order, str) else _listed(order))]
    results = []
    for question, ratings in found.items():
        own = scales.get(question, Scale("ordinal" if points else "nominal"))
        # Among a sample's questions, weights are for those that have a scale.
        weighting = weights if own.level != "nominal" or len(found) == 1 else None
        results.append(measure(question, ratings, Scale(level or own.level, points or own.order, weighting), notes))
    return as_one(results)
