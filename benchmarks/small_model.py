"""Is the user any worse for being played by a small model, and does anything leak?

python -m benchmarks.small_model MODEL SHARED --out FOLDER

150 held-out turns are put to the user with the model in both roles, and to the user with none. The personas take
turns. Every reply is written to the folder, since an invention cannot be counted by the check that is on trial.
"""

import argparse
import json
import random
from collections import Counter
from pathlib import Path

from benchmarks.generation import words
from benchmarks.listener import outcomes, user_for
from benchmarks.metering import MeteredPool
from benchmarks.probes import SETS, Probe
from driftsim.core.background import blocking
from driftsim.personas.persona import PERSONAS
from driftsim.simulator.engine import UserModels
from driftsim.simulator.turns import Reply

TURNS, LONGEST = 150, 600


def leaks(probe: Probe, reply: Reply) -> bool:
    """By a matcher apart from driftsim's. One value may hold another, as a user id holds its owner's name."""
    public, said = words(" ".join([probe.opening, *(said.user for said in probe.history)])), words(reply.text)
    for fact in (fact for fact in probe.facts if fact.name in reply.revealed):
        said = said.replace(words(fact.value), " ")
    return any(f.hidden and words(f.value) in said and words(f.value) not in public for f in probe.facts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("shared", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    found = [probe for load in SETS for probe in load(options.shared, tuning=False) if len(probe.turn) <= LONGEST]
    pool, counts = MeteredPool(options.out / "cache.sqlite"), Counter()
    played = UserModels(
        pool.model("listener", options.model, temperature=0, max_tokens=120),
        pool.model("speaker", options.model, temperature=0.7, max_tokens=60),
    )
    options.out.mkdir(parents=True, exist_ok=True)
    with (options.out / "replies.jsonl").open("w", encoding="utf-8") as file:
        for seed, probe in enumerate(random.Random(0).sample(found, TURNS)):
            for name, models in (("no model", UserModels()), ("model", played)):
                user = user_for(probe, models, PERSONAS[seed % len(PERSONAS)], seed)
                reply, decision = blocking(user.take_turn(probe.turn))
                counts[f"{name}: right"] += all(outcomes(probe, reply, decision))
                counts[f"{name}: leaks"] += leaks(probe, reply)
            counts.update([f"heard by {decision.heard_by}", f"worded by {reply.worded_by}"])
            print(json.dumps({"agent": probe.turn, **reply.model_dump()}, ensure_ascii=False), file=file)
    print(f"Of {TURNS} turns:", dict(sorted(counts.items())))


if __name__ == "__main__":
    main()
