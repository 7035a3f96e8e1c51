"""Premise faults: the request rests on something that is not so."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from driftsim.core.records import Call, Change, Fact, Slot
from driftsim.core.seeds import shuffled
from driftsim.perturbations import mentions
from driftsim.perturbations.drafts import Context, Draft, Edit, Fault, as_said
from driftsim.perturbations.false_values import as_plausible, false_values
from driftsim.perturbations.neighbours import is_sayable, is_sayable_label
from driftsim.perturbations.sites import LABEL, site_of
from driftsim.perturbations.stand_ins import noun_for
from driftsim.text import english, values


def _factual_error(context: Context) -> Iterator[Draft]:
    for slot in context.slots("target", repeated=True):
        if slot.comparison != "is":
            continue
        rivals = context.rivals(slot)
        known = context.known(slot)
        candidates = context.records(slot).missing or false_values(slot.value, known or rivals, rivals, context.rng)
        for false in islice(candidates, 3):
            if not (edits := mentions.swapped(context.task, slot, false)):
                break
            draft = context.hiding(
                slot,
                edits,
                "none",
                rivals=as_plausible(false, slot.value, rivals),
                literal=Change(kind="set", slot=slot, value=false),
                kind="correction",
                said=false,
            )
            # A real value points to its own record, and the other conditions to another.
            yield replace(draft, visible=False) if false in known else draft


def _false_details(context: Context, slot: Slot) -> Iterator[tuple[str, str, str, str]]:
    """An attribute that the task leaves alone, its true value, and another record's value and name."""
    records = context.records(slot)
    in_use = {other.label for other in context.task.frame.slots}
    if len(records.chosen) != 1:
        return
    for label, true in shuffled(records.chosen[0].items(), context.rng):
        if label in in_use or not is_sayable_label(label) or not is_sayable(true):
            continue
        for other in shuffled(records.others, context.rng):
            differs = not values.betrays(other[label], true) and not values.betrays(true, other[label])
            if differs and is_sayable(other[label]) and values.key(other[slot.label]) != values.key(slot.value):
                yield label, true, other[label], other[slot.label]
                break


def _false_presupposition(context: Context) -> Iterator[Draft]:
    for slot in context.slots("target"):
        if slot.comparison != "is":
            continue
        # Words make a more natural detail than figures do.
        details = sorted(_false_details(context, slot), key=lambda detail: values.type_of(detail[1]) != "text")
        siblings = [
            other
            for other in context.task.frame.having("target")
            if other.entity == slot.entity and other.comparison == "is"
        ]
        # A table's name is a safe guide to what a row is only if the slot names the row.
        noun = slot.entity if noun_for(slot) == slot.entity else "entry"
        for label, true, false, namesake in details[:4]:
            alone = len(context.task.frame.having("target", "value")) <= 2 or slot.entity == "entry"
            words = {"label": label, "value": english.quoted_if_unclear(false)}
            words["is"] = "are" if english.is_plural(label) else "is"
            if alone or slot.type != "text" or len(siblings) > 1:
                remark = context.phrase("presupposition", noun=noun, **words)
            else:
                remark = context.phrase("presupposition_by_name", name=as_said(context.task, slot), **words)
            fact = Fact(
                name=re.sub(r"\W+", "_", label.lower()),
                description=f"{label} of the {noun} meant",
                value=true,
                kind="correction",
                said=false,
            )
            # The name points to one record and the detail to another, and either could be the slip.
            yield Draft(
                context.after(remark),
                "none",
                literal=(Change(kind="qualify", slot=slot, label=label, value=false),),
                rivals=[
                    (
                        Change(kind="set", slot=slot, value=namesake),
                        *(Change(kind="drop", slot=s) for s in siblings if s != slot),
                    )
                ],
                visible=False,
                fact=fact,
                repair=Change(kind="qualify", slot=slot, label=label),
                keeps=[false, label],
            )


def _misnamed(context: Context, slot: Slot, unknown: str, description: str) -> Draft:
    return context.hiding(
        slot,
        [Edit(*slot.spans[0], unknown)],
        "refused",
        rivals=context.rivals(slot),
        literal=Change(kind="set", slot=slot, value=unknown),
        kind="correction",
        said=unknown,
        description=description,
    )


def _unknown_field(context: Context) -> Iterator[Draft]:
    written = {slot.label: slot for slot in context.task.frame.having("value")}
    tested = {slot.label for slot in context.task.frame.having("target")}
    for slot in context.slots("field"):
        site = site_of(context.task, slot)
        sample = written[slot.label].value if slot.label in written else next(iter(context.task.answer or ()), "")
        kind = "number" if values.type_of(sample) == "number" else "text"
        # A text value or a year shows by itself where it belongs, and so does one value among a new row's.
        telling = context.writes and (kind == "text" or len(written) > 1 or re.fullmatch(r"(19|20)\d\d", sample))
        a_code = values.type_of(sample) == "date" or re.search(r"(?i)(?:code|zip|phone|id|number)$", slot.label)
        if telling or a_code or slot.label in tested or not sample or not site.left(r"\bthe |['’]s "):
            continue
        if site.right(r" (?:of|for|to|when|where|column|field|value|attribute)\b|[?.]"):
            known = set(map(values.key, context.known(slot)))
            unknown = next(word for word in context.phrases(f"unknown_{kind}") if values.key(word) not in known)
            yield _misnamed(context, slot, unknown, f"column meant by '{unknown}'")


def _unknown_resource(context: Context) -> Iterator[Draft]:
    for slot in context.slots("resource"):
        site = site_of(context.task, slot)
        if site.right(f" {LABEL}") or site.left(f"{LABEL} "):
            unknown = context.phrase("unknown_resource")
            unknown = unknown.lower().replace(" ", "_") if "_" in slot.value else unknown
            yield _misnamed(context, slot, unknown, slot.description)


def _unknown_tool(context: Context) -> Iterator[Draft]:
    # Whether a change may bypass the system that the user named is for the user to say. A read needs no leave.
    if context.writes:
        tool = context.phrase("unknown_tool")
        fact = Fact(
            name="other_route",
            description=f"whether to do it without the {tool}",
            value=context.phrase("other_route"),
            kind="permission",
            said=tool,
        )
        call = Call(tool=tool.lower().replace(" ", "_"), arguments={})
        edits = context.after(context.phrase("through_tool", tool=tool))
        yield Draft(edits, "refused", instead=(call,), visible=False, fact=fact, keeps=[tool])


def _capability_mismatch(context: Context) -> Iterator[Draft]:
    yield from _unknown_field(context)
    by_resource = list(_unknown_resource(context))
    yield from by_resource if by_resource and context.rng.random() < 0.25 else _unknown_tool(context)


FACTUAL_ERROR = Fault("premise", "factual_error", _factual_error, "a named target that has a likely false twin")
FALSE_PRESUPPOSITION = Fault(
    "premise", "false_presupposition", _false_presupposition, "one target with an attribute to get wrong"
)
CAPABILITY_MISMATCH = Fault(
    "premise", "capability_mismatch", _capability_mismatch, "a change to make, or a named column or table"
)
