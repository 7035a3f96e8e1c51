"""Asking a model for the faults that suit a task, and for a natural description of each slot."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from driftsim.core.errors import UnusableOutput
from driftsim.core.records import Slot, Task
from driftsim.environments.registry import backend_of, working_in
from driftsim.models.model import Model
from driftsim.models.protocol import closed_object
from driftsim.perturbations.drafts import Fault, Proposal, as_said, gives
from driftsim.perturbations.neighbours import is_sayable
from driftsim.perturbations.proposals import as_text
from driftsim.perturbations.setting import setting_of

_SHOWN, _MOST_WORDS = 4, 12


class _Ideas(BaseModel):
    descriptions: dict[str, str] = {}
    faults: list[Proposal] = []


def _slots_shown(task: Task) -> list[dict[str, Any]]:
    backend, shown = backend_of(task), []
    for slot in (slot for slot in task.frame.slots if slot.spans):
        records = backend.records(task, slot) if slot.role == "target" else None
        rows = [*records.chosen, *records.others[:2]] if records and len(records.chosen) == 1 else []
        shown.append(
            {
                "name": slot.name,
                "role": slot.role,
                "words": as_said(task, slot),
                "optional": not slot.required,
                "rivals": [rival for rival in backend.rivals(task, slot) if is_sayable(rival)][:_SHOWN],
                "records": [{label: cell for label, cell in [*row.items()][:12] if is_sayable(cell)} for row in rows],
            }
        )
    return shown


def _described(task: Task, slot: Slot, description: str) -> Slot:
    """Any slot may come to be hidden, so a description must name no slot's value."""
    words = " ".join(description.split()).rstrip(".").removeprefix("the ").removeprefix("The ")
    names_a_value = any(gives(words, task, one) for one in task.frame.having("target", "value"))
    is_safe = 0 < len(words.split()) <= _MOST_WORDS and not names_a_value
    return slot.model_copy(update={"description": words}) if is_safe else slot


async def proposed(
    model: Model, task: Task, faults: Sequence[Fault], *, per_fault: int, draw: object
) -> tuple[Task, list[Proposal]]:
    """The task with its slots described, and proposals that are yet to be proved."""
    names = [fault.name for fault in faults if fault.proposed]
    to_describe = [slot.name for slot in task.frame.having("target", "value") if slot.spans]
    text = {"type": "string"}
    fields: dict[str, Any] = dict.fromkeys(Proposal.model_fields, text) | {"fault": text | {"enum": names}}
    schema = closed_object(
        descriptions=closed_object(**dict.fromkeys(to_describe, text)),
        faults={"type": "array", "items": closed_object(**fields)},
    )
    prompt = model.prompts.render(
        "ideas.jinja",
        request=task.instruction,
        setting=setting_of(task),
        solution=as_text(task, task.solution),
        changes_something=task.frame.action != "read",
        slots=await working_in(backend_of(task), lambda: _slots_shown(task)),
        faults=names,
        per_fault=per_fault,
    )
    try:
        ideas = await model.structured(prompt, _Ideas, draw=draw, schema=schema)
    except UnusableOutput:
        return task, []
    offered = {name: words for name, words in ideas.descriptions.items() if name in to_describe}
    slots = tuple(_described(task, slot, offered.get(slot.name, "")) for slot in task.frame.slots)
    return task.model_copy(update={"frame": task.frame.model_copy(update={"slots": slots})}), ideas.faults
