"""What several faults share in turning a proposal into a draft. Nothing in a proposal is trusted."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from driftsim.core.errors import Rejected
from driftsim.core.records import Call, Fact, Solution, Task
from driftsim.environments.registry import backend_of
from driftsim.perturbations.drafts import Context, Draft, Proposal, gives
from driftsim.text import english, values

MAX_CHARACTERS = 120


def _sole_argument(task: Task) -> str | None:
    """As the query is in SQL, and the command in a shell."""
    names = {(call.tool, *call.arguments) for call in task.solution}
    is_a_script = task.environment in ("sql", "postgres", "shell") and len(names) == 1
    return names.pop()[1] if is_a_script else None


def as_text(task: Task, solution: Solution) -> str:
    if argument := _sole_argument(task):
        return "; ".join(str(call.arguments[argument]) for call in solution)
    return json.dumps([call.model_dump() for call in solution], ensure_ascii=False)


def _other_solutions(task: Task, text: str) -> Sequence[Solution]:
    if not task.has_a_reference:
        return ()
    if backend_of(task).users_own:
        raise Rejected("the proposal does not fit: a model's calls are never run on your own functions")
    if argument := _sole_argument(task):
        return [(Call(tool=task.solution[0].tool, arguments={argument: text}),)]
    try:
        calls = TypeAdapter(Solution).validate_json(text)
    except ValidationError:
        raise Rejected("the proposal does not fit: its other solution is no list of calls") from None
    return [calls]


def _changes_something(task: Task, solution: Solution) -> bool:
    return any(map(backend_of(task).is_risky, solution))


def given(proposal: Proposal, field: str) -> str:
    text = " ".join(getattr(proposal, field).split())
    if values.is_blank(text) or len(text) > MAX_CHARACTERS:
        raise Rejected(f"the proposal does not fit: it needs a short '{field}'")
    return text


def new_words(context: Context, proposal: Proposal) -> str:
    if values.find(context.text, said := given(proposal, "said")):
        raise Rejected("the proposal does not fit: the instruction has those words already")
    return said


def with_noise(context: Context, proposal: Proposal) -> Draft:
    return Draft((), "unchanged", keeps=[new_words(context, proposal)])


def beyond_the_slots(context: Context, proposal: Proposal, kind: Literal["value", "choice"], said: str | None) -> Draft:
    """The proposal brings its own rival reading, as a whole solution."""
    if not (spans := values.find(context.text, given(proposal, "words"))):
        raise Rejected("the proposal does not fit: the instruction does not have its words")
    fact = Fact(
        name=english.field_name(given(proposal, "name")),
        description=given(proposal, "about"),
        value=given(proposal, "meant").rstrip(".。"),
        kind=kind,
        said=said,
        options=(given(proposal, "rival"),) if kind == "choice" else (),
    )
    if values.betrays(english.spoken(fact.name), fact.value):
        raise Rejected("the proposal does not fit: its name gives the answer away")
    task, others = context.task, _other_solutions(context.task, proposal.other_solution)
    if any(_changes_something(task, other) != _changes_something(task, task.solution) for other in others):
        raise Rejected("the proposal does not fit: its other solution is another kind of job")
    draft = context.taking_away(spans[0], (), fact, others)
    for slot in (slot for slot in draft.slots if slot.role in ("target", "value")):
        if not gives(fact.value, task, slot):
            raise Rejected(f"not recoverable: the user's answer lacks the {slot.name}")
    return draft


def with_two_readings(context: Context, proposal: Proposal) -> Draft:
    said = given(proposal, "said")
    if not proposal.slot:
        return beyond_the_slots(context, proposal, "choice", said)
    slot, about = context.slot(proposal.slot), proposal.about or f"what '{said}' means"
    rivals = [given(proposal, "rival")]
    rivals += [one for one in context.rivals(slot) if values.find(one, said) and one not in rivals]
    if values.key(said) in map(values.key, (*rivals, *context.known(slot))):
        raise Rejected("the proposal does not fit: its words have one reading, since they name something in full")
    draft = context.hiding(slot, (), "ambiguous", rivals=rivals, kind="choice", said=said, description=about)
    return replace(draft, visible=False)


def with_a_stand_in(context: Context, proposal: Proposal) -> Draft:
    said = given(proposal, "said")
    if not proposal.slot:
        return beyond_the_slots(context, proposal, "value", said)
    slot = context.slot(proposal.slot)
    rivals = context.rivals(slot)
    if values.find(slot.value, said):  # "Harbor" for "Harbor Foods"
        alike = [rival for rival in rivals if values.find(rival, said)]
        if not alike or values.key(said) in map(values.key, alike):
            raise Rejected("the proposal does not fit: that part of the name fits one record")
        return context.hiding(slot, (), "ambiguous", rivals=alike, kind="choice", said=said)
    rivals = rivals or [rival for rival in [proposal.rival.strip()] if rival]
    return context.hiding(slot, (), "ambiguous", rivals=rivals, said=said, description=proposal.about or None)
