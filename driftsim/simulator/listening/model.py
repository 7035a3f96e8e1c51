"""A model as the listener. It sees the conversation and the facts, and can only answer from closed lists."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, get_args

from pydantic import BaseModel

from driftsim.core.errors import UnusableOutput
from driftsim.core.messages import Message
from driftsim.core.records import Fact
from driftsim.models.model import Model
from driftsim.models.once import once
from driftsim.models.protocol import closed_object
from driftsim.simulator.intent import Intent
from driftsim.simulator.listening.acts import WANTING, lines_of
from driftsim.simulator.listening.context import Context
from driftsim.simulator.listening.vocabulary import is_identity
from driftsim.simulator.turns import Ask, Heard, Status, Want, recalled
from driftsim.text import wording

PROMPT = "listener.jinja"

_NO_FACT = {
    "identity": Ask(identity=True),
    "in_request": Ask(lacking="in_request"),
    "preference": Ask(lacking="preference"),
    "unknown": Ask(),
}


class _Asked(BaseModel):
    asked: list[str]


class _Answer(_Asked):
    right: list[str]
    wrong: list[str]
    wants: Want | Literal["nothing"]
    strays: bool
    status: Status | Literal["none"]


def one_of(choices: Sequence[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(dict.fromkeys(choices))}


def _schema(names: Sequence[str]) -> dict[str, Any]:
    """Written out, since every call pays for it, and pydantic's has a title for each field."""
    facts = {"type": "array", "items": one_of(names or ["none"])}
    return closed_object(
        asked={"type": "array", "items": one_of([*names, *_NO_FACT])},
        right=facts,
        wrong=facts,
        wants=one_of([*get_args(Want), "nothing"]),
        strays={"type": "boolean"},
        status=one_of([*get_args(Status), "none"]),
    )


def facts_shown(context: Context) -> list[dict[str, Any]]:
    return [fact.model_dump(include={"name", "description", "value", "said"}) for fact in context.intent.facts]


def asks_of(asked: Sequence[str], names: Sequence[str], *, offered: bool) -> list[Ask]:
    for_facts = [Ask(name, offered=offered, identity=is_identity(name)) for name in names if name in asked]
    return for_facts + [_NO_FACT[name] for name in asked if name in _NO_FACT and name not in names]


def _prompt(model: Model, turn: str, context: Context) -> list[Message]:
    asking = [line.text for line in lines_of(turn, context.intent.request) if line.act in WANTING]
    return model.prompts.render(
        PROMPT,
        request=context.intent.request,
        facts=facts_shown(context),
        conversation=recalled(context.conversation),
        turn=turn,
        question=" ".join(asking) or turn,
    )


async def _answer(model: Model, turn: str, context: Context, draw: object) -> _Answer | None:
    schema = _schema([fact.name for fact in context.intent.facts])
    try:
        return await model.structured(_prompt(model, turn, context), _Answer, draw=draw, schema=schema)
    except UnusableOutput:
        return None


async def _take_the_hearing_test(model: Model) -> bool:
    test = wording.bundled(__package__, "hearing_test.yaml")
    context = Context(Intent(test["request"], tuple(Fact(**fact) for fact in test["facts"])))
    for one in test["turns"]:
        # An empty or broken response may be chance, so it gets a second try.
        answer = await _answer(model, one["turn"], context, None) or await _answer(model, one["turn"], context, "again")
        if answer is None or answer.model_dump(include=set(one["must"])) != one["must"]:
            logging.getLogger("driftsim").warning(
                "%s failed its hearing test, so the local listener is used.", model.name
            )
            return False
    return True


async def may_lead(model: Model) -> bool:
    """A small model takes questions for goodbyes, and would make the user worse than it is with none."""
    return await once(model, PROMPT, "hearing test", lambda: _take_the_hearing_test(model))


async def _place_items(model: Model, turn: str, context: Context, local: Heard, draw: object) -> Heard:
    """For a prompt that only says which facts a question asks for. It settles what the local listener could not."""
    names = [fact.name for fact in context.intent.facts]
    doubts = sum(not ask.fact for ask in local.asks) + (local.wants == "unclear")
    if not doubts or not names:
        return local
    schema = closed_object(asked={"type": "array", "items": one_of(names)})
    try:
        answer = await model.structured(_prompt(model, turn, context), _Asked, draw=draw, schema=schema)
    except UnusableOutput:
        return local
    placed = [ask for ask in local.asks if ask.fact]
    found = [Ask(name) for name in names if name in answer.asked and all(ask.fact != name for ask in placed)]
    if not 0 < len(found) <= doubts:
        return local
    rest = [ask for ask in local.asks if not ask.fact][len(found) :]
    return replace(local, asks=(*placed, *found, *rest), wants=None if local.wants == "unclear" else local.wants)


async def listen(model: Model, turn: str, context: Context, local: Heard, *, draw: object) -> Heard | None:
    """None if the model cannot be used for this turn. `local` is what the local listener heard."""
    if not model.prompts.uses(PROMPT, "turn"):
        return await _place_items(model, turn, context, local, draw)
    if not await may_lead(model) or (answer := await _answer(model, turn, context, draw)) is None:
        return None
    names = [fact.name for fact in context.intent.facts]
    right, wrong = (tuple(name for name in names if name in listed) for listed in (answer.right, answer.wrong))
    return Heard(
        asks=tuple(asks_of(answer.asked, names, offered=local.options > 0)),
        wants=None if answer.wants == "nothing" else answer.wants,
        status=None if answer.status == "none" else answer.status,
        right=tuple(name for name in right if name not in wrong),
        wrong=wrong,
        strays=answer.strays,
        options=local.options,
        guesses=local.guesses,
    )
