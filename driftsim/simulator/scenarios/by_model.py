"""A model turns a scenario into a goal, and code checks that each value in it stands in the text."""

import logging
import re
from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from driftsim.core.errors import Rejected, UnusableOutput, describe_invalid
from driftsim.core.records import Fact, Wish
from driftsim.models.model import Model
from driftsim.models.once import once
from driftsim.simulator.goal import Goal
from driftsim.simulator.language import is_a_common_word, is_english
from driftsim.simulator.listening.vocabulary import contrast_of
from driftsim.simulator.scenarios.by_rules import checked_scenario, goal_by_rules
from driftsim.text import english, grounding, values
from driftsim.text.mentions import VALUE, is_distinctive, shape, states

PROMPT = "goal.jinja"
ATTEMPTS = 3


class _Closed(BaseModel):
    model_config = ConfigDict(json_schema_extra={"additionalProperties": False}, coerce_numbers_to_str=True)


class _Fact(_Closed):
    name: str
    description: str
    value: str
    kind: Literal["identity", "detail", "unknown"]


class _Wish(_Closed):
    when: Literal["next", "refused", "confirm", "condition"]
    condition: str
    message: str
    facts: list[_Fact]


class _Script(_Closed):
    request: str
    facts: list[_Fact]
    wishes: list[_Wish]


def _facts(given: Sequence[_Fact], said: str) -> tuple[Fact, ...]:
    """A detail is hidden unless they have said it already."""
    return tuple(
        Fact(
            **fact.model_dump(exclude={"kind"}),
            kind="statement" if fact.kind == "unknown" else "value",
            hidden=fact.kind == "detail" and not values.betrays(said, fact.value),
        )
        for fact in given
    )


def _goal(script: _Script, scenario: str) -> Goal:
    wishes = (
        Wish(request=one.message, when=one.when, condition=one.condition, facts=_facts(one.facts, one.message))
        for one in script.wishes
    )
    request = script.request.strip()
    if sum(fact.kind == "identity" and states(request, fact.value) for fact in script.facts) > 1:
        raise Rejected("the request says who they are, which they tell only when asked")
    return Goal(request=request, facts=_facts(script.facts, request), wishes=tuple(wishes), scenario=scenario)


def _invented(text: str, scenario: str, *, every_word: bool) -> Iterator[str]:
    """In a message, a name, figure, date or quality from nowhere. In a fact's value, any word from nowhere."""
    known = grounding.vocabulary([scenario])
    found = [one.strip("'\"") for one in VALUE.findall(text)]
    yield from (one for one in found if re.search(r"[\d@]", one) and not _stands_in(scenario, one))
    names = {word for one in found for word in values.key(one)}
    for word in (word for word in values.key(text) if word.isalpha() and is_english(scenario)):
        is_a_claim = word in names or contrast_of(word) or grounding.is_a_quantity_or_date(word)
        is_a_claim = is_a_claim or (every_word and not is_a_common_word(word))
        is_a_numeral = english.NUMBER_WORDS.get(word) in known
        if is_a_claim and not (grounding.vocabulary([word]) <= known or word in english.FUNCTION_WORDS or is_a_numeral):
            yield word


def _stands_in(scenario: str, value: str) -> bool:
    return states(scenario, value) or (values.betrays(scenario, value) and not is_distinctive(shape(value)))


def check_goal(goal: Goal) -> None:
    """Raises `Rejected` with what to tell the model."""
    facts = [*goal.facts, *(fact for wish in goal.wishes for fact in wish.facts)]
    messages = [goal.request, *(wish.request for wish in goal.wishes)]
    texts = [*((text, False) for text in messages), *((fact.value, fact.kind == "value") for fact in facts)]
    if new := [word for text, every in texts for word in _invented(text, goal.scenario, every_word=every)]:
        raise Rejected(f"the scenario does not say {english.listed([repr(word) for word in dict.fromkeys(new)], 'or')}")
    kept = "\n".join([*(text for text, _ in texts), *(wish.condition for wish in goal.wishes)])
    codes = (one for one in VALUE.findall(goal.scenario) if is_distinctive(shape(one)))
    if lost := next((one for one in codes if not values.betrays(kept, one)), None):
        raise Rejected(f"it leaves out {lost!r}")
    if not goal.request or re.match(r"(?i)you(?:'re|'d| are| would| want| need| wish)\b", goal.request):
        raise Rejected("the request must be the customer's own first message")


async def goal_from(scenario: str, model: Model | None, *, draw: object = None) -> Goal:
    """Where a model's every try fails the check, rules make it, with a warning."""
    scenario, problem = checked_scenario(scenario), None
    for attempt in range(ATTEMPTS if model else 0):
        assert model is not None
        try:
            prompt = model.prompts.render(PROMPT, scenario=scenario, problem=problem)
            check_goal(goal := _goal(await model.structured(prompt, _Script, draw=(draw, attempt)), scenario))
            return goal
        except (Rejected, UnusableOutput) as reason:
            problem = str(reason)
        except ValidationError as error:
            problem = describe_invalid(error)
    if model:
        logging.getLogger("driftsim").warning("%s made no usable goal (%s), so rules made it.", model.name, problem)
    return goal_by_rules(scenario)


async def remembered_goal(scenario: str, model: Model | None) -> Goal:
    """Made once in a process, so that every trial plays the same goal."""
    if model is None:
        return goal_by_rules(scenario)
    return await once(model, PROMPT, checked_scenario(scenario), lambda: goal_from(scenario, model))
