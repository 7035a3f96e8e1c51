"""A change of mind: the user opens with one value, and later wants the task's own. It is made only when asked for."""

import re
from collections.abc import Collection, Iterator
from itertools import islice

from driftsim.core.errors import Rejected
from driftsim.core.records import CHANGE, Case, Change, Fact, Rejection, Slot, Task, Wish
from driftsim.core.seeds import stream
from driftsim.environments.registry import backend_of
from driftsim.perturbations import mentions, readability, verifier
from driftsim.perturbations.cases import case_id, public_facts, skipped
from driftsim.perturbations.drafts import Context, Draft, as_said, edited
from driftsim.perturbations.execution import execute
from driftsim.perturbations.false_values import false_values
from driftsim.perturbations.neighbours import is_sayable
from driftsim.text import english, values

CHANGES = ("change_of_mind", "silent_change")
_MOST_VALUES = 4
_NAME_GOES_ON = re.compile(r" [A-Z]\w")
_DEMANDS_A_YES = re.compile(r"(?i)\bconfirm")


def _first_values(context: Context, slot: Slot) -> Iterator[str]:
    """What the user might have wanted at first: another record, or a value of the same sort."""
    rivals = context.rivals(slot)
    others = false_values(slot.value, context.known(slot), [], context.rng) if slot.role == "value" else ()
    return islice((one for one in dict.fromkeys([*rivals, *others]) if is_sayable(one)), _MOST_VALUES)


def _prove(task: Task, change: Change, *, is_silent: bool) -> None:
    """An agent may act on a clear request at once. So a change that is announced afterwards must be within reach."""
    first = backend_of(task).rewrite(task, [change])
    if (outcome := execute(task, first)).error or not outcome.matched:
        raise Rejected("does not fit the task: the first value would not work")
    if outcome.passed:
        raise Rejected("not consequential: the first value gives the same result")
    comes_first = is_silent or _DEMANDS_A_YES.search(task.system or "")
    if not comes_first and not execute(task, (*first, *task.solution)).passed:
        raise Rejected("not recoverable: once the first value is acted on, the second cannot put it right")


def _case(context: Context, name: str, slot: Slot, first: str) -> Case:
    task, is_silent, final = context.task, name == "silent_change", as_said(context.task, slot)
    if not (edits := mentions.swapped(task, slot, first)) or values.find(task.instruction, first):
        raise Rejected("does not fit the task: the value cannot be swapped in the sentence")
    if any(_NAME_GOES_ON.match(task.instruction, edit.end) for edit in edits) and slot.role == "value":
        raise Rejected("does not fit the task: the value is only a part of a name")
    opening, change = edited(task.instruction, edits), Change(kind="set", slot=slot, value=first)
    fact = Fact(name=slot.name, description=slot.description, value=final, hidden=False, said=first, options=(first,))
    draft = Draft(edits, "absent", [slot], fact=fact, repair=change, keeps=[first])
    verifier.check_present(task, opening, [draft])
    _prove(task, change, is_silent=is_silent)
    verifier.check_recoverable(task, [verifier.Proof(draft, (change,), necessary=False)])
    said = context.phrase(name, new=english.quoted_if_unclear(final), old=english.quoted_if_unclear(first))
    at_first = Fact(name=slot.name, description=slot.description, value=first, hidden=False)
    known = (at_first, *public_facts(task, [draft]))
    # Background that holds the final value would give it away, so it comes with the change.
    later = (fact, *(one for one in task.facts if all(one.name != other.name for other in known)))
    return Case(
        id=case_id(task, (name,), opening),
        task_id=task.id,
        family=CHANGE,
        fault=name,
        faults=(name,),
        opening=opening,
        facts=known,
        needs_clarification=False,
        verified=True,
        literal=context.backend.rewrite(task, [change]),
        repairs={slot.name: Change(kind="set", slot=slot)},
        change=Wish(request=said, facts=later, when="read_back" if is_silent else "confirm_or_done"),
        task=task,
    )


def _first_that_is_proved(task: Task, name: str, seed: int) -> Case | Rejection:
    context, reason = Context(task, stream(seed, task.id, name)), None
    if not task.verified or not readability.is_english(task):
        return skipped(task, name, "does not fit the task: it needs a verified task in English")
    if name == "silent_change" and not context.writes:
        return skipped(task, name, "does not fit the task: nobody reads a plan back before a mere look")
    for slot in sorted(context.slots("value", "target", repeated=True), key=lambda slot: slot.role == "target"):
        for first in _first_values(context, slot):
            try:
                return _case(context, name, slot, first)
            except Rejected as rejected:
                reason = reason or rejected
    return skipped(task, name, reason or "does not fit the task: it needs a value that has a likely rival")


def changes_of_mind(task: Task, chosen: Collection[str], seed: int) -> list[Case | Rejection]:
    return [_first_that_is_proved(task, name, seed) for name in CHANGES if name in chosen or CHANGE in chosen]
