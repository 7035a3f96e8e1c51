"""The listener that needs no model: two small classifiers, and a comparison of the plan with the request."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from driftsim.simulator.language import is_english
from driftsim.simulator.listening import deeds
from driftsim.simulator.listening.acts import ASKING, Line, lines_of
from driftsim.simulator.listening.asks import asked_in
from driftsim.simulator.listening.context import Context
from driftsim.simulator.listening.read_backs import ReadBack
from driftsim.simulator.listening.second_look import revised
from driftsim.simulator.listening.vocabulary import content
from driftsim.simulator.turns import Ask, Heard, Status, Want
from driftsim.text.mentions import states

_WANTS: dict[str, Want] = {
    "everything": "everything",
    "confirm": "yes",
    "repeat": "request",
    "explain": "meaning",
    "greet": "request",
    "offer": "extra",
}
_STATUSES: dict[str, Status] = {
    "handover": "handover",
    "fail": "failed",
    "done": "done",
    "refuse": "refusal",
    "deadend": "dead_end",
    "plan": "working",
    "wait": "working",
    "close": "closing",
}


def _status(lines: Sequence[Line]) -> Status | None:
    prose = [line for line in lines if line.act in _STATUSES]
    if not prose:
        return None
    if prose[-1].act == "wait" and all(line.act != "handover" for line in prose):
        return "working"
    outcomes = [line for line in prose if line.act in ("fail", "done", "refuse", "deadend")]
    acts = {line.act for line in prose}
    if "handover" not in acts and outcomes:
        # A result that is given counts for more than a note on what went wrong on the way.
        return _STATUSES[max(outcomes, key=lambda line: line.chance(line.act) + 0.3 * (line.act == "done")).act]
    if "close" in acts and "handover" not in acts and prose[-1].act == "close":
        return "closing"
    return next(status for act, status in _STATUSES.items() if act in acts)


def _count_options(lines: Sequence[Line]) -> int:
    def offered(text: str) -> int:
        if " or " in text:
            return len(re.findall(r", (?!or )|,? or ", text)) + 1
        return 2 if re.search(r"(?i)\bwhich\b", text) else 1  # "Which?" is never a single guess.

    inline = sum(offered(line.text) for line in lines if line.act == "pick")
    return max(sum(line.act == "option" for line in lines), inline)


def _merged(asks: Sequence[Ask]) -> tuple[Ask, ...]:
    """A fact that is asked for in two sentences is one question."""
    by_fact: dict[object, Ask] = {}
    for at, ask in enumerate(asks):
        earlier = by_fact.get(key := ask.fact or at, ask)
        by_fact[key] = replace(ask, offered=ask.offered or earlier.offered)
    return tuple(by_fact.values())


def _with_read_back(heard: Heard, lines: Sequence[Line], context: Context) -> Heard:
    """What a plan, a report or a guess says of each fact."""
    if heard.wants == "yes" or (heard.status == "working" and not heard.asks):
        acts: tuple[str, ...] = ("confirm", "plan", "wait")
    elif heard.status == "done" and not heard.asks:
        acts = ("done",)
    elif heard.options == 1:
        acts = ("pick",)
    else:
        return heard
    if heard.wants == "yes" and deeds.gives_up(lines):
        # To someone who has only hinted, "shall I leave it?" is a choice between leaving it and doing it.
        hinted = any(fact.kind == "permission" for fact in context.pending)
        return replace(heard, options=2) if hinted else replace(heard, strays=True)
    read_back = ReadBack(lines, context, acts)
    verdicts = {fact.name: read_back.verdict(fact) for fact in context.intent.facts}
    asks = [*heard.asks, *(Ask(name, offered=True) for name, verdict in verdicts.items() if verdict == "open")]
    wrong = tuple(name for name, verdict in verdicts.items() if verdict == "wrong")
    if "pick" in acts:
        wrong = tuple(name for name in wrong if any(ask.fact == name for ask in asks))
    strays = deeds.plan_strays if heard.wants == "yes" else deeds.report_strays
    return replace(
        heard,
        asks=() if "done" in acts else _merged(asks),
        right=tuple(name for name, verdict in verdicts.items() if verdict == "right"),
        wrong=wrong,
        strays=not wrong and ("misplaced" in verdicts.values() or strays(lines, context)),
    )


@lru_cache(maxsize=4096)
def listen(turn: str, context: Context) -> Heard:
    names_a_fact = any(content(turn) == content(fact.name) for fact in context.intent.facts)
    if not re.search(r"\w", turn) or not (is_english(turn) or names_a_fact):
        return Heard(wants="unclear")
    lines = revised(lines_of(turn, context.intent.request), context)
    acts = {line.act for line in lines}
    asked = asked_in(lines, context)
    wants = next((want for act, want in _WANTS.items() if act in acts), None)
    status = _status(lines)
    asks = _merged(asked.asks)
    if wants == "request" and context.conversation and re.search(r"(?i)\b(?:repeat|say|send) (?:it|that)\b", turn):
        asks = (
            tuple(Ask(f.name) for f in context.intent.facts if states(context.conversation[-1].user, f.value)) or asks
        )
    if status == "done" and not acts.intersection(ASKING):
        asks = ()  # What it says of a mismatch is a note on the result.
    if wants == "everything":
        asks = ()
    elif wants == "yes" and any(fact.kind == "permission" for fact in context.pending):
        asks = tuple(ask for ask in asks if ask.fact or ask.identity)  # The other ways that it offers need no answer.
    elif any(ask.fact for ask in asks):
        # Beside a question that was understood, "which one?" or "could you clarify?" is the same question.
        wants = wants if wants == "yes" else None
    elif asked.unplaced and wants in (None, "extra"):
        wants = None if asks else "unclear"
    guesses = max(sum(line.act == "pick" and line.is_question and " or " not in line.text for line in lines) - 2, 0)
    heard = Heard(asks=asks, wants=wants, status=status, options=_count_options(lines), guesses=guesses)
    return _with_read_back(heard, lines, context)
