"""Faults in what a question says beyond its literals: which records, table, column, aggregate and order."""

import re
from collections.abc import Iterator

from driftsim.core.records import Fact, Slot, Span
from driftsim.environments.editing import Variation
from driftsim.perturbations.drafts import Context, Draft, Edit
from driftsim.text import english, values

MAX_WORDS = 14

_NOT_A_MODIFIER = english.either(english.FUNCTION_WORDS | {"different", "distinct", "many", "unique", "both"})
_BEFORE_THE_NOUN = re.compile(
    rf"(?i)\b(?:of|for|by|in|at|across|among|does|did|is|was) (?P<phrase>(?P<article>(?:all (?:of )?)?(?:the )?)"
    rf"(?P<modifiers>(?:(?!{_NOT_A_MODIFIER} )[\w-]+ ){{0,2}}))$"
)
_AFTER_THE_NOUN = re.compile(
    r"(?i) +(?:who|whose|that|which|where|with|without|having|from|in|\w{3,}ed)\b"
    r"(?:(?!, | and (?:what|how|their|its)\b)[^?!](?<!\. ))*?(?=[.?!]?$)"
)
_AGGREGATE = r"(?:average|mean|total|sum of(?: the)?|maximum|minimum|highest|lowest|largest|smallest)"
_ORDERING = re.compile(
    r"(?i),? (?P<phrase>(?:(?:sorted|ordered|ranked|listed) )?(?:in (?:the )?(?:\w+ ){0,2}order (?:of|by|from)\b)"
    r"|(?:sorted|ordered|ranked) (?:\w+ )?by\b)[^.?!]*"
)
_A_COUNT = re.compile(r"(?i)(?:most|least|est) number of $")
_PICKED = re.compile(r"(?i)\bthe (?!(?:high|low|large|small|great)est)\w+est ([a-z]+)\b")
"""The noun in "the youngest dog", which need be no table's name."""
_ADDS_UP = r"(?:number|amount|attendance|capacit|cost|count|earning|population|price|revenue|sal[ea]|total|weight)"
"""A sum of ages or of ratings is no reading at all."""
_A_MEASURE = re.compile(
    rf"(?i)\b(?:{_ADDS_UP}|age|height|length|size|area|score|rat(?:e|ing)|level|limit|pay|days|share)"
)
"""Other columns of numbers are mostly codes, which nobody would average."""
_HIGHEST = re.compile(r"(?i) (?:with|(?:who|that|which) ha(?:s|d)) the (?:highest|largest|greatest|biggest|most) ")


def _hiding(context: Context, span: Span, edit: Edit, fact: Fact, *kinds: Variation) -> Iterator[Draft]:
    others = [solution for kind, solution in context.backend.variations(context.task) if kind in kinds]
    if others and len(fact.value.split()) <= MAX_WORDS:
        yield context.taking_away(span, [edit], fact, others)


def _table_nouns(context: Context) -> list[tuple[Span, Slot]]:
    """Where the question calls a table's rows by the table's name, outside any value or column's name."""
    taken = [span for slot in context.task.frame.having("target", "field") for span in slot.spans]
    return sorted(
        (
            ((start, end), slot)
            for slot in context.task.frame.having("resource")
            for start, end in values.find(context.text, english.spoken(slot.value), loose=True)
            if not any(a <= start and end <= b and b - a > end - start for a, b in taken)
        ),
        key=lambda found: found[0],
    )


def which_records(context: Context) -> Iterator[Draft]:
    """ "The youngest singer" becomes "that singer", and "students who have a dog" "those students"."""
    text = context.text
    for start, end in [*(span for span, _ in _table_nouns(context)), *(one.span(1) for one in _PICKED.finditer(text))]:
        before, after = _BEFORE_THE_NOUN.search(text, 0, start), _AFTER_THE_NOUN.match(text, end)
        ends = after or re.compile(r"[.?!]?$| \w+\?$").match(text, end)
        if not (before and ends and (after or before["modifiers"])):
            continue
        noun, span = text[start:end].lower(), (before.start("phrase"), after.end() if after else end)
        many = english.is_plural(noun)
        # An ordering picks no records, and "the most number of X" is all one phrase.
        if _ORDERING.search(text, end) or not (many or before["article"]) or _A_COUNT.search(text, 0, span[0]):
            continue
        said = f"{'those' if many else 'that'} {noun}"
        about = f"which {noun} {'are' if many else 'is'} meant"
        fact = Fact(name=english.field_name(noun), description=about, value=text[slice(*span)], said=said)
        yield from _hiding(context, span, Edit(*span, said), fact, "filter", "order")


def which_table(context: Context) -> Iterator[Draft]:
    """ "How many singers are there?" becomes "How many of those are there?" """
    nouns = _table_nouns(context)
    if len(nouns) != 1 or len(context.task.frame.having("resource")) != 1:
        return
    (start, end), slot = nouns[0]
    lead = re.search(
        r"(?i)(?:(?P<count>\bhow many )|\b(?:number of|count) )(?P<all>(?:all )?(?:the )?)$", context.text[:start]
    )
    if lead and re.compile(r"[.?!]?$| (?:are|do|did|have|exist|in)\b").match(context.text, end):
        said = context.phrase("them")
        edit = Edit(lead.start("all"), end, f"of {said}" if lead["count"] else said)
        rivals, about = context.rivals(slot), "what is to be counted"
        yield context.hiding(slot, [edit], "ambiguous", rivals=rivals, said=said, description=about)


def which_column(context: Context) -> Iterator[Draft]:
    """ "The average weight of pets" becomes "the average for pets", and "with the most seats" "that ranks highest"."""
    for slot in context.slots("field"):
        start, end = slot.spans[0]
        text, edit = context.text, None
        link = re.compile(r" (of|for|across|among|in) ").match(text, end)
        if link and re.search(rf"(?i)\b(?:the|and) (?!sum){_AGGREGATE} $", text[:start]):
            edit = Edit(start - 1, link.end(), f" {link[1].replace('of', 'for')} ")
        elif (top := _HIGHEST.search(text, 0, start)) and top.end() == start and re.fullmatch(r"[.?]?", text[end:]):
            edit = Edit(top.start(), end, f" {context.phrase('ranks_highest')}")
        rivals = [
            rival for rival in context.rivals(slot) if _A_MEASURE.search(rival) or re.fullmatch(_AGGREGATE, rival)
        ]
        # Where a column is called "average", "the average" is complete.
        if edit and not any(re.fullmatch(_AGGREGATE, rival) for rival in rivals):
            yield context.hiding(
                slot, [edit], "ambiguous", rivals=rivals, description="which column or figure to go by"
            )


def which_aggregate(context: Context) -> Iterator[Draft]:
    """ "The average weight" becomes "the summary figure for the weight", which could be the sum too."""
    found = list(re.finditer(rf"(?i)\b{_AGGREGATE}\b", context.text))
    if len(found) == 1 and (word := found[0].group().lower()) in ("average", "mean"):
        said, about = "summary figure", "whether the figures are to be summed or averaged"
        fact = Fact(name="aggregate", description=about, value=word, kind="choice", said=said, options=("total",))
        if context.text[: found[0].start()].lower().endswith("the ") and re.match(
            rf"(?i) (?:\w+ )?{_ADDS_UP}", context.text[found[0].end() :]
        ):
            yield from _hiding(context, found[0].span(), Edit(*found[0].span(), f"{said} for the"), fact, "aggregate")


def which_order(context: Context) -> Iterator[Draft]:
    """ "In ascending order of age" becomes "in the usual order"."""
    if found := _ORDERING.search(context.text):
        span, said = (found.start("phrase"), found.end()), context.phrase("some_order")
        about = "order in which to sort the results"
        fact = Fact(name="sort_order", description=about, value=context.text[slice(*span)], said=said)
        yield from _hiding(context, span, Edit(*span, said), fact, "order")
