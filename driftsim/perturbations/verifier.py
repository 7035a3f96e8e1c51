"""The five checks that prove a fault: present, consequential, noticeable, recoverable, necessary."""

from collections.abc import Sequence
from dataclasses import dataclass

from driftsim.core.errors import Rejected
from driftsim.core.records import Slot, Solution, Task
from driftsim.environments.registry import backend_of
from driftsim.perturbations import readability
from driftsim.perturbations.drafts import Draft, Reading
from driftsim.perturbations.execution import Outcome, execute
from driftsim.text import english, locales, values

NEED_A_SOLUTION = ("consequential", "noticeable", "recoverable", "necessary")


@dataclass(frozen=True)
class Proof:
    """What running one draft showed."""

    draft: Draft
    literal: Reading
    """The draft's literal reading or, of several readings, one that fails."""
    necessary: bool
    instead: Solution | None = None
    """That reading, where it is no edit of the solution."""

    @property
    def planted(self) -> Reading:
        return self.literal if self.draft.sign == "none" else ()


def unchecked(task: Task) -> tuple[str, ...]:
    """The checks that cannot run. Without reference arguments, nothing shows that the facts are enough."""
    return () if task.verified else ("recoverable",) if task.has_a_reference else NEED_A_SOLUTION


def _run(task: Task, reading: Reading, planted: Reading = ()) -> Outcome:
    return execute(task, backend_of(task).rewrite(task, reading), planted)


def _survives(opening: str, value: str) -> bool:
    # Where each character is a token, the same ones may well make up other words.
    words = [word for word in values.key(value) if word not in english.FUNCTION_WORDS and word.isascii()]
    scattered = len(words) > 1 and {*values.key(value)} - english.FUNCTION_WORDS <= {*values.key(opening)}
    return scattered or values.betrays(opening, value)


def intact_slots(task: Task, drafts: Sequence[Draft]) -> list[Slot]:
    """Those that an opening must still give. A column's name may go with its value."""
    hidden = [slot for draft in drafts for slot in draft.slots]
    return [
        slot
        for slot in task.frame.slots
        if slot.spans and slot not in hidden and not (slot.role == "field" and slot.label in {s.label for s in hidden})
    ]


def check_content(task: Task, opening: str, drafts: Sequence[Draft]) -> None:
    """The opening shows each fault, hides what it should, and keeps the rest."""
    if values.key(opening) == values.key(task.instruction):
        raise Rejected("not present: the opening is the instruction")
    for draft in drafts:
        if missing := [words for words in draft.keeps if not values.find(opening, words, loose=True)]:
            raise Rejected(f"not present: the opening lacks {missing[0]!r}")
        if draft.drops and values.betrays(opening, draft.drops):
            raise Rejected(f"not present: the opening still says {draft.drops!r}")
        if fact := draft.fact:
            from_the_task = draft.repair is not None
            if _survives(opening, fact.value) if from_the_task else values.betrays(opening, fact.value):
                raise Rejected(f"not present: the hidden {fact.name} survives in the opening")
            if from_the_task and values.find(task.system or "", fact.value):
                raise Rejected(f"not present: the system message gives the hidden {fact.name} away")
    hidden = [slot for draft in drafts for slot in draft.slots]
    for slot in hidden:
        abroad = slot.type != "text" and not readability.is_english(task) and locales.spellings_in(opening, slot.value)
        forms = slot.forms if slot.role in ("target", "value") else slot.spellings
        if abroad or any(values.betrays(opening, form) for form in forms):
            raise Rejected(f"not present: the hidden {slot.name} survives in the opening, in another spelling")
    for slot in intact_slots(task, drafts):
        spellings = (slot.value, *(task.instruction[start:end] for start, end in slot.spans))
        if not any(values.find(opening, spelling, loose=True) for spelling in spellings):
            raise Rejected(f"not present: the edit damages another slot, {slot.name}")


def check_present(task: Task, opening: str, drafts: Sequence[Draft]) -> None:
    """For an opening that was cut and spliced by rules, which may leave scars too."""
    check_content(task, opening, drafts)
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
        if proof.instead is not None:
            return proof.instead
    return backend_of(task).rewrite(task, [change for proof in proofs for change in proof.literal])


def _is_a_rival(outcome: Outcome) -> bool:
    return not outcome.passed and bool(outcome.matched) and not outcome.error


def prove(task: Task, draft: Draft) -> Proof:
    """Run the draft's readings. Raises `Rejected` with the check that failed."""
    if not task.has_a_reference:
        return Proof(draft, draft.literal, draft.fact is not None, draft.instead)
    failing = [reading for reading in draft.rivals if _is_a_rival(_run(task, reading))]
    other = next((solution for solution in draft.others if _is_a_rival(execute(task, solution))), None)
    if draft.sign == "ambiguous" and not failing and not other:
        raise Rejected("not consequential: no other reading gives another result")
    reading = failing[0] if draft.sign == "ambiguous" and failing else draft.literal
    proof = Proof(draft, reading, bool(failing) or not draft.visible, other or draft.instead)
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
