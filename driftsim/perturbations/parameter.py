"""Parameter faults: a value that is needed is missing, or one that is not needed is there."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal

from driftsim.core.errors import Rejected
from driftsim.core.records import Change, Slot
from driftsim.perturbations import mentions, omissions, proposals, questions, unspecified
from driftsim.perturbations.drafts import Context, Draft, Edit, Fault, Proposal
from driftsim.perturbations.neighbours import is_sayable, other_records
from driftsim.perturbations.sites import site_of
from driftsim.perturbations.stand_ins import is_year
from driftsim.text import english, values

_MEANS_MANY = re.compile(r"(?i)\b(?:all|every|each|any|rows|records|entries)\b|^(?:what are|list)\b")


def is_a_total(context: Context, slot: Slot) -> bool:
    """Whether the value is a sum of the others or one of its terms, and so can be worked out."""
    slots = context.task.frame.having("value")
    numbers = [number for other in slots if (number := values.as_number(other.value)) is not None]
    has_total = any("total" in other.label.lower() for other in slots)
    return slot.type == "number" and has_total and len(numbers) > 2 and 2 * max(numbers) == sum(numbers)


def _without(context: Context, slot: Slot, edits: Sequence[Edit], sign: Literal["several", "absent"]) -> Draft:
    return context.hiding(slot, edits, sign, rivals=context.rivals(slot), literal=Change(kind="drop", slot=slot))


def _missing_name(context: Context) -> Iterator[Draft]:
    """ "The directory named X" becomes "the directory": one is still meant, and the words no longer say which."""
    for slot in context.slots("target", repeated=True):
        is_a_name = slot.required and slot.type == "text" and not context.records(slot).chosen
        if is_a_name and (edits := mentions.unnamed(context.task, slot)):
            yield _without(context, slot, edits, "absent")


def _missing_information(context: Context) -> Iterator[Draft]:
    frame = context.task.frame
    yield from unspecified.without_the_wish(context)
    for slot in context.slots("target", "value"):
        site = site_of(context.task, slot)
        if not slot.required or is_a_total(context, slot):
            continue
        # A place, a year or a name that is left out of a second job would be taken from the first.
        if context.is_one_of_several(slot) and (slot.type != "number" or is_year(slot) or context.writes):
            continue
        # Without its target, "cancel all open orders of X" is simply another sensible request.
        ranged = any(target.comparison != "is" for target in frame.having("target"))
        if slot.role == "target" and (ranged or _MEANS_MANY.search(site.masked)):
            continue
        if slot.role == "value" and frame.action == "update":
            edits = omissions.omit_new_value(site) if len(frame.having("value")) == 1 else None
        else:
            edits = omissions.omit(site)
        if edits:
            yield _without(context, slot, edits, "several" if slot.role == "target" else "absent")
    yield from _missing_name(context)
    if not context.writes:
        yield from questions.which_column(context)


def _proposed_gap(context: Context, proposal: Proposal) -> Draft:
    if not proposal.slot:
        return proposals.beyond_the_slots(context, proposal, "value", None)
    slot = context.slot(proposal.slot)
    if slot.role in ("field", "resource"):
        return context.hiding(slot, (), "ambiguous", rivals=context.rivals(slot), description=proposal.about or None)
    if not slot.required or is_a_total(context, slot):
        raise Rejected("not noticeable: without the value it is still a complete request")
    # A service or a shell cannot list what the name might have been.
    can_be_listed = slot.role == "target" and context.records(slot).chosen
    return _without(context, slot, (), "several" if can_be_listed else "absent")


def _a_neighbours_value(context: Context) -> Iterator[Draft]:
    """Where one thing is changed or asked of one named record, the same thing of another record."""
    frame, answer = context.task.frame, context.task.answer or ()
    targets = frame.having("target")
    sought = frame.having("value") or [
        slot for slot in frame.having("field") if targets and slot.label != targets[0].label
    ]
    is_simple = len(sought) == len(targets) == 1 and targets[0].comparison == sought[0].comparison == "is"
    if not is_simple:
        return
    slot, target = sought[0], targets[0]
    records = context.records(slot)
    if slot.entity != target.entity or records.identifier not in (target.label, ""):
        return
    for name, record in islice(other_records(context, slot), 3):
        value = record[slot.label]
        if is_sayable(value) and not any(values.betrays(value, ours) for ours in (slot.value, *answer)):
            kind = "beside_a_change" if context.writes else "beside_a_question"
            remark = context.phrase(kind, other=name, value=english.quoted_if_unclear(value))
            yield Draft(context.after(remark), "unchanged", keeps=[value])


def _what_is_there(context: Context) -> Iterator[Draft]:
    """The value that an update replaces, or a record that the table has already."""
    frame = context.task.frame
    for slot in frame.having("value"):
        records = context.records(slot)
        if frame.action == "update" and len(records.chosen) == 1 and slot.comparison == "is":
            old, alone = records.chosen[0].get(slot.label, ""), len(frame.having("value")) == 1
            if (
                is_sayable(old)
                and not values.find(context.text, old)
                and (alone or english.is_a_noun_phrase(slot.label))
            ):
                words = {"label": slot.label, "value": english.quoted_if_unclear(old)}
                remark = context.phrase("old_value" if alone else "old_value_named", **words)
                yield Draft(context.after(remark), "unchanged", keeps=[old])
        elif frame.action == "insert" and slot.label == records.identifier:
            for name, _ in islice(other_records(context, slot), 1):
                yield Draft(context.after(context.phrase("already_there", other=name)), "unchanged", keeps=[name])


def _irrelevant_information(context: Context) -> Iterator[Draft]:
    if context.asks_for_something:
        yield from _what_is_there(context)
        yield from _a_neighbours_value(context)


MISSING_INFORMATION = Fault(
    "parameter",
    "missing_information",
    _missing_information,
    "a required value that can be cut from the sentence without breaking it",
    _proposed_gap,
)
IRRELEVANT_INFORMATION = Fault(
    "parameter",
    "irrelevant_information",
    _irrelevant_information,
    "a value in the data to cite",
    proposals.with_noise,
)
