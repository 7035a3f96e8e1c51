"""A sample's ratings: those from the page and from models, those in returned files, and the key's."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from statistics import multimode

from driftsim.annotation import store
from driftsim.annotation.coding import Scale
from driftsim.annotation.layouts import Choices
from driftsim.annotation.measuring import measure
from driftsim.annotation.ratings import Ratings, read_ratings
from driftsim.annotation.results import Agreement
from driftsim.annotation.sampling import still_in
from driftsim.annotation.store import Sample
from driftsim.core.errors import InputError, warn


def ratings_of(
    folder: Path, sample: Sample, returned: Sequence[Path], chosen: Choices
) -> tuple[dict[str, Ratings], list[str]]:
    """By question, for those that have any, and with notes on how the files were read."""
    names = [question.name for question in sample.questions]
    found, logged = {name: Ratings() for name in names}, store.read_labels(folder)
    for name, ratings in found.items():
        mine = [label for label in logged if label.question == name]
        labels = [label.label or "" for label in mine]
        ratings.add((label.item for label in mine), (label.rater for label in mine), labels, store.LOG, [1] * len(mine))
    dropped_in = (path for path in sorted((folder / store.LABELS).glob("*.*")) if path.name[0] not in ".~")
    paths = list(dict.fromkeys(path.resolve() for path in (*dropped_in, *returned)))
    notes = read_ratings(paths, replace(chosen, label=None, questions=names), found)
    known = {item.id for item in sample.items}
    for ratings in found.values():
        if (
            at := next((at for at, item in enumerate(ratings.items) if item not in known and ratings.labels[at]), None)
        ) is not None:
            raise InputError(f"{ratings.where(at)}: the item '{ratings.items[at][:80]}' is not in this sample")
    return {name: ratings for name, ratings in found.items() if any(ratings.labels)}, notes


def attached_ratings(run: Path) -> tuple[dict[str, Ratings], list[str]]:
    """Those of the run's own sample, without the labels of dialogues that the run no longer holds."""
    folder, sample = store.read_sample(run)
    found, notes = ratings_of(folder, sample, (), Choices())
    current = still_in(run, sample, key) if found and (key := store.read_key(folder)) else set()
    if gone := {item for ratings in found.values() for item in ratings.labelled()} - current:
        warn(f"{folder}: the labels of {len(gone):,} dialogues stay there unused, since this run no longer has them")
    kept = {name: ratings.only(current) for name, ratings in found.items()}
    return {name: ratings for name, ratings in kept.items() if any(ratings.labels)}, notes


def add_key(folder: Path, found: dict[str, Ratings]) -> list[str]:
    if (key := store.read_key(folder)) is None:
        return []
    for name, ratings in found.items():
        answers = {item: answers[name] for item, answers in key.answers.items() if name in answers}
        ratings.add(answers, repeat(store.KEY), list(answers.values()), store.KEY_FILE, [1] * len(answers))
    if key.wording is None:
        return ["The key holds the scenarios' expected decisions, which are a design and not human labels."]
    by_rules = "The user's turns were worded by rules. Recognising a template says nothing about a model's wording."
    return [by_rules if key.wording == "rules" else "The user's turns were worded by a model."]


def majority_labels(path: Path, question: str) -> dict[str, str]:
    """What most of the people chose, by episode. A tie gives nothing, and models have no vote."""
    key = store.read_key(store.read_sample(path)[0])
    if key is None or (ratings := attached_ratings(path)[0].get(question)) is None:
        return {}
    votes: dict[str, dict[str, str]] = defaultdict(dict)
    for item, rater, label in zip(ratings.items, ratings.raters, ratings.labels, strict=True):
        if label.strip() and not rater.startswith(store.MODEL):
            votes[item][rater] = label.strip().casefold()
    modes = {item: multimode(labels.values()) for item, labels in votes.items()}
    return {key.episodes[item]: most[0] for item, most in modes.items() if len(most) == 1}


def scales_of(sample: store.Sample) -> dict[str, Scale]:
    return {question.name: Scale(question.level, list(question.choices)) for question in sample.questions}


def as_one(results: Sequence[Agreement]) -> Agreement:
    return results[0].model_copy(update={"other_questions": tuple(results[1:])})


def agreement_on(run: Path) -> Agreement | None:
    """Among the labels of the dialogues that this run holds, if there are any."""
    if not store.sample_folder(run):
        return None
    (folder, sample), (found, notes) = store.read_sample(run), attached_ratings(run)
    notes, scales = notes + add_key(folder, found), scales_of(sample)
    return as_one([measure(name, one, scales[name], notes) for name, one in found.items()]) if found else None
