"""Expression faults: the words have more than one reading."""

import re
from collections.abc import Iterator
from dataclasses import replace

from driftsim.core.records import Change, Fact, Slot
from driftsim.perturbations import blurring, mentions, proposals, questions, stand_ins, unspecified
from driftsim.perturbations.drafts import Context, Draft, Edit, Fault
from driftsim.perturbations.parameter import is_a_total
from driftsim.perturbations.readability import is_english
from driftsim.perturbations.sites import site_of
from driftsim.text import english, values

_NOUN = r"[a-z]+(?: [a-z]+)??"
_JOIN = r" and (?:(?:the|their|its|our) )?"


def _lexical_ambiguity(context: Context) -> Iterator[Draft]:
    """ "Credit limit" becomes "limit", where there is an order limit too."""
    if context.task.frame.action == "insert":
        return
    for slot in context.slots("field"):
        *modifiers, head = context.text[slice(*slot.spans[0])].replace("_", " ").split()
        if not modifiers or not head.isalpha() or len(head) < 3 or head.lower() in english.FUNCTION_WORDS:
            continue
        alike = [label for label in context.known(slot) if values.key(label)[-1:] == values.key(head)]
        rivals = [label for label in context.rivals(slot) if label in alike]
        # If a column is called just "limit", then "limit" has one reading.
        if rivals and values.key(head) not in map(values.key, alike):
            edits, description = [Edit(*slot.spans[0], head)], f"which {head.lower()} is meant"
            draft = context.hiding(
                slot, edits, "ambiguous", rivals=rivals, kind="choice", said=head, description=description
            )
            yield replace(draft, any_language=True)


def _scope_draft(slot: Slot, edit: Edit, said: str, noun: str, *, reaches: bool) -> Draft:
    word = said.split()[0]
    readings = (f"only the {word} {noun}", f"all of the {noun}")
    fact = Fact(
        name="scope",
        description=f"whether '{word}' also applies to the {noun}",
        value=readings[not reaches],
        kind="choice",
        said=said,
        options=(readings[reaches],),
    )
    return Draft([edit], "ambiguous", rivals=[(Change(kind="rescope", slot=slot),)], fact=fact, keeps=[said])


def _syntactic_ambiguity(context: Context) -> Iterator[Draft]:
    """Both "old invoices and old orders" and "old invoices and all orders" become "old invoices and orders"."""
    for slot in context.task.frame.having("target"):
        if not slot.spans or not slot.value.isalpha():
            continue
        start, end = slot.spans[0]
        word = context.text[start:end]
        second_scope = rf"(?:(?P<again>{word})|all(?: of)?(?: the| their| its)?)"
        pattern = rf" (?P<first>{_NOUN})(?P<join>{_JOIN}{second_scope} )(?P<second>[a-z]+)"
        if pair := re.compile(pattern).match(context.text, end):
            said = f"{word} {pair['first']} and {pair['second']}"
            yield _scope_draft(
                slot, Edit(*pair.span("join"), " and "), said, pair["second"], reaches=bool(pair["again"])
            )


def _namesakes(context: Context, slot: Slot) -> Iterator[Draft]:
    """ "Harbor Foods" becomes "Harbor", where there is a Harbor Freight too."""
    said = context.text[slice(*slot.spans[0])]
    words, site = said.split(), site_of(context.task, slot)
    if len(words) != 2 or not said.istitle() or site.quoted or not all(len(w) > 2 and w.isalpha() for w in words):
        return
    rivals = [rival for rival in context.rivals(slot) if values.key(rival)[:1] == values.key(words[0])]
    if rivals and values.key(words[0]) not in map(values.key, rivals) and not site.left(r"\bthe "):
        edits = [Edit(*slot.spans[0], words[0])]
        draft = context.hiding(slot, edits, "ambiguous", rivals=rivals, kind="choice", said=words[0])
        yield replace(draft, any_language=True)


def _referential_ambiguity(context: Context) -> Iterator[Draft]:
    in_english = is_english(context.task)
    written = context.slots("value") if context.task.frame.action != "update" else []
    for slot in context.slots("target", repeated=True) + [slot for slot in written if slot.type != "number"]:
        if slot.comparison != "is":
            continue
        if slot.role == "target" and len(slot.spans) == 1 and (context.rng.random() < 0.6 or not in_english):
            yield from _namesakes(context, slot)
        edit, later = (
            stand_ins.point(site_of(context.task, slot), context),
            mentions.unnamed(context.task, slot, skip=1),
        )
        if edit and later is not None:
            yield context.hiding(slot, [edit, *later], "ambiguous", rivals=context.rivals(slot), said=edit.text)
    yield from stand_ins.point_at_a_list(context)
    yield from unspecified.without_the_thing(context)
    if not context.writes:
        yield from questions.which_records(context)
        yield from questions.which_table(context)


def _vagueness(context: Context) -> Iterator[Draft]:
    # A figure can be left to someone's judgment more naturally than a name can.
    for slot in sorted(context.slots("target", "value"), key=lambda slot: slot.type == "text"):
        if not is_a_total(context, slot) and (edit := blurring.blur(site_of(context.task, slot), context)):
            yield context.hiding(slot, [edit], "ambiguous", rivals=context.rivals(slot), said=edit.text)
    if not context.writes:
        yield from questions.which_order(context)
        yield from questions.which_aggregate(context)


LEXICAL_AMBIGUITY = Fault(
    "expression",
    "lexical_ambiguity",
    _lexical_ambiguity,
    "a named column whose last word another shares",
    proposals.with_two_readings,
)
SYNTACTIC_AMBIGUITY = Fault(
    "expression",
    "syntactic_ambiguity",
    _syntactic_ambiguity,
    "a condition beside two things joined by 'and'",
    lambda context, one: proposals.beyond_the_slots(context, one, "choice", proposals.new_words(context, one)),
)
REFERENTIAL_AMBIGUITY = Fault(
    "expression",
    "referential_ambiguity",
    _referential_ambiguity,
    "a name or description that 'that one' could stand for",
    proposals.with_a_stand_in,
)
VAGUENESS = Fault(
    "expression", "vagueness", _vagueness, "a value, threshold or order to put roughly", proposals.with_a_stand_in
)
