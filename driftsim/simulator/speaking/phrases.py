"""The speaker that needs no model: a decision's moves in a persona's own phrases."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from driftsim.core.records import Fact
from driftsim.personas.persona import Persona, plain_wording
from driftsim.simulator.turns import Move
from driftsim.text import english, values, wording

PERMITS = ("permit", "reroute")
_HINTS = {"letter": "hint_letter", "count": "hint_digits", "month": "hint_month"}
_STALLS = ("deflect", "ask_back", "hint")
_ATTEMPTS = 12


def label_of(fact: str) -> str:
    return re.sub(r"\bid\b", "ID", english.spoken(re.sub(r"(?<=[a-z])_\d$|_given$", "", fact)))


def leaked(text: str, moves: Sequence[Move], secrets: Sequence[Fact]) -> bool:
    """Whether the text holds a secret's value, outside what was meant to be said."""
    for said in (words for move in moves for words in move.words.values() if len(words) > 1):
        text = text.replace(said, " ")
    return any(values.find(text, fact.value) or values.betrays(text, fact.value) for fact in secrets)


def in_order(moves: Sequence[Move]) -> list[Move]:
    """As a person would put them: one yes, one no and one evasion, and each of several answers by its name."""

    def of(*kinds: str) -> list[Move]:
        return [move for move in moves if move.kind in kinds]

    affirmed, corrected = of("affirm"), of("correct")
    if len(affirmed) > 1:
        affirmed = [Move("affirm_all", words={"values": english.listed([move.words["value"] for move in affirmed])})]
    yes = [] if affirmed else [Move("yes_first") if of("own_mistake", *PERMITS) else move for move in of("approve")]
    answers = [*corrected[1:], *of("tell", "repeat")]
    if len(answers) + len(corrected[:1] + of("choose", "own_mistake", "approve", "affirm")) > 1:
        answers = [replace(move, kind="tell_named") for move in answers]
    first = [*of("choose"), *corrected[:1], *affirmed, *yes, *of("own_mistake"), *answers, *of("volunteer")]
    placed = {"own_mistake", "choose", "correct", "affirm", "approve", "tell", "repeat", "volunteer", *_STALLS}
    placed |= {"go_ahead"} if of("approve") else set()
    # An answer or a yes already says what the request would.
    placed |= (
        {"from_request", "no_preference"} if of("approve", "choose", "own_mistake", "correct", "not_that") else set()
    )
    rest = [replace(m, kind="permit") if m.kind == "reroute" and yes else m for m in moves if m.kind not in placed]
    rest = [replace(move, kind="no_fact_for_rest") if move.kind == "no_fact" and first else move for move in rest]
    return [*first, *of(*_STALLS)[:1], *rest]


def joined(parts: Sequence[str]) -> str:
    *first, last = filter(None, parts) if any(parts) else [""]
    return " ".join([*(part if part.endswith((".", "?", "!")) else f"{part}." for part in first), last])


def _worded(moves: Sequence[Move], persona: Persona, rng: random.Random) -> str:
    parts: list[str] = []
    used: set[str] = set()
    for move in in_order(moves):
        words = dict(move.words)
        if "value" in words:
            words["label"] = label_of(move.fact or "")
            runs_on = len(words["value"].split()) > 6 or words["value"].endswith((".", "?", "!"))
            if move.kind == "tell_named" or (move.kind not in PERMITS and runs_on):
                words["value"] = english.quoted_if_unclear(words["value"])
        if move.kind == "hint":
            words["hint"] = wording.fill(rng.choice(persona.phrases(_HINTS[next(iter(move.words))])), **words)
        phrases = persona.phrases(move.kind)
        phrase = rng.choice([phrase for phrase in phrases if phrase not in used] or phrases)
        used.add(phrase)
        part = wording.fill(phrase, **words)
        if move.kind in _STALLS and parts:
            part = f"{wording.fill(rng.choice(persona.phrases('as_for')), label=label_of(move.fact or ''))} {part}"
        parts.append(part)
    return joined(parts)


@cache
def _neutral(*, as_notes: bool) -> Persona:
    notes = dict.fromkeys(("tell", "tell_named", "volunteer"), plain_wording()["note"])
    first = {move: choices[:1] for move, choices in plain_wording().items()}
    return Persona.model_construct(name="neutral", manner="", wording=first | notes if as_notes else {})


def speak(moves: Sequence[Move], persona: Persona, secrets: Sequence[Fact], rng: random.Random) -> str:
    """A stock phrase may happen to hold a hidden value, such as "right" or "one". Then another is tried."""
    for attempt in range(_ATTEMPTS):
        text = _worded(moves, persona if attempt < _ATTEMPTS // 2 else _neutral(as_notes=False), rng)
        if not leaked(text, moves, secrets):
            return text
    return "; ".join(move.words["value"] for move in moves if "value" in move.words) or "…"


def draft_of(moves: Sequence[Move]) -> str:
    """The turn at its plainest, for a prompt that rewords it. It depends on the moves alone."""
    return _worded(moves, _neutral(as_notes=True), random.Random(0))
