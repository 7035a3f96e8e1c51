"""From a verified task to its cases: one for each fault that fits, and one composed pair."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from driftsim.core.errors import Rejected
from driftsim.core.records import Case, Fact, Rejection, Task
from driftsim.core.seeds import digest, shuffled, stream
from driftsim.perturbations import readability, verifier
from driftsim.perturbations.drafts import Context, Draft, Fault, as_said, edited
from driftsim.perturbations.execution import execute
from driftsim.perturbations.faults import all_faults
from driftsim.perturbations.verifier import Proof
from driftsim.text import values

GENERATOR_VERSION = 2
"""Raise it with any change that alters which tasks are verified, or which cases they get."""
MAX_DRAFTS = 12

Proved = tuple[Fault, Proof]
Made = tuple[Case, Sequence[Draft]]
"""A case, and the drafts against which any other wording of it is checked."""


def as_a_case(subject: Case | Task) -> Case:
    """A task stands for its clean instruction, with no fault."""
    if isinstance(task := subject, Case):
        return task
    return Case.model_construct(  # type: ignore[call-arg]
        id=task.id,
        opening=task.instruction,
        facts=task.steps[0].facts if task.steps else tuple(public_facts(task)),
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
        for draft in drafts:
            # "New credit limit" would give away which limit an ambiguous opening meant.
            if draft.fact and draft.fact.said and any(s.role == "field" and s.label == slot.label for s in draft.slots):
                said = draft.fact.said.lower()
                name = re.sub(r"\W+", "_", f"new {said}" if slot.role == "value" else said)
                description = description.replace(slot.label, said)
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


def _case(task: Task, proved: Sequence[Proved]) -> Case:
    proofs = [proof for _, proof in proved]
    drafts = [proof.draft for proof in proofs]
    opening = edited(task.instruction, [edit for draft in drafts for edit in draft.edits])
    verifier.check_present(task, opening, drafts)
    hidden = [draft.fact for draft in drafts if draft.fact]
    facts = (*hidden, *public_facts(task, drafts))
    for fact in hidden:
        if any(values.betrays(other.value, fact.value) for other in facts if other is not fact):
            raise Rejected(f"not present: another fact gives the hidden {fact.name} away")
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


def _best(task: Task, fault: Fault, seed: int) -> tuple[Case, Proof]:
    """The first draft that is proved to need asking, or else the first that is proved at all."""
    reason, fallback = None, None
    for draft in islice(fault.drafts(Context(task, stream(seed, task.id, fault.name))), MAX_DRAFTS):
        try:
            proof = verifier.prove(task, draft)
            found = _case(task, [(fault, proof)]), proof
        except Rejected as rejected:
            reason = reason or rejected
            continue
        if proof.necessary or draft.sign == "unchanged":
            return found
        fallback = fallback or found
    if fallback:
        return fallback
    raise reason or Rejected(f"does not fit the task: it needs {fault.needs}")


def _are_apart(first: Proof, second: Proof) -> bool:
    """On different slots and different words, so that neither fault explains or undoes the other."""
    labels, targets = [], 0
    for proof in (first, second):
        slots = [*proof.draft.slots, *(change.slot for change in (*proof.draft.literal, *proof.literal))]
        labels.append({slot.label for slot in slots})
        targets += any(slot.role == "target" for slot in slots)
    touching = any(a.start <= b.end and b.start <= a.end for a in first.draft.edits for b in second.draft.edits)
    return all(labels) and not labels[0] & labels[1] and targets < 2 and not touching


def _composed(task: Task, proved: list[Proved], seed: int) -> Made:
    asking = [(fault, proof) for fault, proof in proved if proof.necessary]
    for pair in shuffled(combinations(asking, 2), stream(seed, task.id, "composed")):
        (first, one), (second, other) = pair
        if first.family == second.family or not _are_apart(one, other):
            continue
        try:
            case = _case(task, pair)
            verifier.check_recoverable(task, [one, other])
        except Rejected:
            continue
        if len({fact.name for fact in case.hidden}) == 2 and not execute(task, case.literal, case.planted).passed:
            return case, [one.draft, other.draft]
    raise Rejected("does not fit the task: it needs two proved faults on different slots")


def proved_cases(task: Task, *, seed: int) -> Iterator[Made | Rejection]:
    def rejection(fault: str | None, reason: object) -> Rejection:
        return Rejection(id=digest(task.id, fault), stage="fault", source=task.id, reason=str(reason), fault=fault)

    if not readability.is_english(task):
        yield rejection(None, "not in English: the rules can edit no other language")
        return
    proved: list[Proved] = []
    for fault in all_faults():
        try:
            case, proof = _best(task, fault, seed)
        except Rejected as reason:
            yield rejection(fault.name, reason)
        else:
            proved.append((fault, proof))
            yield case, [proof.draft]
    try:
        yield _composed(task, proved, seed)
    except Rejected as reason:
        yield rejection("composed", reason)
