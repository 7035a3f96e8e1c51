"""Tasks that a model proposes, for one table or one tool at a time."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from driftsim.core.errors import UnusableOutput
from driftsim.models.model import Model

AT_ONCE = 6


class _Task(BaseModel):
    request: str
    solution: str


class _Tasks(BaseModel):
    tasks: list[_Task]


async def proposed_by(
    model: Model, subject: str, others: str, engine: str, earlier: Sequence[str], draw: object
) -> list[dict[str, Any]]:
    """`engine` is the database's, and empty for tools."""
    given = {"count": AT_ONCE, "engine": engine, "subject": subject, "others": others, "earlier": earlier}
    try:
        found = await model.structured(model.prompts.render("tasks.jinja", **given), _Tasks, draw=draw)
    except UnusableOutput:
        return []
    return [{"instruction": task.request, "solution" if engine else "calls": task.solution} for task in found.tasks]
