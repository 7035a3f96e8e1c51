"""From a verified task to its cases: some for each fault that fits, and one composed pair."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice

from driftsim.core.errors import Rejected
from driftsim.core.records import Case, Fact, Rejection, Task
from driftsim.core.seeds import digest, shuffled, stream
from driftsim.perturbations import readability, verifier
from driftsim.perturbations.drafts import Context, Draft, Fault, Proposal, as_said, edited
from driftsim.perturbations.execution import execute
from driftsim.perturbations.faults import all_faults
from driftsim.perturbations.verifier import Proof
from driftsim.text import english, values

GENERATOR_VERSION = 5
"""Raise it with any change that alters which tasks are verified, or which cases they get."""
MAX_DRAFTS = 12

Proved = tuple[Fault, Proof]
Made = tuple[Case, Sequence[Draft]]
"""A case, and the drafts against which any wording of it is checked. Its opening is empty if that takes a writer."""


def as_a_case(subject: Case | Task) -> Case:
    """A task stands for its clean instruction, with no fault."""
    if isinstance(task := subject, Case):
        return task
    return Case.model_construct(  # type: ignore[call-arg]
        id=task.id,
        opening=task.reworded or task.instruction,
        facts=(*public_facts(task), *(task.steps[0].facts if task.steps else ())),
        needs_clarification=False,
        literal=task.solution,
        task=task,
    )


def public_facts(task: Task, drafts: Sequence[Draft] = ()) -> list[Fact]:
    """What the opening still says, so that the user can repeat it, and the task's background."""
    hidden = [slot for draft in drafts for slot in draft.slots]
    taken = {draft.fact.name for draft in drafts if draft.fact} | {fact.name for fact in task.facts}
    facts = []
    for slot in task.frame.having("target", "value", "resource"):
        called_a_table = slot.role != "resource" or len(task.frame.having("resource")) == 1
        if not slot.spans or slot in hidden or not called_a_table:
            continue
        name, description = slot.name, slot.description
        # "New credit limit" would give away which limit an ambiguous opening meant.
        for draft, field in ((d, s) for d in drafts for s in d.slots if s.role == "field"):
            if field.label == slot.label:
                said = ((draft.fact and draft.fact.said) or "value").lower()
                description = f"new {said}" if slot.role == "value" else said
                name = english.field_name(description) or "value"
            elif values.betrays(description, field.value):
                description = english.spoken(name)
        while name in taken:
            name += "_given"
        taken.add(name)
        facts.append(Fact(name=name, description=description, value=as_said(task, slot), hidden=False))
    secrets = [draft.fact for draft in drafts if draft.fact]
    # A log's other columns often repeat the very value that the fault hides.
    background = [
        f for f in task.facts if not any(f.name == s.name or values.betrays(f.value, s.value) for s in secrets)
    ]
    return [*facts, *background]


def case_id(task: Task, faults: Sequence[str], opening: str) -> str:
    return digest(task.id, faults, opening)


def case_of(task: Task, proved: Sequence[Proved]) -> Case:
    proofs = [proof for _, proof in proved]
    drafts = [proof.draft for proof in proofs]
    opening = ""
    if all(draft.edits for draft in drafts):
        opening = edited(task.instruction, [edit for draft in drafts for edit in draft.edits])
        verifier.check_present(task, opening, drafts)
    hidden = [draft.fact for draft in drafts if draft.fact]
    facts = (*hidden, *public_facts(task, drafts))
    for fact in hidden:
        if any(values.betrays(other.value, fact.value) for other in facts if other is not fact):
            raise Rejected(f"not present: another fact gives the hidden {fact.name} away")
        if any(values.betrays(words, fact.value) for words in (*(one.description for one in hidden), fact.said or "")):
            raise Rejected(f"not present: its description or stand-in gives the hidden {fact.name} away")
    faults = tuple(fault.name for fault, _ in proved)
    necessary = any(proof.necessary for proof in proofs)
    return Case(
        id=case_id(task, faults, opening),
        task_id=task.id,
        family=proved[0][0].family,
        fault=faults[0],
        faults=faults,
        opening=opening,
        facts=facts,
        needs_clarification=necessary,
        verified=task.verified,
        unchecked=verifier.unchecked(task),
        resolved_by="asking" if necessary else "inspection" if hidden else None,
        literal=verifier.literal_solution(task, proofs),
        planted=tuple(change for proof in proofs for change in proof.planted),
        repairs={draft.fact.name: draft.repair for draft in drafts if draft.fact and draft.repair},
        task=task,
    )


def with_opening(case: Case, opening: str) -> Case:
    """The case as a model worded it."""
    changed = {"id": case_id(case.task, case.faults, opening), "opening": opening, "worded_by": "model"}
    return case.model_copy(update=changed)


def place_of(drafts: Sequence[Draft]) -> set[str]:
    """What a fault is on. Two cases of one fault share none of it."""
    return {
        place
        for draft in drafts
        for place in [slot.name for slot in draft.slots] or [draft.fact.name if draft.fact else " ".join(draft.keeps)]
    }


def _attempts(task: Task, fault: Fault, seed: int, proposals: Sequence[Proposal]) -> Iterator[Draft | Rejected]:
    context, in_english = Context(task, stream(seed, task.id, fault.name)), readability.is_english(task)
    for proposal in (proposal for proposal in proposals if proposal.fault == fault.name):
        try:
            yield from [fault.proposed(context, proposal)] if fault.proposed else ()
        except Rejected as reason:
            yield reason
    usable = (draft for draft in fault.drafts(context) if draft.edits and (in_english or draft.any_language))
    yield from islice(usable, MAX_DRAFTS)
    if not in_english and not proposals:
        yield Rejected("not in English: with no model, a fault can only swap or shorten a name, and none fits")


def _best(task: Task, fault: Fault, attempts: Iterator[Draft | Rejected], most: int) -> list[tuple[Case, Proof]]:
    """The first drafts that are proved to need asking, and then those that are proved at all."""
    reason, best, rest = None, list[tuple[Case, Proof]](), list[tuple[Case, Proof]]()

    def is_new(draft: Draft) -> bool:
        return place_of([draft]).isdisjoint(place_of([proof.draft for _, proof in best]))

    for draft in attempts:
        try:
            if isinstance(draft, Rejected):
                raise draft
            if is_new(draft):
                proof = verifier.prove(task, draft)
                found = case_of(task, [(fault, proof)]), proof
                (best if proof.necessary or draft.sign == "unchanged" else rest).append(found)
        except Rejected as rejected:
            reason = reason or rejected
        if len(best) == most:
            break
    for found in rest:
        if len(best) < most and is_new(found[1].draft):
            best.append(found)
    if not best:
        raise reason or Rejected(f"does not fit the task: it needs {fault.needs}")
    return best


def _are_apart(first: Proof, second: Proof) -> bool:
    """On different slots and different words, so that neither fault explains or undoes the other."""
    labels, targets = [], 0
    for proof in (first, second):
        slots = [*proof.draft.slots, *(change.slot for change in (*proof.draft.literal, *proof.literal))]
        labels.append(set() if proof.draft.drops else {slot.label for slot in slots})
        targets += any(slot.role == "target" for slot in slots)
    touching = any(a.start <= b.end and b.start <= a.end for a in first.draft.edits for b in second.draft.edits)
    return all(labels) and not labels[0] & labels[1] and targets < 2 and not touching


def composed(task: Task, pair: Sequence[Proved]) -> Made:
    (first, one), (second, other) = pair
    if first.family == second.family or not (one.necessary and other.necessary and _are_apart(one, other)):
        raise Rejected("does not fit the task: the two faults are not apart")
    case = case_of(task, pair)
    verifier.check_recoverable(task, [one, other])
    if len({fact.name for fact in case.hidden}) < 2 or execute(task, case.literal, case.planted).passed:
        raise Rejected("not consequential: the two faults undo each other")
    return case, [one.draft, other.draft]


def skipped(task: Task, fault: str, reason: object) -> Rejection:
    return Rejection(id=digest(task.id, fault), stage="fault", source=task.id, reason=str(reason), fault=fault)


def proved_cases(
    task: Task,
    *,
    seed: int,
    per_fault: int = 1,
    proposals: Sequence[Proposal] = (),
    faults: Sequence[Fault] | None = None,
) -> Iterator[Made | Rejection]:
    """`proposals` are tried before the rules' own drafts."""
    proved: list[Proved] = []
    for fault in all_faults() if faults is None else faults:
        try:
            found = _best(task, fault, _attempts(task, fault, seed, proposals), per_fault)
        except Rejected as reason:
            yield skipped(task, fault.name, reason)
        else:
            proved.append((fault, found[0][1]))
            yield from ((case, [proof.draft]) for case, proof in found)
    asking = [(fault, proof) for fault, proof in proved if proof.necessary]
    for pair in shuffled(combinations(asking, 2), stream(seed, task.id, "composed")):
        with suppress(Rejected):
            yield composed(task, pair)
            return
    yield skipped(task, "composed", "does not fit the task: it needs two proved faults on different slots")
