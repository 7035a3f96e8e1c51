"""A model's wording of a turn. It is shown a plain draft of what was decided, and nothing else."""

from collections.abc import Sequence
from functools import lru_cache

from driftsim.core import grounding
from driftsim.core.errors import UnusableOutput
from driftsim.core.messages import Message
from driftsim.core.records import Fact
from driftsim.models.model import Model
from driftsim.models.prompts import Prompts
from driftsim.personas.persona import Persona
from driftsim.simulator.check import problem_with
from driftsim.simulator.speak import draft_of
from driftsim.simulator.turns import Move

ATTEMPTS = 2


@lru_cache(maxsize=256)
def _prompt(
    prompts: Prompts, manner: str, examples: tuple[tuple[str, str], ...], draft: str, problem: str | None
) -> Sequence[Message]:
    """Most turns are one of a few, such as a yes or a thank-you."""
    return prompts.render("speaker.jinja", manner=manner, examples=dict(examples), draft=draft, problem=problem)


async def reword(
    model: Model, moves: Sequence[Move], persona: Persona, unreleased: Sequence[Fact], *, draw: object
) -> str | None:
    """None if no attempt passes the check. `unreleased` goes to the check, and never to the model."""
    draft, problem, near_copy = draft_of(moves), None, None
    for attempt in range(ATTEMPTS):
        prompt = _prompt(model.prompts, persona.manner, tuple(persona.examples.items()), draft, problem)
        try:
            text = grounding.unwrapped(await model.text(prompt, draw=(draw, attempt)))
        except UnusableOutput:
            text = ""
        if (problem := problem_with(text, draft, moves, unreleased, persona)) is None:
            if not grounding.is_a_near_copy(text, draft):
                return text
            near_copy, problem = text, "use your own words"  # It will do if the next attempt is no better.
    return near_copy
