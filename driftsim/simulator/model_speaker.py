"""A model's wording of a turn. It is shown a plain draft of what was decided, and nothing else."""

from collections.abc import Sequence

from driftsim.core import grounding
from driftsim.core.errors import UnusableOutput
from driftsim.core.records import Fact
from driftsim.models.model import Model
from driftsim.personas.persona import Persona
from driftsim.simulator.check import problem_with
from driftsim.simulator.speak import draft_of
from driftsim.simulator.turns import Move

ATTEMPTS = 2


async def reword(
    model: Model, moves: Sequence[Move], persona: Persona, unreleased: Sequence[Fact], *, draw: object
) -> str | None:
    """None if no attempt passes the check. `unreleased` goes to the check, and never to the model."""
    draft, problem, near_copy = draft_of(moves, persona), None, None
    for attempt in range(ATTEMPTS):
        prompt = model.prompts.render(
            "speaker.jinja", manner=persona.manner, examples=persona.examples, draft=draft, problem=problem
        )
        try:
            text = grounding.unwrapped(await model.text(prompt, draw=(draw, attempt)))
        except UnusableOutput:
            text = ""
        if (problem := problem_with(text, draft, moves, unreleased, persona)) is None:
            if not grounding.is_a_near_copy(text, draft):
                return text
            near_copy, problem = text, "use your own words"  # It will do if the next attempt is no better.
    return near_copy
