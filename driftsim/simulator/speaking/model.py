"""A model as the speaker. It sees the conversation and what was decided, and no fact that is still hidden."""

from collections.abc import Sequence

from driftsim.core.errors import UnusableOutput
from driftsim.core.records import Fact
from driftsim.models.model import Model
from driftsim.personas.persona import Persona
from driftsim.simulator.language import is_english
from driftsim.simulator.speaking.check import Brief, problem_with
from driftsim.simulator.speaking.phrases import draft_of, in_order, label_of, leaked
from driftsim.simulator.turns import Move, recalled
from driftsim.text import grounding, values, wording

ATTEMPTS = 2
SHORT_REPLY = 3
_SHOWN_CHARACTERS = 700


def is_needed(brief: Brief, stock_phrase: str) -> bool:
    """Not for "A-1043" or "yes", nor to say the request again. In another language, only a bare value will do."""
    if brief.kinds == {"restate"}:
        return False
    if is_english(brief.request):
        return len(stock_phrase.split()) > SHORT_REPLY
    return all(values.key(stock_phrase) != values.key(move.words.get("value", "")) for move in brief.moves)


def _point(move: Move, secrets: Sequence[Fact]) -> str:
    label = label_of(move.fact or "")
    return wording.fill(
        wording.bundled(__package__, "points.yaml")[move.kind],
        label=label if not move.about or leaked(move.about, (), secrets) else move.about,
        hint=" ".join(f"{kind} is {words}" for kind, words in move.words.items()),
        **move.words,
    )


async def write(model: Model, brief: Brief, persona: Persona, secrets: Sequence[Fact], *, draw: object) -> str | None:
    """None if no attempt passes the check. `secrets` go to the check, and never to the model."""
    points, problem = [_point(move, secrets) for move in in_order(brief.moves)], None
    for attempt in range(ATTEMPTS):
        prompt = model.prompts.render(
            "speaker.jinja",
            manner=persona.manner,
            examples=persona.examples,
            request=brief.request,
            conversation=recalled(brief.conversation[-2:], characters=150),
            turn=brief.turn[-_SHOWN_CHARACTERS:],
            points=points,
            draft=draft_of(brief.moves),
            problem=problem,
        )
        try:
            text = grounding.unwrapped(await model.text(prompt, draw=(draw, attempt)))
        except UnusableOutput:
            text = ""
        if (problem := problem_with(text, brief, secrets, f"{persona.manner} {' '.join(points)} {problem}")) is None:
            return text
    return None
