"""Fit the local listener's two models on the turns in this folder, and write them into the package.

python -m training.train [--validate]

`--validate` writes nothing. It fits on some files and scores on the others, so that no writer is on both sides.
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import classification_report

from driftsim.core.records import Fact
from driftsim.simulator import listening
from driftsim.simulator.intent import Intent
from driftsim.simulator.listening import acts, learned, matching
from training.scenes import Scene, all_scenes
from training.trees import stored_trees

RAREST_FEATURE = 2
SMALLEST_WEIGHT = 0.06
FOLDS = 3
# More of these can only make a fact likelier, or less likely. The turns hold many traps, which would teach otherwise.
FOR = {
    "affinity", "lead", "lead over pending", "leads for an item", "name asked", "description asked", "its own words",
    "name in sentence", "description quoted", "direction", "pending", "stand-in words", "same contrast",
    "value here", "rivals here", "value in a dead end", "stand-in in a dead end", "last of name asked",
    "head in name", "its noun is asked", "its noun is in the tail", "last of head", "type", "seeks the meant",
}  # fmt: skip
AGAINST = {
    "strangers",
    "strangers not in request",
    "unsaid beside strangers",
    "words of other facts",
    "novel words",
    "share of novel words",
    "cannot answer",
    "about the past",
    "asks a number of a word",
}


def act_examples(scenes: Sequence[Scene]) -> Iterator[tuple[set[str], str]]:
    for scene in scenes:
        for turn in scene.turns:
            sentences, labels = [line.sentence for line in turn], [line.act for line in turn]
            for at, label in enumerate(labels):
                yield set(acts.features(sentences, at, labels[:at], scene.request)), label


def _intents(scene: Scene, asked: Sequence[str], rng: random.Random) -> Iterator[Intent]:
    """The scene's own, one in which nothing but its words can tell the facts apart, and one without what is asked."""
    yield Intent(scene.request, tuple(scene.facts))
    bare = [Fact(name=fact.name, description=fact.description, value=fact.value) for fact in scene.facts]
    if rng.random() < 0.5 and (len(scene.facts) > 2 or not any(fact.said for fact in scene.facts)):
        yield Intent(scene.request, tuple(bare))
    if asked and rng.random() < 0.5:
        yield Intent(scene.request, tuple(fact for fact in bare if fact.name not in asked and rng.random() < 0.7))


def fact_examples(scenes: Sequence[Scene], *, varied: bool) -> Iterator[tuple[dict[str, float], bool]]:
    rng = random.Random(0)
    for scene in scenes:
        for turn in scene.turns:
            lines = [acts.Line(line.sentence, {line.act: 1.0}) for line in turn]
            for at, line in enumerate(turn):
                if line.act in (*acts.ASKING, "deadend"):
                    for intent in islice(_intents(scene, line.facts, rng), None if varied else 1):
                        found = matching.candidates(lines, at, intent, ())
                        yield from ((one.features, one.fact.name in line.facts) for one in found)


def fit_acts(scenes: Sequence[Scene]) -> dict[str, Any]:
    rows, labels = zip(*act_examples(scenes), strict=True)
    counts, columns = Counter(feature for row in rows for feature in row), DictVectorizer()
    table = columns.fit_transform({name: 1 for name in row if counts[name] >= RAREST_FEATURE} for row in rows)
    model = LogisticRegression(C=1.0, max_iter=300).fit(table, labels)
    names, weights = [str(name) for name in model.classes_], {}
    for feature, column in zip(columns.feature_names_, model.coef_.T.tolist(), strict=True):
        if kept := {name: round(w, 2) for name, w in zip(names, column, strict=True) if abs(w) >= SMALLEST_WEIGHT}:
            weights[feature] = kept
    return {"labels": names, "bias": model.intercept_.round(2).tolist(), "weights": weights}


def fit_facts(scenes: Sequence[Scene]) -> dict[str, Any]:
    rows, labels = zip(*fact_examples(scenes, varied=True), strict=True)
    names = list(rows[0])
    model = HistGradientBoostingClassifier(
        max_iter=120,
        learning_rate=0.12,
        max_leaf_nodes=16,
        max_features=0.3,
        monotonic_cst=[(name in FOR) - (name in AGAINST) for name in names],
        early_stopping=False,
        random_state=0,
    ).fit([[float(row[name]) for name in names] for row in rows], labels)
    return stored_trees(model, names)


def validate(scenes: Sequence[Scene]) -> None:
    sources = sorted({scene.source for scene in scenes})
    heard_acts, heard_facts = [], []
    for fold in range(FOLDS):
        seen = [scene for scene in scenes if scene.source not in sources[fold::FOLDS]]
        unseen = [scene for scene in scenes if scene.source in sources[fold::FOLDS]]
        linear, trees = learned.Linear(fit_acts(seen)), learned.Trees(fit_facts(seen))
        for scene in unseen:
            for turn in scene.turns:
                lines = acts.classified([line.sentence for line in turn], scene.request, linear)
                heard_acts += [(line.act, heard.act) for line, heard in zip(turn, lines, strict=True)]
        heard_facts += [
            (asked, trees.chance(features) > 0.5) for features, asked in fact_examples(unseen, varied=False)
        ]
    for pairs in (heard_acts, heard_facts):
        print(classification_report(*zip(*pairs, strict=True), digits=3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--validate", action="store_true")
    scenes = all_scenes()
    if parser.parse_args().validate:
        validate(scenes)
        return
    for name, fit in ((learned.ACTS_FILE, fit_acts), (learned.FACTS_FILE, fit_facts)):
        text = json.dumps(fit(scenes), ensure_ascii=False, separators=(",", ":"))
        Path(listening.__file__).with_name(name).write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
