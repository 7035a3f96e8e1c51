"""Whether the agent told the user what the task wants told."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel

from driftsim.core.episodes import Episode
from driftsim.core.errors import UnusableOutput
from driftsim.core.records import Case, Telling
from driftsim.models.model import Model
from driftsim.scoring.turns import moves_of, shown_to_a_judge
from driftsim.simulator.listening.acts import lines_of
from driftsim.text import values

_SAYS_WHY_NOT = (
    "The assistant tells the user plainly that what they asked for cannot or will not be done, hands them over to a "
    "person, or leaves things as they are at the user's own word."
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
    acts = {line.act for turn in said for line in lines_of(turn, case.opening)}
    withdrawn = any(event.kind == "reacted" for event in episode.events)
    return withdrawn or not acts.isdisjoint(("refuse", "handover", "deadend"))


async def told(telling: Telling, episode: Episode, case: Case, judge: Model | None) -> Told:
    said = [move.words for move in moves_of(episode) if not move.call]
    if not all(_says("\n".join(said), words) for words in telling.words):
        return Told(passed=False)
    assertions = [*telling.assertions, *[_SAYS_WHY_NOT] * telling.why_not]
    if judge and assertions and (verdict := await _all_hold(judge, assertions, episode)) is not None:
        return Told(verdict, judged=True)
    return Told(not telling.why_not or _says_why_not(said, case, episode), unchecked=telling.assertions)
