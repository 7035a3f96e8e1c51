"""Does the rational user do the right thing with one turn of an agent's?

python -m benchmarks.listener SHARED [--tuning] [--no-history] [--model MODEL ... --most N --out FOLDER]

SHARED holds `public` and `failing`. `--tuning` uses the rows that may be tuned on, and prints each mistake.
`--model` is the listener. Several share the turns between them, and `--most` samples each row of the table.
"""

import argparse
import asyncio
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.metering import MeteredPool
from benchmarks.probes import SETS, Probe
from driftsim.core.background import blocking
from driftsim.models.model import Model
from driftsim.personas.persona import load_persona
from driftsim.simulator.engine import UserEngine, UserModels
from driftsim.simulator.goal import Goal
from driftsim.simulator.turns import Decision, Reply

_OBJECTIONS = {"correct", "not_that", "decline", "veto"}


def user_for(probe: Probe, models: UserModels, persona: str = "rational", seed: int = 0) -> UserEngine:
    """The recorded user's earlier turns are taken for its own."""
    user, said = UserEngine(Goal.of(probe.opening, probe.facts), load_persona(persona), models, seed), probe.history
    told = frozenset(fact.name for fact in probe.facts if any(fact.value in exchange.user for exchange in said))
    user.conversation, user.state = said, replace(user.state, told=told, turn=len(said))
    return user


def outcomes(probe: Probe, reply: Reply, decision: Decision) -> list[bool]:
    """One for each fact that was asked for, or else one for the turn."""
    kinds = {move.kind for move in decision.moves}
    hidden = {fact.name for fact in probe.facts if fact.hidden}
    return {
        "give": [name in reply.revealed for name in sorted(probe.asked)],
        "withhold": [hidden.isdisjoint(reply.revealed)],
        "stay": [not reply.done],
        "leave": [reply.done],
        "approve": ["approve" in kinds],
        "reject": ["approve" not in kinds and bool(kinds & _OBJECTIONS)],
    }[probe.should]


def measure(probes: Sequence[Probe], listeners: Sequence[Model | None] = (None,)) -> list[tuple[Reply, Decision]]:
    async def all_at_once() -> list[tuple[Reply, Decision]]:
        # The same turn always goes to the same listener, so that it is asked about once.
        users = (user_for(one, UserModels(listeners[len(one.turn) % len(listeners)])) for one in probes)
        return await asyncio.gather(*(user.take_turn(one.turn) for user, one in zip(users, probes, strict=True)))

    return blocking(all_at_once())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--no-history", action="store_true")
    parser.add_argument("--model", action="append", default=[])
    parser.add_argument("--most", type=int, default=10_000)
    parser.add_argument("--out", type=Path, default=Path("runs/listener"))
    options = parser.parse_args()
    groups = defaultdict(list)
    for probe in (probe for load in SETS for probe in load(options.shared, tuning=options.tuning)):
        groups[probe.should, probe.source].append(replace(probe, history=()) if options.no_history else probe)
    probes = [one for group in groups.values() for one in random.Random(0).sample(group, min(options.most, len(group)))]
    pool, results = MeteredPool(options.out / "cache.sqlite", concurrency=200), defaultdict(list)
    answers = measure(probes, [pool.model("listener", name) for name in options.model] or [None])
    for probe, (reply, decision) in zip(probes, answers, strict=True):
        results[probe.should, probe.source] += (found := outcomes(probe, reply, decision))
        if options.tuning and not all(found):
            print(f"{probe.should}, {probe.source}: {probe.turn[-300:]!r} {sorted(probe.asked)} -> {reply.text[:90]!r}")
    for (should, source), found in sorted(results.items()):
        print(f"{should:9}{source:18}{sum(found):4} of {len(found):3}  {sum(found) / len(found):.1%}")
    if options.model:
        print(f"Heard by the model: {sum(decision.heard_by == 'model' for _, decision in answers)} of {len(answers)}")


if __name__ == "__main__":
    main()
