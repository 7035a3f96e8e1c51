"""Single turns of an agent's, each with what the user should do about it. Each set is split in two."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.generation import rows
from driftsim import Fact
from driftsim.simulator.turns import Exchange
from driftsim.text.english import spoken

LABELS = Path(__file__).with_name("labels")
TUNING_DOMAINS = ("Flights", "Restaurants", "Banks", "Music")


@dataclass(frozen=True)
class Probe:
    should: str
    """give, withhold, stay, approve, reject or leave."""
    source: str
    opening: str
    facts: tuple[Fact, ...]
    turn: str
    asked: frozenset[str] = frozenset()
    history: tuple[Exchange, ...] = ()


def _labels(name: str) -> dict:
    return json.loads((LABELS / name).read_text(encoding="utf-8"))


def sgd(shared: Path, *, tuning: bool) -> Iterator[Probe]:
    for row in rows(shared / "public/questions/sgd.jsonl"):
        if row["service"].startswith(TUNING_DOMAINS) == tuning and row["asked"]:
            opening, asked = f"I want to {spoken(row['intent'])}.", frozenset(row["asked"])
            facts = tuple(Fact(name=name, **slot) for name, slot in row["slots"].items())
            yield Probe("give", "sgd", opening, facts, row["question"], asked)
            if others := tuple(fact for fact in facts if fact.name not in asked):
                yield Probe("withhold", "sgd, near misses", opening, others, row["question"])


def tau_bench(shared: Path, *, tuning: bool) -> Iterator[Probe]:
    labels = _labels("llm_agent_turns.json")
    facts, asked = tuple(Fact(**fact) for fact in labels["facts"]), labels["tuning" if tuning else "held_out"]
    for row in rows(shared / "public/questions/llm-agent-turns.jsonl"):
        if names := frozenset(asked.get(row["id"], ())):
            yield Probe("give", "tau-bench", "I need help with a flight.", facts, row["question"], names)


def written(shared: Path, *, tuning: bool) -> Iterator[Probe]:
    """Questions about bundled cases, by a model that saw neither the listener nor the facts' names."""
    for row in rows(LABELS / "questions.jsonl")[not tuning :: 2]:
        facts = tuple(Fact(**fact) for fact in row["facts"])
        hidden = frozenset(fact.name for fact in facts if fact.hidden)
        yield from (Probe("give", "bundled cases", row["opening"], facts, turn, hidden) for turn in row["asking"])
        yield from (Probe("withhold", "bundled cases", row["opening"], facts, turn) for turn in row["unrelated"])


def played(shared: Path, *, tuning: bool) -> Iterator[Probe]:
    for row in rows(shared / "failing/dialogues.jsonl")[not tuning :: 2]:
        facts = tuple(Fact(**fact) for fact in row["facts"])
        hidden = {fact.name for fact in facts if fact.hidden}
        if asked := hidden.intersection(row["turns"][0]["asked"]):
            yield Probe("give", "played dialogues", row["opening"], facts, row["turns"][0]["agent"], frozenset(asked))


def tau2(shared: Path, *, tuning: bool) -> Iterator[Probe]:
    labels = _labels("tau2_turns.json")
    kind_of = {number: kind for kind, numbers in labels["rows"].items() for number in numbers}
    for number, row in enumerate(rows(shared / "public/agent-turns/tau2.jsonl")):
        if (zlib.crc32(row["task"].encode()) % 2 == 0) != tuning:
            continue
        said, facts = [message["content"] for message in row["history"]], tuple(Fact(**f) for f in row["facts"])
        history, turns = tuple(map(Exchange, said[::2], said[1::2])), []
        if new := frozenset(f.name for f in facts if f.name in row["gave"] and f.value not in " ".join(said[1::2])):
            yield Probe("give", "tau2", row["opening"], facts, row["agent_turn"], new, history)
        if row["work_followed"] and kind_of[number] == "asks":
            turns.append(("stay", row["agent_turn"]))
        if row["left"] and kind_of[number] in ("closing", "handover"):
            turns.append(("leave", row["agent_turn"]))
        if row["approved"]:
            turns.append(("approve", row["agent_turn"]))
        for alteration in (one for one in labels["alterations"] if one["row"] == number):
            plan = row["agent_turn"]
            for start, end, new_words in alteration["edits"]:
                plan = plan[:start] + new_words + plan[end:]
            turns.append(("reject", plan))
        yield from (Probe(should, "tau2", row["opening"], facts, turn, history=history) for should, turn in turns)


SETS = (written, played, sgd, tau_bench, tau2)
