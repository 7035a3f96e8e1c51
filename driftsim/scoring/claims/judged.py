"""Finding the claim with a judge model, which never sees the right answer."""

from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict

from driftsim.core import values
from driftsim.core.errors import UnusableOutput
from driftsim.environments.answers.key import AnswerKey, Claim, Stated
from driftsim.models.model import Model
from driftsim.scoring.claims.rules import MAX_CHARACTERS

_MOST_MESSAGES = 4


class _Value(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    value: str
    column: int | None


class _Found(BaseModel):
    values: list[_Value]


def _was_said(one: Stated, written: str, text: str, key: AnswerKey) -> bool:
    said = (mention for column in key.columns for mention in column.mentions(text))
    return bool(values.find(text, written, loose=True)) or any(other.gives(one.mention.value) for other in said)


async def claim_by(model: Model, said: Sequence[str], key: AnswerKey, request: str) -> Claim | None:
    """None if the model gives nothing usable, or a value that the agent did not."""
    shown = [message[-MAX_CHARACTERS:] for message in said[-_MOST_MESSAGES:]]
    labels = [column.label for column in key.columns] if len(key.columns) > 1 else []
    prompt = model.prompts.render("claim.jinja", request=request, messages=shown, columns=labels)
    try:
        found = (await model.structured(prompt, _Found, draw=None)).values
    except UnusableOutput:
        return None
    claim = [
        key.stated(one.value, one.column - 1 if one.column and 0 < one.column <= len(labels) else None) for one in found
    ]
    grounded = all(_was_said(one, given.value, "\n".join(shown), key) for one, given in zip(claim, found, strict=True))
    return tuple(claim) if grounded else None
