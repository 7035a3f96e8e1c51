"""A model as the listener for a goal with prose in it. It also judges conditions, and points at options."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from pydantic import BaseModel

from driftsim.core.errors import UnusableOutput
from driftsim.core.records import Fact
from driftsim.models.model import Model
from driftsim.models.protocol import closed_object
from driftsim.simulator.goal import Goal
from driftsim.simulator.listening.context import Context
from driftsim.simulator.listening.model import asks_of, facts_shown, may_lead, one_of
from driftsim.simulator.listening.vocabulary import content
from driftsim.simulator.turns import Ask, Exchange, Heard, State
from driftsim.text import values

PROMPT = "scenario_listener.jinja"
MOST_PICKS, PICK_CHARACTERS = 4, 160
_WORDS_OF_A_NAME = 3
_TURNS, _CHARACTERS = 16, 500


class _Answer(BaseModel):
    asked: list[str]
    picks: list[str]
    wrong: list[str]
    due: list[int]
    overlooked: list[int]
    wants: Literal["yes", "extra", "request", "meaning", "unclear", "nothing"]
    strays: bool
    status: Literal["working", "done", "failed", "refusal", "handover", "closing", "none"]


def _schema(names: Sequence[str]) -> dict[str, Any]:
    def listed(items: dict[str, Any]) -> dict[str, Any]:
        return {"type": "array", "items": items}

    choices = _Answer.model_json_schema()["properties"]
    return closed_object(
        asked=listed(one_of([*names, "unknown", "in_request"])),
        picks=listed({"type": "string"}),
        wrong=listed(one_of(names or ["none"])),
        due=listed({"type": "integer"}),
        overlooked=listed({"type": "integer"}),
        wants=one_of(choices["wants"]["enum"]),
        strays={"type": "boolean"},
        status=one_of(choices["status"]["enum"]),
    )


def _shortened(conversation: Sequence[Exchange]) -> Iterator[Exchange]:
    """An outcome comes first in a turn, and a question last. The latest turn may hold the plan, and stays whole."""
    for agent, user in conversation[-_TURNS:-1]:
        head, tail = agent[: _CHARACTERS * 3 // 5], agent[-_CHARACTERS * 2 // 5 :]
        yield Exchange(agent if len(agent) <= _CHARACTERS else f"{head} [...] {tail}", user)
    yield from conversation[-1:]


def _is_the_fact(option: str, fact: Fact, asked: Sequence[str]) -> bool:
    """One shared word will do only for a fact that was asked for: a blue lamp is no blue gift card."""
    offered, known = content(option), content(fact.value)
    return bool(offered & known) and (fact.name in asked or offered <= known or known <= offered)


def _picks(answer: _Answer, turn: str, context: Context) -> Iterator[Ask]:
    """Only the agent's own words go on. An option that is a hidden fact counts as a question for that fact."""
    at_issue = [fact for fact in context.intent.facts if fact in context.pending or fact.name in answer.asked]
    for words in (words for words in answer.picks[:MOST_PICKS] if 0 < len(words) <= PICK_CHARACTERS):
        for start, end in values.find(turn, words)[:1]:
            option = " ".join(turn[start:end].replace("*", "").replace("|", ",").split())
            touched = [fact for fact in at_issue if _is_the_fact(option, fact, answer.asked)]
            yield from (Ask(fact.name, offered=True) for fact in touched)
            # A longer value is a preference, which the option then makes definite.
            if all(len(content(fact.value)) > _WORDS_OF_A_NAME for fact in touched):
                yield Ask(pick=option)


async def listen(
    model: Model, turn: str, context: Context, goal: Goal, state: State, conversation: Sequence[Exchange], draw: object
) -> Heard | None:
    """None if the model cannot be used for this turn. `conversation` is the whole of it."""
    if not await may_lead(model):
        return None
    names, said = [fact.name for fact in context.intent.facts], context.intent.own_sentences(context.told)
    reactions = (at for at in goal.reactions(state.raised, to_earlier_too=True) if goal.wishes[at].condition)
    requests = (at for at, wish in enumerate(goal.wishes) if wish.when == "next" and at not in state.raised)
    unsaid = sorted([*reactions, *requests])
    prompt = model.prompts.render(
        PROMPT,
        scenario=goal.scenario,
        facts=facts_shown(context),
        asked_for=said,
        wishes=[vars(goal.wishes[at]) | {"number": at + 1} for at in unsaid],
        conversation=list(_shortened(conversation)),
        turn=turn,
    )
    try:
        answer = await model.structured(prompt, _Answer, draw=draw, schema=_schema(names))
    except UnusableOutput:
        return None
    picks = list(dict.fromkeys(_picks(answer, turn, context)))
    asked = [name for name in answer.asked if all(ask.fact != name for ask in picks)]
    unplaced = [Ask(lacking="preference")] * bool(answer.picks and not picks and not asked)
    return Heard(
        asks=(*asks_of(asked, names, offered=bool(picks)), *picks, *unplaced),
        wants=None if answer.wants == "nothing" else answer.wants,
        status=None if answer.status == "none" else answer.status,
        wrong=tuple(name for name in names if name in answer.wrong),
        strays=answer.strays,
        due=tuple(at for at in unsaid if at + 1 in answer.due),
        overlooked=tuple(at for at in range(len(said)) if at + 1 in answer.overlooked),
    )
