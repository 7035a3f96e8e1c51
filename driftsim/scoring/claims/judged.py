"""Finding the claim with a judge model, which never sees the right answer."""

import re
from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict

from driftsim.core.errors import UnusableOutput
from driftsim.environments.answers.key import AnswerKey, Claim
from driftsim.models.model import Model
from driftsim.scoring.claims.rules import MAX_CHARACTERS
from driftsim.text import values
from driftsim.text.quantities import parse

_MOST_MESSAGES, _LONGEST_RANGE = 4, 200


class _Value(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    value: str
    column: int | None


class _Found(BaseModel):
    values: list[_Value]


def _written_out(value: str, key: AnswerKey) -> list[str]:
    """In a list of numbers, "3–5" is 3, 4 and 5."""
    ends, (first, *_) = re.fullmatch(r"(\d{1,9}) ?(?:[-–]|to) ?(\d{1,9})", value), key.columns
    is_a_list = first.kind == "number" and len(first.values) > 1
    if ends and is_a_list and 0 < int(ends[2]) - int(ends[1]) < _LONGEST_RANGE:
        return [str(number) for number in range(int(ends[1]), int(ends[2]) + 1)]
    return [value]


def _was_said(value: str, text: str, key: AnswerKey) -> bool:
    """Words may give a number its sign. In a text with no number, they may give the number too."""
    bare = re.sub(r"^[-−]", "", value)
    said = [mention for column in key.columns for mention in column.mentions(text)]
    is_implied = bool(parse(value)) and not any(char.isdigit() for char in text)
    return (
        is_implied
        or bool(values.find(text, bare, loose=True))
        or any(one.gives(bare) or one.gives(value) for one in said)
    )


async def claim_by(model: Model, said: Sequence[str], key: AnswerKey, request: str) -> Claim | None:
    """None if the model gives nothing usable, or a value that the agent did not."""
    shown = [message[-MAX_CHARACTERS:] for message in said[-_MOST_MESSAGES:]]
    labels = [column.label for column in key.columns] if len(key.columns) > 1 else []
    prompt = model.prompts.render("claim.jinja", request=request, messages=shown, columns=labels)
    try:
        found = (await model.structured(prompt, _Found, draw=None)).values
    except UnusableOutput:
        return None
    if not all(_was_said(one.value, "\n".join(shown), key) for one in found):
        return None
    columns = {number + 1: number for number in range(len(labels))}
    return tuple(
        key.stated(part, columns.get(one.column or 0)) for one in found for part in _written_out(one.value, key)
    )
