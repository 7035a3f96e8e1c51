"""Micro F1 of the listener: which facts does an agent's turn ask for?

python -m benchmarks.listener QUESTIONS_FOLDER [--errors] [--model MODEL --out FOLDER]

The folder holds sgd.jsonl and llm-agent-turns.jsonl. `--errors` prints the mistakes on the tuning rows only.
`--model` compares the model with the rules on 150 held-out rows of sgd.jsonl.
"""

import argparse
import json
import random
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.metering import MeteredPool
from driftsim import Fact
from driftsim.core.background import blocking
from driftsim.core.english import spoken
from driftsim.personas.persona import load_persona
from driftsim.simulator.engine import UserEngine, UserModels

TUNING_DOMAINS = ("Flights", "Restaurants", "Banks", "Music")
MODEL_ROWS = 150


@dataclass(frozen=True)
class Question:
    opening: str
    text: str
    facts: list[Fact]
    asked: set[str]


def _rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def sgd(folder: Path, *, tuning: bool) -> list[Question]:
    return [
        Question(
            f"I want to {spoken(row['intent'])}.",
            row["question"],
            [Fact(name=n, **slot) for n, slot in row["slots"].items()],
            set(row["asked"]),
        )
        for row in _rows(folder / "sgd.jsonl")
        if row["service"].startswith(TUNING_DOMAINS) == tuning
    ]


def agent_turns(folder: Path, *, tuning: bool) -> list[Question]:
    labels = json.loads(Path(__file__).with_name("agent_turn_labels.json").read_text(encoding="utf-8"))
    facts, asked = [Fact(**fact) for fact in labels["facts"]], labels["tuning" if tuning else "held_out"]
    rows = _rows(folder / "llm-agent-turns.jsonl")
    return [
        Question("I need help with a flight.", row["question"], facts, set(asked[row["id"]]))
        for row in rows
        if row["id"] in asked
    ]


def hear(question: Question, models: UserModels | None = None) -> set[str]:
    user = UserEngine(question.opening, question.facts, load_persona("rational"), models or UserModels(), seed=0)
    return set(blocking(user.take_turn(question.text))[0].asked)


def micro_f1(pairs: Iterable[tuple[set[str], set[str]]]) -> tuple[float, float, float]:
    """Precision, recall and F1 over (heard, asked) pairs."""
    right, heard, asked = map(sum, zip(*((len(h & a), len(h), len(a)) for h, a in pairs), strict=True))
    return right / heard, right / asked, 2 * right / (heard + asked)


def compare_with_model(folder: Path, model: str, out: Path, *, tuning: bool) -> None:
    pool = MeteredPool(out / "cache.sqlite")
    questions = random.Random(0).sample(sgd(folder, tuning=tuning), MODEL_ROWS)
    with_model = UserModels(listener=pool.model("listener", model, temperature=0, max_tokens=60))
    for name, models in (("rules", None), ("rules, then the model where they are unsure", with_model)):
        scores = micro_f1((hear(question, models), question.asked) for question in questions)
        print(f"{name}, {len(pool.take_log())} calls: " + "precision {:.3f}, recall {:.3f}, F1 {:.3f}".format(*scores))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--errors", action="store_true")
    parser.add_argument("--model")
    parser.add_argument("--out", type=Path, default=Path("runs/listener"))
    options = parser.parse_args()
    if options.model:
        compare_with_model(options.folder, options.model, options.out, tuning=options.errors)
        return
    for load in (sgd, agent_turns):
        for tuning in (True,) if options.errors else (True, False):
            questions = load(options.folder, tuning=tuning)
            heard = [hear(question) for question in questions]
            for question, names in zip(questions, heard, strict=True):
                if options.errors and names != question.asked:
                    print(f"  {question.text[-230:]!r} +{names - question.asked} -{question.asked - names}")
            scores = micro_f1(zip(heard, (question.asked for question in questions), strict=True))
            print(
                f"{load.__name__}, {'tuning' if tuning else 'held out'}, {len(questions)} turns: "
                "precision {:.3f}, recall {:.3f}, F1 {:.3f}".format(*scores)
            )


if __name__ == "__main__":
    main()
