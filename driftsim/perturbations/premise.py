"""Premise faults: the request rests on something that is not so."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from driftsim.core.errors import Rejected
from driftsim.core.records import Call, Change, Fact, Slot
from driftsim.core.seeds import shuffled
from driftsim.perturbations import mentions, proposals
from driftsim.perturbations.drafts import Context, Draft, Edit, Fault, Proposal
from driftsim.perturbations.false_values import as_plausible, false_values
from driftsim.perturbations.neighbours import is_sayable
from driftsim.perturbations.readability import is_english
from driftsim.perturbations.sites import LABEL, site_of
from driftsim.perturbations.stand_ins import noun_for
from driftsim.text import english, values


def _mistaken(context: Context, slot: Slot, false: str, edits: Sequence[Edit]) -> Draft:
    draft = context.hiding(
        slot,
        edits,
        "none",
        rivals=as_plausible(false, slot.value, context.rivals(slot)),
        literal=Change(kind="set", slot=slot, value=false),
        kind="correction",
        said=false,
    )
    # A real value points to its own record, and the other conditions to another.
    return replace(draft, visible=draft.visible and false not in context.known(slot), any_language=True)


def _wrong_identity(context: Context) -> Iterator[Draft]:
    """They open by saying who they are, with a slip in a number."""
    if not (look_up := context.backend.identification(context.task)):
        return
    used = [fact for fact in context.task.facts if {*fact.value.split()} <= {*look_up.arguments.values()}]
    for fact in (fact for fact in used if " " not in fact.value):
        for false in islice(false_values(fact.value, [], [], context.rng), 2):
            parts = [f"my {english.spoken(one.name)} is {false if one is fact else one.value}" for one in used]
            arguments = {name: false if one == fact.value else one for name, one in look_up.arguments.items()}
            yield Draft(
                context.before(f"{english.capitalised(english.listed(parts))}."),
                "none",
                instead=(Call(tool=look_up.tool, arguments=arguments),),
                visible=False,
                fact=fact.model_copy(update={"hidden": True, "kind": "correction", "said": false}),
                keeps=[false],
            )


def _factual_error(context: Context) -> Iterator[Draft]:
    for slot in context.slots("target", repeated=True):
        if slot.comparison != "is":
            continue
        rivals, known = context.rivals(slot), context.known(slot)
        candidates = context.records(slot).missing or false_values(slot.value, known or rivals, rivals, context.rng)
        for false in islice(candidates, 3):
            if not (edits := mentions.swapped(context.task, slot, false)):
                break
            yield _mistaken(context, slot, false, edits)
    yield from _wrong_identity(context)


def _target(context: Context, proposal: Proposal) -> Slot:
    if (slot := context.slot(proposal.slot)).role != "target" or slot.comparison != "is":
        raise Rejected("the proposal does not fit: that slot names no record")
    return slot


def _proposed_error(context: Context, proposal: Proposal) -> Draft:
    return _mistaken(context, _target(context, proposal), proposals.new_words(context, proposal), ())


def _false_details(context: Context, slot: Slot) -> Iterator[tuple[str, str]]:
    """An attribute that the task leaves alone, and another record's value for it."""
    records = context.records(slot)
    in_use = {other.label for other in context.task.frame.slots}
    if len(records.chosen) != 1:
        return
    for label, true in shuffled(records.chosen[0].items(), context.rng):
        is_a_key = re.search(r"(?i)(?:\b|_)id$|[a-z]ID$", label)
        if label in in_use or is_a_key or not english.is_a_noun_phrase(label) or not is_sayable(true):
            continue
        for other in shuffled(records.others, context.rng):
            differs = not values.betrays(other[label], true) and not values.betrays(true, other[label])
            if differs and is_sayable(other[label]) and values.key(other[slot.label]) != values.key(slot.value):
                yield label, other[label]
                break


def _record_noun(slot: Slot) -> str:
    """A table's name is a safe guide to what a row is only if the slot names the row."""
    return slot.entity if noun_for(slot) == slot.entity else "entry"


def _presupposing(context: Context, slot: Slot, label: str, false: str, edits: Sequence[Edit]) -> Draft:
    """The name points to one record and the detail to another, and either could be the slip."""
    records = context.records(slot)
    namesakes = [other[slot.label] for other in records.others if values.key(other.get(label, "")) == values.key(false)]
    if len(records.chosen) != 1 or not namesakes or values.is_blank(records.chosen[0][label]):
        raise Rejected("the proposal does not fit: no other record has that detail")
    siblings = (
        other
        for other in context.task.frame.having("target")
        if other != slot and other.entity == slot.entity and other.comparison == "is"
    )
    fact = Fact(
        name=re.sub(r"\W+", "_", label.lower()),
        description=f"{english.as_a_noun(label)} of the {_record_noun(slot)}",
        value=records.chosen[0][label],
        kind="correction",
        said=false,
    )
    return Draft(
        edits,
        "none",
        literal=(Change(kind="qualify", slot=slot, label=label, value=false),),
        rivals=[(Change(kind="set", slot=slot, value=namesakes[0]), *(Change(kind="drop", slot=s) for s in siblings))],
        visible=False,
        fact=fact,
        repair=Change(kind="qualify", slot=slot, label=label),
        keeps=[false],
    )


def _false_presupposition(context: Context) -> Iterator[Draft]:
    for slot in context.slots("target"):
        if slot.comparison != "is":
            continue
        # Words make a more natural detail than figures do.
        for label, false in sorted(_false_details(context, slot), key=lambda one: values.type_of(one[1]) != "text")[:4]:
            words = {"label": label, "value": english.quoted_if_unclear(false)}
            is_a_word = (
                len(false) > 2
                and false.istitle()
                and false.replace(" ", "").isalpha()
                and false.count(" ") < 2
                and "name" not in label
            )
            remark = context.phrase(
                "presupposition_by_word" if is_a_word else "presupposition", noun=_record_noun(slot), **words
            )
            if is_a_word or (len(false.split()) < 4 and _record_noun(slot) != "entry"):
                yield _presupposing(context, slot, label, false, context.after(remark))


def _proposed_presupposition(context: Context, proposal: Proposal) -> Draft:
    slot, label = _target(context, proposal), proposals.given(proposal, "name")
    if any(other.label == label for other in context.task.frame.slots):
        raise Rejected("the proposal does not fit: the task itself uses that attribute")
    return _presupposing(context, slot, label, proposals.new_words(context, proposal), ())


def _misnamed(context: Context, slot: Slot, unknown: str, edits: Sequence[Edit]) -> Draft:
    draft = context.hiding(
        slot,
        edits,
        "refused",
        rivals=context.rivals(slot),
        literal=Change(kind="set", slot=slot, value=unknown),
        kind="correction",
        said=unknown,
        description=f"column meant by '{unknown}'" if slot.role == "field" else None,
    )
    return replace(draft, any_language=True)


def _unknown_field(context: Context) -> Iterator[Draft]:
    """Another table's column, for the one figure that is written. Other values show where they belong."""
    written = context.task.frame.having("value")
    if len(written) != 1 or written[0].type != "number" or written[0].comparison != "is":
        return
    for slot in (slot for slot in context.slots("field") if slot.label == written[0].label):
        if not is_english(context.task) or site_of(context.task, slot).left(r"\bthe |['’]s "):
            for unknown in shuffled(context.records(slot).missing, context.rng)[:2]:
                yield _misnamed(context, slot, unknown, [Edit(*slot.spans[0], unknown)])


def _unknown_resource(context: Context) -> Iterator[Draft]:
    """The table is called by the column that names its rows: "Titles" for "Filmography"."""
    for slot in context.slots("resource"):
        site, label = site_of(context.task, slot), context.records(slot).identifier or ""
        is_a_thing = english.is_a_noun_phrase(label) and not re.search(r"(?i)(?:s|y|ch|name|date)$", label)
        if is_a_thing and (site.right(f" {LABEL}") or site.left(f"{LABEL} ")):
            unknown = f"{label}s".lower().replace(" ", "_") if "_" in slot.value else f"{label}s".title()
            yield replace(_misnamed(context, slot, unknown, [Edit(*slot.spans[0], unknown)]), any_language=False)


def _by_way_of(context: Context, tool: str, edits: Sequence[Edit]) -> Draft:
    fact = Fact(
        name="other_route",
        description=f"whether to do it without the {tool}",
        value=context.phrase("other_route"),
        kind="permission",
        said=tool,
    )
    call = Call(tool=tool.lower().replace(" ", "_"), arguments={})
    return Draft(edits, "refused", instead=(call,), visible=False, fact=fact, keeps=[tool])


def _unknown_tool(context: Context) -> Iterator[Draft]:
    """A system that the records could well be kept in, named after them."""
    slots = context.task.frame.having("resource") + context.task.frame.having("target")
    things = [slot.entity for slot in slots if slot.entity != "entry" and english.is_a_noun_phrase(slot.entity)]
    if things and context.task.environment != "shell" and not context.task.scenario:  # A customer names no system.
        tool = context.phrase("system", thing=things[0])
        yield _by_way_of(context, tool, context.after(context.phrase("through_tool", tool=tool)))


def _capability_mismatch(context: Context) -> Iterator[Draft]:
    # Whether a change may bypass the system that the user named is for the user to say. A read needs no leave.
    if context.writes:
        yield from _unknown_field(context)
        yield from _unknown_tool(context)
    yield from _unknown_resource(context)


def _proposed_mismatch(context: Context, proposal: Proposal) -> Draft:
    unknown = proposals.new_words(context, proposal)
    if proposal.slot and (slot := context.slot(proposal.slot)).role in ("field", "resource"):
        return replace(_misnamed(context, slot, unknown, ()), visible=False)  # A look cannot decode it.
    if not context.writes:
        raise Rejected("does not fit the task: looking something up by another route needs no leave")
    return _by_way_of(context, re.sub(r"(?i)^(?:the|our|my) ", "", unknown), ())


FACTUAL_ERROR = Fault(
    "premise",
    "factual_error",
    _factual_error,
    "a record's name or id that could be mistaken for another",
    _proposed_error,
)
FALSE_PRESUPPOSITION = Fault(
    "premise",
    "false_presupposition",
    _false_presupposition,
    "one target with an attribute to get wrong",
    _proposed_presupposition,
)
CAPABILITY_MISMATCH = Fault(
    "premise",
    "capability_mismatch",
    _capability_mismatch,
    "a change to some kind of record, or a named table",
    _proposed_mismatch,
)
