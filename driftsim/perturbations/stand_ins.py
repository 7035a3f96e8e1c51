"""Putting words that point where a value stood: "that account", "there", "those companies"."""

import re
from collections.abc import Iterator
from itertools import pairwise

from driftsim.core.records import Change, Fact, Slot
from driftsim.perturbations.drafts import Context, Draft, Edit
from driftsim.perturbations.sites import (
    CLOSED,
    COPULA,
    FIELD,
    LABEL,
    LABELLED,
    NAMED,
    PREPOSITION,
    RESOURCE,
    SENTENCE_START,
    VALUE,
    Site,
    site_of,
)
from driftsim.text import english, values

_NO_THINGS = english.word_set(
    "name title id no number code total result reference subject email pos entity entry content"
)
_NAME_OF = re.compile(r"(?:full )?(?:name|title) of (?:the|an?) (?:[\w-]+ )??([a-z]+)(?:$| (?:to|for|whose|in|being) )")
_A_PLACE = re.compile(r"(?i)\b(?:location|city|address)\b")


def noun_for(slot: Slot) -> str | None:
    """What a person would call the thing that the value names: "venue" in "that venue"."""
    words = slot.label.lower().split()
    if slot.role == "value" and (named := _NAME_OF.match(slot.description)) and named[1] not in _NO_THINGS:
        return None if english.is_plural(named[1]) else named[1]
    if not words or words[-1] in _NO_THINGS or slot.label.isupper():
        names_it = slot.role == "target" or (words == [slot.entity, "name"] and slot.entity[-2:] != "al")
        return slot.entity if names_it and slot.entity not in _NO_THINGS else None
    # The description is prose, so a label that it lacks is a programmer's word, such as "loc".
    is_a_word = values.find(slot.description, words[-1], loose=True)
    is_a_noun = english.is_a_noun_phrase(slot.label) and not english.is_plural(words[-1]) and len(words) <= 2
    # Nobody says "that target currency".
    return ("place" if words[-1] == "location" else words[-1]) if is_a_word and is_a_noun else None


def names_a_place(slot: Slot) -> bool:
    return slot.type == "text" and bool(_A_PLACE.search(slot.description))


def is_year(slot: Slot) -> bool:
    a_quantity = re.search(r"(?i)amount|price|total|limit|pay|cost|budget|level|size|area|count|attendance", slot.label)
    return bool(re.fullmatch(r"(?:1[89]|20)\d\d", slot.value)) and not a_quantity


def _phrase_edit(site: Site, start: int, end: int, words: str) -> Edit:
    return Edit(start, end, english.capitalised(words) if site.left(SENTENCE_START, start) else words)


def point(site: Site, context: Context) -> Edit | None:
    """Refer to the value as if the agent already knew which one is meant."""
    slot = site.slot
    lead = site.left(rf"\b(?:of|if|whether) (?P<phrase>(?:the {LABEL}+ )?)")
    if slot.label == "number" and lead and site.closed:
        return Edit(lead.start("phrase"), site.end, "that number")
    noun = "year" if is_year(slot) else "date" if slot.type == "date" else noun_for(slot)

    def that(start: int, end: int, thing: str) -> Edit:
        return _phrase_edit(site, start, end, "that " + thing.lower().strip("'\"`"))

    if (named := site.left(NAMED)) and site.closed:
        return that(named.start(), site.end, site.text[slice(*named.span("noun"))])
    if site.left(rf"\bmy (?:\w+ )?{LABEL}+ is ") and site.closed:
        return Edit(site.start, site.end, context.phrase("the_one"))
    if site.left(f"{LABELLED}{COPULA}"):
        return None
    owner = site.right(r"['’]s\b")
    opener = rf"(?:{SENTENCE_START}|(?<=, )|\b(?:{PREPOSITION}|of|{english.either(english.ORDER_VERBS)}) )"
    kind = rf"(?P<kind>{LABEL}+|{RESOURCE}+|{re.escape(slot.entity)})"
    # "for game 39", "the film 'Jumping the Broom'"
    apposed = site.left(rf"(?:{opener}|\band )(?P<phrase>(?:the |my |our )?{kind} (?:number )?)") or (
        site.left(r"\b(?:(?:of|on|for|about|in) |(?=the ))(?P<phrase>(?:the )?(?P<kind>(?!the )[a-z]{3,}) )")
        if site.quoted
        else None
    )
    if apposed and (site.closed or owner):
        thing = site.text[slice(*apposed.span("kind"))].strip("'\"`")
        a_thing = thing.isalpha() and thing.lower() not in _NO_THINGS - {"title"} and not english.is_plural(thing)
        return that(apposed.start("phrase"), site.end, thing) if a_thing and thing != "value" else None
    is_a_place = names_a_place(slot) and site.closed
    lead = None if site.left(r"(?:ed|\b(?:me|at|in|is)) \w+ ") else site.left(r" (?P<word>in|at|from) ")
    if (
        is_a_place
        and lead
        and not context.is_one_of_several(slot)
        and (noun in (None, "place") or context.rng.random() < 0.5)
    ):
        return Edit(lead.start("word"), site.end, "from there" if lead["word"] == "from" else "there")
    if not (lead := site.left(rf"{opener}(?P<phrase>(?:the )?)")) or noun is None:
        return None
    if slot.type == "text" and " " in slot.value and (slot.value[0].islower() or slot.value.count(" ") > 5):
        return None  # A sentence or a command is no thing to point at.
    if site.left(r"\b(?:an?|the) \w+ ", lead.start("phrase")) and not site.left(
        rf"\b(?:{PREPOSITION}|of) ", lead.start("phrase")
    ):
        return None
    # "the high jump event"
    if (head := site.right(rf" (?:{LABEL}+|{re.escape(slot.entity)}\b)")) and site.right(CLOSED, head.end()):
        return that(lead.start("phrase"), head.end(), noun)
    in_a_list = site.right(f", {VALUE}") or (site.left(", ") and not owner and not site.right(r" (?:is|was|has)\b"))
    a_quantity = slot.type == "number" and noun != "year"
    if in_a_list or a_quantity or site.right(rf" (?:for|as) (?:the )?[{LABEL}{FIELD}]"):
        return None
    if owner:
        return _phrase_edit(site, lead.start("phrase"), site.end, f"that {noun}")
    return that(lead.start("phrase"), site.end, noun) if site.closed else None


def point_at_a_list(context: Context) -> Iterator[Draft]:
    """ "Microsoft and Google" becomes "those companies"."""
    text, by_label = context.text, dict[str, list[Slot]]()
    for slot in (slot for slot in context.task.frame.having("value") if len(slot.spans) == 1):
        by_label.setdefault(slot.label, []).append(slot)
    for label, slots in by_label.items():
        sites = sorted((site_of(context.task, slot) for slot in slots), key=lambda site: site.start)
        gaps = [text[one.end : other.start] for one, other in pairwise(sites)]
        if not gaps or not all(re.fullmatch(r", |,? and ", gap) for gap in gaps) or not english.is_a_noun_phrase(label):
            continue
        noun = label.replace(" names", "") if english.is_plural(label) else noun_for(slots[0])
        noun = noun and english.plural(english.singular(noun))
        lead = sites[0].left(rf"\b(?:{PREPOSITION}|of|uses) (?P<phrase>(?:the )?(?:{LABEL}+ )?)")
        if noun and lead and sites[-1].closed and not sites[-1].right(",? and ") and "respectively" not in text:
            span, said = (sites[0].start, sites[-1].end), f"those {noun}"
            about = f"which {noun} are meant"
            fact = Fact(name=english.field_name(noun), description=about, value=text[slice(*span)], said=said)
            other = context.backend.rewrite(context.task, [Change(kind="set", slot=slots[0], value=slots[1].value)])
            yield context.taking_away(span, [Edit(lead.start("phrase"), span[1], said)], fact, [other])
