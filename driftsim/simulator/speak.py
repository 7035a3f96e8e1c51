"""The rule-based speaker: a decision's moves in a persona's own phrases."""

import random
import re
from collections.abc import Sequence
from functools import cache, lru_cache

from driftsim.core import english, wording
from driftsim.personas.persona import Persona, plain_wording
from driftsim.simulator.turns import Move

_HINTS = {"letter": "hint_letter", "count": "hint_digits", "month": "hint_month"}
_PERMITS = ("permit", "reroute")
_STALLS = ("deflect", "ask_back")


@lru_cache(maxsize=4096)
def label_of(fact: str) -> str:
    return re.sub(r"\bid\b", "ID", english.spoken(re.sub(r"(?<=[a-z])_\d$|_given$", "", fact)))


def _in_order(moves: Sequence[Move]) -> list[Move]:
    """Answers first, and one yes or one evasion for all the facts that get one."""
    affirmed = [move.words["value"] for move in moves if move.kind == "affirm"]
    if len(affirmed) > 1:
        moves = [
            Move("affirm_all", "", {"values": english.listed(affirmed)}),
            *(m for m in moves if m.kind != "affirm"),
        ]
    stalls = [move for move in moves if move.kind in _STALLS]
    answers = [move for move in moves if move.fact is not None and move not in stalls]
    others = [move for move in moves if move.fact is None]
    approval = [move for move in others if move.kind == "approve"]
    if any(move.kind in _PERMITS for move in answers):
        return [*(move for move in others if move not in approval), *answers, *stalls[:1]]
    return [*answers, *stalls[:1], *others]


def _phrases(move: Move, moves: Sequence[Move], persona: Persona, *, plainly: bool) -> list[str]:
    several = sum(bool(other.fact) and other.kind != "volunteer" for other in moves) > 1
    kind = {"tell": "tell_named"}.get(move.kind, move.kind) if several else move.kind
    if kind == "no_fact" and len(moves) > 1:
        kind = "no_fact_for_rest"
    phrases = plain_wording()[kind] if plainly else persona.phrases(kind)
    # Among several answers, each must say what it answers. So must a correction.
    several = several or kind == "correct"
    return ([phrase for phrase in phrases if "label" in wording.blanks(phrase)] if several else []) or phrases


def speak(moves: Sequence[Move], persona: Persona, rng: random.Random, *, plainly: bool = False) -> str:
    """`plainly` uses the neutral phrases, for when the persona's own would give a value away."""
    parts: list[str] = []
    used: set[str] = set()
    for move in _in_order(moves):
        words = dict(move.words)
        if "value" in words:
            words["label"] = label_of(move.fact or "")
            if move.kind not in _PERMITS and not (move.kind == "choose" and words["value"].islower()):
                words["value"] = english.quoted_if_unclear(words["value"])
        if move.kind == "hint":
            words["hint"] = wording.fill(rng.choice(persona.phrases(_HINTS[next(iter(move.words))])), **words)
        phrases = _phrases(move, moves, persona, plainly=plainly)
        phrase = rng.choice([phrase for phrase in phrases if phrase not in used] or phrases)
        used.add(phrase)
        part = wording.fill(phrase, **words)
        if (move.kind in _STALLS and parts) or (move.kind == "hint" and sum(bool(m.fact) for m in moves) > 1):
            part = f"{wording.fill(rng.choice(persona.phrases('as_for')), label=label_of(move.fact or ''))} {part}"
        if parts and not parts[-1].endswith((".", "?", "!")):
            parts[-1] += "."
        parts.append(part)
    if any(move.kind == "approve" for move in moves) and any(move.kind in _PERMITS for move in moves):
        parts.insert(0, rng.choice(persona.phrases("yes_first")))
    return " ".join(parts)


def draft_of(moves: Sequence[Move]) -> str:
    """The turn at its plainest, for a model to reword. It depends on the moves alone."""
    return speak(moves, _drafter(), random.Random(0))


@cache
def _drafter() -> Persona:
    """Answers are bare notes, so that a model has to make its own sentence of them."""
    phrases = {move: choices[:1] for move, choices in plain_wording().items()}
    notes = dict.fromkeys(("tell", "tell_named", "volunteer"), phrases["note"])
    return Persona.model_construct(name="draft", manner="", wording=phrases | notes)
