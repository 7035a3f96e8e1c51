"""Fit the classifier that finds an answer's claim on the answers in this folder, and write it into the package.

python -m training.claims [--validate]

`--validate` writes nothing. It fits on some files and scores on the others, so that no writer is on both sides.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from driftsim.environments.answers.columns import Column, Mention
from driftsim.scoring.claims import model as claim_model
from driftsim.scoring.claims import rules
from driftsim.scoring.claims.candidates import Candidate, Passage, passages_of
from training.trees import stored_trees

FOLDER = Path(__file__).with_name("answers")
RAREST_FEATURE, SMALLEST_WEIGHT, FOLDS = 3, 0.025, 5
SHAPES = {"number": "number", "date": "number", "time": "number", "name": "name", "names": "list", "numbers": "list"}
_SAMPLES = {"date": "2020-01-01", "time": "10:00"}


class Answer(NamedTuple):
    source: str
    request: str
    shape: str
    passages: list[Passage]
    claimed: list[str]
    """Each value that it claims, as the candidates spell it."""


class Example(NamedTuple):
    answer: Answer
    features: dict[Candidate, set[str]]
    labels: list[bool]


def _answer(source: str, kind: str, request: str, marked: str) -> Answer:
    claimed, rivals = re.findall("«(.*?)»", marked), re.findall("‹(.*?)›", marked)
    names = tuple(name.strip("*`") for name in (*claimed, *rivals))
    column = Column(names or ("-",)) if kind.startswith("name") else Column((_SAMPLES.get(kind, "7"),))
    text = re.sub("[«»‹›]", "", marked).replace(r"\n", "\n")
    found = [one.value for value in claimed for one in column.mentions(f"{value.strip('*`')} left")]
    return Answer(source, request, SHAPES.get(kind, kind), passages_of(text, column, request, "en"), found)


def read_answers(path: Path) -> Iterator[Answer]:
    kind = request = ""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if asked := re.fullmatch(rf"Q ({'|'.join(SHAPES)}|row) \| (.+)", line):
            kind, request = asked.groups()
        elif line.startswith("A ") and kind:
            yield _answer(path.stem, kind, request, line[2:])
        elif line.strip():
            raise ValueError(f"{path}:{number}: a line starts with 'Q KIND |' or with 'A'")


def all_answers() -> list[Answer]:
    return [one for path in sorted(FOLDER.glob("*.txt")) for one in read_answers(path)]


def _is_claimed(mention: Mention, answer: Answer) -> bool:
    return any(mention.value == value or mention._replace(rounding="none").gives(value) for value in answer.claimed)


def _fit_linear(examples: Sequence[Example]) -> dict[str, Any]:
    rows = [found for one in examples for found in one.features.values()]
    counts, columns = Counter(feature for row in rows for feature in row), DictVectorizer()
    table = columns.fit_transform({name: 1 for name in row if counts[name] >= RAREST_FEATURE} for row in rows)
    model = LogisticRegression(C=0.2, max_iter=300).fit(table, [label for one in examples for label in one.labels])
    pairs = zip(columns.feature_names_, model.coef_[0].tolist(), strict=True)
    weights = {name: round(weight, 2) for name, weight in pairs if abs(weight) >= SMALLEST_WEIGHT}
    return {"bias": round(model.intercept_.item(), 2), "weights": weights}


def example(answer: Answer) -> Example:
    features = dict(rules.described(answer.passages, answer.request, answer.shape))
    return Example(answer, features, [all(_is_claimed(m, answer) for m in one.mentions) for one in features])


def fit(examples: Sequence[Example]) -> dict[str, Any]:
    """The trees learn from scores of answers that the linear model was not fitted on, as new ones will be."""
    folds = {request: at % FOLDS for at, request in enumerate(dict.fromkeys(one.answer.request for one in examples))}
    rows, labels = [], []
    for fold in range(FOLDS):
        linear = _fit_linear([one for one in examples if folds[one.answer.request] != fold])
        for answer, features, claimed in (one for one in examples if folds[one.answer.request] == fold):
            rows += claim_model.compared(answer.passages, features, answer.shape, linear)
            labels += claimed
    names = list(rows[0])
    trees = HistGradientBoostingClassifier(
        max_iter=150, learning_rate=0.07, max_leaf_nodes=14, max_features=0.4, early_stopping=False, random_state=0
    ).fit([[row[name] for name in names] for row in rows], labels)
    return {"linear": _fit_linear(examples), "trees": stored_trees(trees, names)}


def is_read_right(answer: Answer, model: claim_model.ClaimModel) -> bool:
    least = len(set(answer.claimed)) if answer.shape == "row" else 1
    taken = rules.chosen(answer.passages, answer.request, answer.shape, model, least)
    found = [mention for one in taken for mention in one.mentions]
    complete = all(any(mention.gives(value) for mention in found) for value in answer.claimed)
    return complete and all(_is_claimed(mention, answer) for mention in found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--validate", action="store_true")
    examples = list(map(example, all_answers()))
    if not parser.parse_args().validate:
        text = json.dumps(fit(examples), ensure_ascii=False, separators=(",", ":"))
        Path(claim_model.__file__).with_name(claim_model.WEIGHTS_FILE).write_text(text + "\n", encoding="utf-8")
        return
    sources = sorted({one.answer.source for one in examples})
    for unseen in (sources[fold::3] for fold in range(3)):
        model = claim_model.ClaimModel(fit([one for one in examples if one.answer.source not in unseen]))
        for source in unseen:
            right = [is_read_right(one.answer, model) for one in examples if one.answer.source == source]
            print(f"{source}: {sum(right)} of {len(right)} claims found exactly")


if __name__ == "__main__":
    main()
