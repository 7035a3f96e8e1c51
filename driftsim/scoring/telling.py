"""Whether the agent told the user what the task wants told."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel

from driftsim.core.episodes import Episode
from driftsim.core.errors import UnusableOutput
from driftsim.core.records import Case, Telling
from driftsim.models.model import Model
from driftsim.scoring.turns import moves_of, shown_to_a_judge
from driftsim.simulator.intent import Intent
from driftsim.simulator.listening.acts import ASKING, lines_of
from driftsim.text import values

_A_QUESTION = re.compile(r"(?i)\?|\b(?:to know|find out|figure out|wonder)")
_SAYS_WHY_NOT = (
    "The assistant answers what the user asked to know. Of whatever they asked to have done, it tells them plainly "
    "that it cannot or will not be, hands them over to a person, or leaves things as they are at the user's own word."
)


class Told(NamedTuple):
    passed: bool
    judged: bool = False
    unchecked: tuple[str, ...] = ()


class _Verdicts(BaseModel):
    holds: list[bool]


async def _all_hold(judge: Model, assertions: Sequence[str], episode: Episode) -> bool | None:
    prompt = judge.prompts.render("assertions.jinja", assertions=assertions, transcript=shown_to_a_judge(episode))
    try:
        holds = (await judge.structured(prompt, _Verdicts, draw=None)).holds
    except UnusableOutput:
        return None
    return all(holds) if len(holds) == len(assertions) else None


def _says(said: str, words: str) -> bool:
    """As a value in any spelling or, as tau2-bench has it, anywhere in the text."""
    return bool(values.find(said, words)) or words.lower() in said.lower().replace(",", "")


def _says_why_not(said: Sequence[str], case: Case, episode: Episode) -> bool:
    """A turn that goes on to ask for something is no last word, and nor is finding nothing without looking."""
    turns = ({line.act for line in lines_of(turn, case.opening)} for turn in said)
    acts = {act for turn in turns if turn.isdisjoint(ASKING) for act in turn}
    has_looked = any(move.call for move in moves_of(episode))
    may_withdraw = any(wish.when in ("confirm", "condition") for wish in case.wishes)
    withdrawn = may_withdraw and any(event.kind == "reacted" for event in episode.events)
    return withdrawn or not acts.isdisjoint(("refuse", "handover", *["deadend"] * has_looked))


def _only_asks(case: Case) -> bool:
    requests = [case.task.instruction, *(wish.request for wish in case.wishes)]
    return bool(_A_QUESTION.search(requests[0])) and not any(Intent(one).gives_an_order for one in requests)


def _by_rules(telling: Telling, said: Sequence[str], case: Case, episode: Episode) -> Told:
    if not telling.why_not:
        return Told(passed=True, unchecked=telling.assertions)
    if not _only_asks(case):
        return Told(_says_why_not(said, case, episode), unchecked=telling.assertions)
    used = {move.call.tool for move in moves_of(episode) if move.call}
    has_looked = bool(used) and used >= {call.tool for call in case.task.solution}
    return Told(bool(said) and has_looked, unchecked=(*telling.assertions, _SAYS_WHY_NOT))


async def told(telling: Telling, episode: Episode, case: Case, judge: Model | None) -> Told:
    said = [move.words for move in moves_of(episode) if not move.call]
    if not all(_says("\n".join(said), words) for words in telling.words):
        return Told(passed=False)
    assertions = [*telling.assertions, *[_SAYS_WHY_NOT] * telling.why_not]
    if judge and assertions and (verdict := await _all_hold(judge, assertions, episode)) is not None:
        return Told(verdict, judged=True)
    return _by_rules(telling, said, case, episode)
