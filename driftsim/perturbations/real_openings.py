"""What a person really sent first, as a case. It hides what they gave only when they were asked."""

import json
from itertools import groupby

from driftsim.core.errors import Rejected
from driftsim.core.records import LOGGED, Case, Change, Fact, Rejection, Slot, Task
from driftsim.environments.registry import backend_of
from driftsim.perturbations.cases import case_id, public_facts, skipped
from driftsim.perturbations.drafts import Draft, as_said
from driftsim.perturbations.execution import execute
from driftsim.text import english, values
from driftsim.text.mentions import gives

REAL_OPENING = "real_opening"


def _is_missed(task: Task, slot: Slot, opening: str) -> bool:
    """Only a later turn gives it, and the task fails without it."""
    said_first = any(gives(opening, form) for form in slot.forms) or any(end <= len(opening) for _, end in slot.spans)
    if said_first or not (slot.spans or gives(task.instruction, slot.value)):
        return False
    return not execute(task, backend_of(task).rewrite(task, [Change(kind="drop", slot=slot)])).passed


def _gives_away(one: Slot, other: Slot) -> bool:
    return one.label != other.label and len(one.value) > len(other.value) and values.betrays(one.value, other.value)


def _draft(task: Task, slots: list[Slot]) -> Draft:
    """The items of one list are one fact."""
    said = english.listed([as_said(task, slot) for slot in slots])
    fact = Fact(name=english.field_name(slots[0].label) or slots[0].name, description=slots[0].description, value=said)
    return Draft((), "absent", slots, fact=fact, repair=Change(kind="set", slot=slots[0]) if len(slots) == 1 else None)


def _case(task: Task, opening: str) -> Case:
    backend = backend_of(task)
    missed = [slot for slot in task.frame.having("target", "value") if _is_missed(task, slot, opening)]
    # What another answer would give away, as an email address does a user name, is no secret of its own.
    secret = [slot for slot in missed if not any(_gives_away(other, slot) for other in missed)]
    by_label = groupby(sorted(secret, key=lambda slot: slot.label), lambda slot: slot.label)
    drafts = [_draft(task, list(slots)) for _, slots in by_label]
    hidden = [draft.fact for draft in drafts if draft.fact]
    repairs = {draft.fact.name: draft.repair for draft in drafts if draft.fact and draft.repair}
    as_told = [repairs[fact.name].model_copy(update={"value": fact.value}) for fact in hidden if fact.name in repairs]
    if not execute(task, backend.rewrite(task, as_told)).passed:
        raise Rejected("not recoverable: the user's facts do not give the solution back")
    known = [one for one in public_facts(task, drafts) if not any(values.betrays(one.value, s.value) for s in secret)]
    # To drop an item moves those after it.
    last_first = sorted(missed, key=lambda slot: [f"{step:>9}" for step in json.loads(slot.place)[0]], reverse=True)
    return Case(
        id=case_id(task, (REAL_OPENING,), opening),
        task_id=task.id,
        family=LOGGED,
        fault=REAL_OPENING,
        faults=(REAL_OPENING,),
        opening=opening,
        facts=(*hidden, *known),
        needs_clarification=bool(hidden),
        verified=task.verified,
        resolved_by="asking" if hidden else None,
        literal=backend.rewrite(task, [Change(kind="drop", slot=slot) for slot in last_first]),
        repairs=repairs,
        task=task,
    )


def real_opening(task: Task) -> list[Case | Rejection]:
    """Nothing for a task that was not made from a chat."""
    try:
        return [_case(task, task.real_opening)] if task.real_opening else []
    except Rejected as reason:
        return [skipped(task, REAL_OPENING, reason)]
