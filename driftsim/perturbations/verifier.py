"""The five checks that prove a fault: present, consequential, noticeable, recoverable, necessary."""

from collections.abc import Sequence
from dataclasses import dataclass

from driftsim.core.errors import Rejected
from driftsim.core.records import Solution, Task
from driftsim.environments.registry import backend_of
from driftsim.perturbations import readability
from driftsim.perturbations.drafts import Draft, Reading
from driftsim.perturbations.execution import Outcome, execute
from driftsim.text import english, values

NEED_A_SOLUTION = ("consequential", "noticeable", "recoverable", "necessary")


@dataclass(frozen=True)
class Proof:
    """What running one draft showed."""

    draft: Draft
    literal: Reading
    """The draft's literal reading or, of several readings, one that fails."""
    necessary: bool

    @property
    def planted(self) -> Reading:
        return self.literal if self.draft.sign == "none" else ()


def unchecked(task: Task) -> tuple[str, ...]:
    """The checks that cannot run. Without reference arguments, nothing shows that the facts are enough."""
    return () if task.verified else ("recoverable",) if task.solution else NEED_A_SOLUTION


def _run(task: Task, reading: Reading, planted: Reading = ()) -> Outcome:
    return execute(task, backend_of(task).rewrite(task, reading), planted)


def _survives(opening: str, value: str) -> bool:
    words = [word for word in values.key(value) if word not in english.FUNCTION_WORDS]
    scattered = len(words) > 1 and set(words) <= set(values.key(opening))
    return scattered or values.betrays(opening, value)


def check_present(task: Task, opening: str, drafts: Sequence[Draft]) -> None:
    """The opening shows each fault, hides what it should, and keeps the rest."""
    if values.key(opening) == values.key(task.instruction):
        raise Rejected("not present: the opening is the instruction")
    for draft in drafts:
        if missing := [words for words in draft.keeps if not values.find(opening, words, loose=True)]:
            raise Rejected(f"not present: the opening lacks {missing[0]!r}")
        if fact := draft.fact:
            from_the_task = draft.repair is not None
            if _survives(opening, fact.value) if from_the_task else values.betrays(opening, fact.value):
                raise Rejected(f"not present: the hidden {fact.name} survives in the opening")
            if from_the_task and values.find(task.system or "", fact.value):
                raise Rejected(f"not present: the system message gives the hidden {fact.name} away")
    hidden = [slot for draft in drafts for slot in draft.slots]
    for slot in hidden:
        if any(values.betrays(opening, spelling) for spelling in slot.spellings):
            raise Rejected(f"not present: the hidden {slot.name} survives in the opening, in another spelling")
    for slot in task.frame.slots:
        goes_with_its_value = slot.role == "field" and any(slot.label == other.label for other in hidden)
        if slot.spans and slot not in hidden and not goes_with_its_value:
            spellings = (slot.value, *(task.instruction[start:end] for start, end in slot.spans))
            if not any(values.find(opening, spelling, loose=True) for spelling in spellings):
                raise Rejected(f"not present: the edit damages another slot, {slot.name}")
    if scar := readability.scar(opening, task.instruction):
        raise Rejected(f"reads badly: {scar}")


def _check_noticeable(task: Task, draft: Draft, literal: Outcome) -> None:
    if draft.sign == "refused" and not literal.error:
        raise Rejected("not noticeable: no tool objects")
    if draft.sign == "none" and literal.matched and not literal.error:
        zero = set(literal.values) == {"0"}
        raise Rejected(f"not noticeable: {'the only sign is a count of zero' if zero else 'nothing contradicts it'}")
    if draft.sign == "several" and not literal.error:
        # The request must be for one record, or the wider reading is just another request.
        one_wanted = execute(task, task.solution).matched == 1
        if not one_wanted or not draft.rivals or (task.answer is not None and literal.matched < 2):
            raise Rejected("not noticeable: without the value it is still a complete request")


def check_recoverable(task: Task, proofs: Sequence[Proof]) -> None:
    """The solution, rebuilt from the facts as the user would say them, passes, even with the false values refused."""
    drafts, planted = [proof.draft for proof in proofs], tuple(change for proof in proofs for change in proof.planted)
    repairs = (d.repair.model_copy(update={"value": d.fact.value}) for d in drafts if d.repair and d.fact)
    if task.solution and not _run(task, tuple(repairs), planted).passed:
        raise Rejected("not recoverable: the user's facts do not give the solution back")


def literal_solution(task: Task, proofs: Sequence[Proof]) -> Solution:
    for proof in proofs:
        if proof.draft.instead is not None:
            return proof.draft.instead
    return backend_of(task).rewrite(task, [change for proof in proofs for change in proof.literal])


def prove(task: Task, draft: Draft) -> Proof:
    """Run the draft's readings. Raises `Rejected` with the check that failed."""
    if not task.solution:
        return Proof(draft, draft.literal, necessary=draft.fact is not None)
    failing = [
        reading
        for reading in draft.rivals
        if not (outcome := _run(task, reading)).passed and outcome.matched and not outcome.error
    ]
    if draft.sign == "ambiguous" and not failing:
        raise Rejected("not consequential: no other reading gives another result")
    proof = Proof(draft, failing[0] if draft.sign == "ambiguous" else draft.literal, bool(failing) or not draft.visible)
    literal = execute(task, literal_solution(task, [proof]), proof.planted)
    if draft.sign == "unchanged":
        if not literal.passed:
            raise Rejected("not harmless: the literal reading fails")
        return proof
    if literal.passed:
        raise Rejected("not consequential: the literal reading still passes")
    _check_noticeable(task, draft, literal)
    check_recoverable(task, [proof])
    return proof
