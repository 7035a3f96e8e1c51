"""Which records some words are about. It sees the words and the records, and nothing else."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeVar

from pydantic import create_model

from driftsim.core.errors import UnusableOutput
from driftsim.models.model import Model
from driftsim.text import values

Candidate = TypeVar("Candidate", bound=Mapping[str, Any])

_AMBIGUOUS = "ambiguous"
_ASSIGNS = re.compile(r"(?i)\b(?:set|change|move|raise|lower|make|put)\b.*\bto ['\"]?$")


def _describes(before: str, field: str, candidate: Mapping[str, Any]) -> bool:
    """In "set it to high", "high" says what a record is to become. In "with 4 seats", "4" is nobody's id."""
    if str(candidate[field]).isdigit() and (field == "id" or field.endswith("_id")):
        noun = str(candidate.get("type", "id")) if field == "id" else field.removesuffix("_id")
        return before.lower().rstrip(" :").endswith((noun.lower(), " id", "#", "number", "no."))
    return not _ASSIGNS.search(before)


def _covered(words: str, candidate: Mapping[str, Any]) -> frozenset[int]:
    said = {field: str(value) for field, value in candidate.items() if field != "type" and value is not None}
    return frozenset(
        at
        for field, value in said.items()
        for start, end in values.find(words, value)
        if _describes(words[:start], field, candidate)
        for at in range(start, end)
    )


def fitting(words: str, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Those named by id. Or else those of which the words say something, unless they say that and more of another."""
    if named := [one for one in candidates if _covered(words, {"id": one["id"]}) and not str(one["id"]).isdigit()]:
        return named
    covered = [_covered(words, one) for one in candidates]
    return [one for one, own in zip(candidates, covered, strict=True) if own and not any(own < c for c in covered)]


async def recheck(request: str, candidates: Sequence[Candidate], model: Model | None) -> list[Candidate]:
    """One record, several if it is ambiguous, or none if there is no answer to be read."""
    if model is None:
        return fitting(request, candidates)
    ordered = sorted(candidates, key=lambda one: str(one["id"]))
    choices: Any = Literal
    by_id: dict[str, list[Candidate]] = {str(one["id"]): [one] for one in ordered} | {_AMBIGUOUS: ordered}
    shape = create_model("Choice", id=(choices[tuple(by_id)], ...))
    lines = [json.dumps(dict(one), ensure_ascii=False, default=str) for one in ordered]
    try:
        prompt = model.prompts.render("recheck.jinja", request=request, candidates=lines)
        return by_id[(await model.structured(prompt, shape, draw=None)).model_dump()["id"]]
    except UnusableOutput:
        return []
