"""Parameter faults: a value that is needed is missing, or one that is not needed is there."""

import re
from collections.abc import Iterator
from itertools import islice

from driftsim.core.records import Change, Slot
from driftsim.perturbations import mentions, omissions
from driftsim.perturbations.drafts import Context, Draft, Fault
from driftsim.perturbations.neighbours import is_sayable, is_sayable_label, other_records
from driftsim.perturbations.sites import site_of
from driftsim.text import english, values

_MEANS_MANY = re.compile(r"(?i)\b(?:all|every|each|any|rows|records|entries)\b|^(?:what are|list)\b")


def is_a_total(context: Context, slot: Slot) -> bool:
    """Whether the value is a sum of the others or one of its terms, and so can be worked out."""
    slots = context.task.frame.having("value")
    numbers = [number for other in slots if (number := values.as_number(other.value)) is not None]
    has_total = any("total" in other.label.lower() for other in slots)
    return slot.type == "number" and has_total and len(numbers) > 2 and 2 * max(numbers) == sum(numbers)


def _missing_name(context: Context) -> Iterator[Draft]:
    """ "The directory named X" becomes "the directory": one is still meant, and the words no longer say which."""
    for slot in context.slots("target", repeated=True):
        if slot.required and slot.type == "text" and (edits := mentions.unnamed(context.task, slot)):
            dropped = Change(kind="drop", slot=slot)
            yield context.hiding(slot, edits, "absent", rivals=context.rivals(slot), literal=dropped)


def _missing_information(context: Context) -> Iterator[Draft]:
    frame = context.task.frame
    for slot in context.slots("target", "value"):
        site = site_of(context.task, slot)
        if not slot.required or is_a_total(context, slot):
            continue
        # Without its target, "cancel all open orders of X" is simply another sensible request.
        ranged = any(target.comparison != "is" for target in frame.having("target"))
        if slot.role == "target" and (ranged or _MEANS_MANY.search(site.masked)):
            continue
        if slot.role == "value" and frame.action == "update":
            alone = len(frame.having("value")) == 1
            edits = omissions.omit_new_value(site, alone=alone, stand_in=context.phrase("new_value"))
        else:
            edits = omissions.omit(site)
        if edits:
            rivals, dropped = context.rivals(slot), Change(kind="drop", slot=slot)
            yield context.hiding(
                slot, edits, "several" if slot.role == "target" else "absent", rivals=rivals, literal=dropped
            )
    yield from _missing_name(context)


def _irrelevant_information(context: Context) -> Iterator[Draft]:
    if not context.asks_for_something:
        return
    answer = context.task.answer or ()
    for slot in context.slots("value") + context.slots("field") + context.slots("target"):
        if not is_sayable_label(slot.label) or slot.label == context.records(slot).identifier:
            continue
        for name, record in islice(other_records(context, slot), 3):
            value = record[slot.label]
            if is_sayable(value) and not any(values.betrays(value, ours) for ours in (slot.value, *answer)):
                words = {"other": name, "label": slot.label, "value": english.quoted_if_unclear(value)}
                words["is"] = "are" if english.is_plural(slot.label) else "is"
                yield Draft(context.after(context.phrase("distractor", **words)), "unchanged", keeps=[value])
    # With no other record to cite, the user recalls another occasion.
    for slot in context.slots("value", "target"):
        named = is_sayable_label(slot.label) and values.find(context.text, slot.label)
        if named and not english.is_plural(slot.label) and not context.records(slot).chosen:
            for value in filter(is_sayable, context.rivals(slot)[:1]):
                remark = context.phrase("last_time", label=slot.label, value=english.quoted_if_unclear(value))
                yield Draft(context.after(remark), "unchanged", keeps=[value])


MISSING_INFORMATION = Fault(
    "parameter", "missing_information", _missing_information, "a required value that the sentence can lose"
)
IRRELEVANT_INFORMATION = Fault("parameter", "irrelevant_information", _irrelevant_information, "another value to cite")
